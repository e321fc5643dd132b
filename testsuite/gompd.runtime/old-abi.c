/* Entry points that GCC no longer calls, or calls only with offloading.  */

#include "support.h"

typedef void body_fn (void *);
typedef void loop_start_fn (body_fn *, void *, unsigned, long, long, long,
                            long);
typedef bool loop_next_fn (long *, long *);
typedef unsigned long long ull;

void GOMP_parallel_start (body_fn *, void *, unsigned);
void GOMP_parallel_end (void);
void GOMP_parallel_sections_start (body_fn *, void *, unsigned, unsigned);
unsigned GOMP_sections_next (void);
void GOMP_sections_end_nowait (void), GOMP_loop_end_nowait (void);
loop_start_fn GOMP_parallel_loop_static_start,
    GOMP_parallel_loop_dynamic_start, GOMP_parallel_loop_guided_start;
void GOMP_parallel_loop_runtime_start (body_fn *, void *, unsigned, long, long,
                                       long);
void GOMP_parallel_loop_static (body_fn *, void *, unsigned, long, long, long,
                                long, unsigned);
bool GOMP_loop_static_start (long, long, long, long, long *, long *);
bool GOMP_loop_ull_static_start (bool, ull, ull, ull, ull, ull *, ull *);
loop_next_fn GOMP_loop_static_next, GOMP_loop_dynamic_next,
    GOMP_loop_guided_next, GOMP_loop_runtime_next;
void GOMP_target (int, body_fn *, const void *, size_t, void **, size_t *,
                  unsigned char *);
void GOMP_target_data (int, const void *, size_t, void **, size_t *,
                       unsigned char *);
__typeof__ (GOMP_target_data) GOMP_target_update;
void GOMP_target_end_data (void);
void GOMP_teams (unsigned, unsigned);
void GOMP_offload_register (const void *, int, const void *);
void GOMP_offload_unregister (const void *, int, const void *);
void GOMP_offload_register_ver (unsigned, const void *, int, const void *);
void GOMP_offload_unregister_ver (unsigned, const void *, int, const void *);

static int marks[100];

static void
mark_thread (void *first)
{
  bump ((int *)first + omp_get_thread_num ());
}

static void
start_inner_team (void *unused __attribute__ ((unused)))
{
  int *first = &marks[2 * omp_get_thread_num ()];
  GOMP_parallel_start (mark_thread, first, 2);
  mark_thread (first);
  GOMP_parallel_end ();
}

static void
run_sections (void *unused __attribute__ ((unused)))
{
  for (unsigned section; (section = GOMP_sections_next ());)
    bump (&marks[section - 1]);
  GOMP_sections_end_nowait ();
}

static void
run_loop (void *next)
{
  for (long first, end; ((loop_next_fn *)next) (&first, &end);)
    while (first < end)
      bump (&marks[first++]);
  GOMP_loop_end_nowait ();
}

static void
finish (body_fn *body, void *data, int count)
{
  body (data);
  GOMP_parallel_end ();
  check_each_once (marks, count);
}

static void
test_loops (void)
{
  loop_start_fn *starts[]
      = { GOMP_parallel_loop_static_start, GOMP_parallel_loop_dynamic_start,
          GOMP_parallel_loop_guided_start };
  loop_next_fn *nexts[] = { GOMP_loop_static_next, GOMP_loop_dynamic_next,
                            GOMP_loop_guided_next };
  for (int i = 0; i < 3; i++)
    {
      starts[i](run_loop, nexts[i], 3, 0, 100, 1, 7);
      finish (run_loop, nexts[i], 100);
    }
  GOMP_parallel_loop_runtime_start (run_loop, GOMP_loop_runtime_next, 3, 0,
                                    100, 1);
  finish (run_loop, GOMP_loop_runtime_next, 100);
  GOMP_parallel_loop_static (run_loop, GOMP_loop_static_next, 3, 0, 100, 1, 0,
                             0);
  check_each_once (marks, 100);

#pragma omp parallel num_threads(2)
  {
    long first, end, me = omp_get_thread_num ();
    ull from, to;
    CHECK (GOMP_loop_static_start (0, 10, 1, 0, &first, &end));
    CHECK (first == 5 * me && end == first + 5);
    GOMP_loop_end_nowait ();
    CHECK (GOMP_loop_ull_static_start (true, 0, 10, 1, 2, &from, &to));
    CHECK (from == 2ULL * me && to == from + 2);
    GOMP_loop_end_nowait ();
  }
}

static void
run_target (void *addresses)
{
  GOMP_teams (1, 2);
  **(int **)addresses = headcount (4);
}

static void
test_offloading (void)
{
  int threads = 0;
  void *address = &threads, *table[4] = { NULL }, *image[8] = { NULL };
  size_t size = sizeof threads;
  unsigned char kind = 3;
  GOMP_offload_register (table, 5, image);
  GOMP_offload_register_ver (1 << 16 | 1, table, 5, image);
  GOMP_target_data (-1, NULL, 1, &address, &size, &kind);
  GOMP_target (-1, run_target, NULL, 1, &address, &size, &kind);
  GOMP_target_update (-1, NULL, 1, &address, &size, &kind);
  GOMP_target_end_data ();
  GOMP_offload_unregister_ver (1 << 16 | 1, table, 5, image);
  GOMP_offload_unregister (table, 5, image);
  CHECK (threads == 2 && headcount (4) == 4);
}

int
main (void)
{
  omp_set_max_active_levels (2);
  GOMP_parallel_start (start_inner_team, NULL, 3);
  finish (start_inner_team, NULL, 6);
  GOMP_parallel_sections_start (run_sections, NULL, 3, 10);
  finish (run_sections, NULL, 10);
  test_loops ();
  test_offloading ();
  return 0;
}

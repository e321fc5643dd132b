/* Run random programs and print their results, which must be the same as when
   this file is compiled without OpenMP.

   Usage: random-program FIRST-SEED COUNT OUTER-THREADS

   A program is a tree of constructs that grows from its seed.  Each part
   returns a digest of what it computed.  The data is not atomic, so that a
   missing order shows as a wrong digest, or to ThreadSanitizer.  The last line
   on standard error is the peak memory use, a tenth of the way through and at
   the end.  */

#include "support.h"

#ifdef _OPENMP
#define OPENMP_ONLY(statement) statement
#else
#define OPENMP_ONLY(statement)
#endif

enum
{
  CELLS = 4,
  MOST_STEPS = 24,
  DEPTH = 3
};

typedef uint64_t word;

static int outer_threads;

static word
mix (word a, word b)
{
  word x = (a * 0x9e3779b97f4a7c15u + b + 1) * 0xbf58476d1ce4e5b9u;
  return x ^ (x >> 29);
}

/* The choice called WHAT, below COUNT, for the part with SEED.  */
static int
pick (word seed, int what, int count)
{
  return (mix (mix (seed, what), 0) >> 20) % count;
}

static word any_part (word seed, int depth);

/* Most steps are leaves.  */
static word
step (word seed, int index, int depth)
{
  seed = mix (seed, index);
  OPENMP_ONLY (if (pick (seed, 'y', 64) == 0) sched_yield ());
  return pick (seed, 'l', 8) ? seed : any_part (seed, depth - 1);
}

#define TASK(...)                                                             \
  PRAGMA (omp task if (pick (seed, i, 6)) final (!pick (seed, ~i, 20))        \
              priority (pick (seed, i, 7) / 5) __VA_ARGS__)

static word
digest (const word *values, int count)
{
  word result = 0;
  for (int i = 0; i < count; i++)
    result = mix (result, values[i]);
  return result;
}

static word
task_graph (word seed, int steps, int depth)
{
  word cells[CELLS + MOST_STEPS] = { 0 };
  for (int i = 0; i < steps; i++)
    {
      word *a = &cells[pick (seed, 100 + i, CELLS)];
      word *b = &cells[pick (seed, 200 + i, CELLS)], *own = &cells[CELLS + i];
      switch (pick (seed, 300 + i, 5))
        {
        case 0:
          TASK (depend (out : *a) depend (in : *b))
          *a = mix (*b, step (seed, i, depth));
          break;
        case 1:
          TASK (depend (in : *a))
          *own = mix (*a, step (seed, i, depth));
          break;
        case 2:
          TASK (depend (inout : *a, *b))
          *a = mix (*a, *b);
          break;
        case 3:
          TASK (depend (mutexinoutset : *a, *b))
          {
            *a += step (seed, i, depth);
            *b += 1;
          }
          break;
        default:
          {
#pragma omp taskwait depend(in : *a)
            *own = *a;
          }
        }
    }
#pragma omp taskwait
  return digest (cells, CELLS + steps);
}

/* Children outlive their parents.  */
static void
fill (word *values, int first, int count, word seed, int depth)
{
  if (count == 1)
    values[first] = step (seed, first, depth);
  for (int i = first, size = count / 2; size && i < first + count; i += size)
    {
      size = i == first ? size : count - size;
      TASK ()
      fill (values, i, size, seed, depth);
    }
}

static word
task_tree (word seed, int steps, int depth)
{
  word values[MOST_STEPS];
#pragma omp taskgroup
  fill (values, 0, steps, seed, depth);
  return digest (values, steps);
}

static word
task_reduction (word seed, int steps, int depth)
{
  word sum = 0;
#pragma omp taskloop reduction(+ : sum) grainsize(1 + pick(seed, 'g', 4))
  for (int i = 0; i < steps; i++)
    {
      word value = step (seed, i, depth);
      sum += value;
    }
  return sum;
}

/* One of a chain of tasks cancels their group.  */
static word
cancelled_group (word seed, int steps, int depth)
{
  int survivors = 0;
#pragma omp taskgroup
  for (int i = 0; i < steps; i++)
#pragma omp task depend(inout : survivors) shared(survivors)
    {
#pragma omp cancellation point taskgroup
      survivors++;
#pragma omp cancel taskgroup if (i == steps / 2)
    }
  OPENMP_ONLY (
      CHECK (survivors
             == (steps && omp_get_cancellation () ? steps / 2 + 1 : steps)));
  return step (seed, 0, depth);
}

/* What the threads of one region share.  */
struct team_data
{
  word values[MOST_STEPS + 1], sums[3];
  omp_lock_t lock;
  omp_nest_lock_t nest_lock;
};

static void
add_exclusively (struct team_data *data, int way, word value)
{
  if (way == 0)
    {
#pragma omp critical
      data->sums[way] += value;
    }
  else if (way == 1)
    {
      OPENMP_ONLY (omp_set_lock (&data->lock));
      data->sums[way] += value;
      OPENMP_ONLY (omp_unset_lock (&data->lock));
    }
  else
    {
      OPENMP_ONLY (omp_set_nest_lock (&data->nest_lock));
      OPENMP_ONLY (CHECK (omp_test_nest_lock (&data->nest_lock) == 2));
      OPENMP_ONLY (omp_unset_nest_lock (&data->nest_lock));
      data->sums[way] += value;
      OPENMP_ONLY (omp_unset_nest_lock (&data->nest_lock));
    }
}

/* Run by each thread of a team.  */
static void
team_phase (struct team_data *data, word seed, int steps, int depth)
{
  word *values = data->values, copied;
  OPENMP_ONLY (
      omp_set_schedule (1 + pick (seed, 's', 4), pick (seed, 'c', 4)));
  switch (pick (seed, 'p', 6))
    {
    case 0:
#pragma omp for schedule(runtime)
      for (int i = 0; i < steps; i++)
        TASK ()
      values[i] = mix (values[steps], step (seed, i, depth));
      break;
    case 1:
#pragma omp for schedule(runtime) nowait
      for (int i = 0; i < steps; i++)
        add_exclusively (data, i % 3, step (seed, i, depth));
      break;
    case 2:
#pragma omp for schedule(runtime) ordered
      for (int i = 0; i < steps; i++)
        {
          word value = step (seed, i, depth);
#pragma omp ordered
          values[steps] = mix (values[steps], value);
        }
      break;
    case 3:
#pragma omp for schedule(runtime) ordered(1)
      for (int i = 0; i < steps; i++)
        {
#pragma omp ordered depend(sink : i - 1)
          values[i + 1] = mix (values[i], step (seed, i, depth));
#pragma omp ordered depend(source)
        }
      break;
    case 4:
#pragma omp single copyprivate(copied)
      copied = any_part (seed, depth - 1);
#pragma omp sections
      {
        values[0] += copied;
#pragma omp section
        values[1] ^= copied;
      }
      break;
    default:
#pragma omp single nowait
      add_exclusively (data, 0, any_part (seed, depth - 1));
    }
}

#define TEAM_SIZE (1 + pick (seed, 't', depth == DEPTH ? outer_threads : 3))

static word
region (word seed, int steps, int depth)
{
  struct team_data data = { .sums = { 0 } };
  OPENMP_ONLY (omp_init_lock (&data.lock));
  OPENMP_ONLY (omp_init_nest_lock (&data.nest_lock));
#pragma omp parallel num_threads(TEAM_SIZE)
  for (int phase = pick (seed, 'n', 4); phase >= 0; phase--)
    team_phase (&data, mix (seed, phase), steps, depth);
  OPENMP_ONLY (omp_destroy_lock (&data.lock));
  OPENMP_ONLY (omp_destroy_nest_lock (&data.nest_lock));
  return mix (digest (data.values, MOST_STEPS + 1), digest (data.sums, 3));
}

/* The thread that has the result cancels the others, wherever they are.  */
static word
cancelled_region (word seed, int steps, int depth)
{
  word value = 0;
#pragma omp parallel num_threads(TEAM_SIZE)
  {
    OPENMP_ONLY (if (omp_get_thread_num () == steps % omp_get_num_threads ()))
    {
      value = step (seed, 0, depth);
#pragma omp cancel parallel
    }
    for (int round = 0; round < 3; round++)
      {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < steps; i++)
#pragma omp task
          step (seed, i, 0);
      }
  }
  return value;
}

static word
target_region (word seed, int steps, int depth)
{
  word value;
#pragma omp target map(from : value)
  value = task_tree (seed, steps, depth);
  return value;
}

static word
any_part (word seed, int depth)
{
  static word (*const parts[]) (word, int, int)
      = { task_graph, task_graph,    task_tree,        task_reduction, region,
          region,     target_region, cancelled_region, cancelled_group };
  if (depth < 0)
    return seed;
  return parts[pick (seed, 'k', COUNT_OF (parts))](
      seed, pick (seed, 'z', MOST_STEPS + 1), depth);
}

int
main (int argc, char **argv)
{
  CHECK (argc == 4);
  long first = atol (argv[1]), count = atol (argv[2]), early_peak = 0;
  outer_threads = atoi (argv[3]);
  OPENMP_ONLY (omp_set_max_active_levels (3));
  for (long i = 0; i < count; i++)
    {
      word seed = mix (first + i, 0);
      word result
          = seed % 4 ? region (seed, 12, DEPTH) : any_part (seed, DEPTH);
      printf ("seed %ld: %llx\n", first + i, (unsigned long long)result);
      if (i == count / 10)
        early_peak = process_status ("VmHWM:");
    }
  fflush (stdout);
  fprintf (stderr, "peak %ld KiB, then %ld KiB\n", early_peak,
           process_status ("VmHWM:"));
  return 0;
}

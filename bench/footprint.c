/* What a runtime takes besides time in constructs.

     footprint             run one region, for timing the whole process
     footprint threads N   print the bytes that each of N threads adds
     footprint tasks N     likewise for N tasks blocked by a dependence
     footprint base 1      print the bytes that the process has after a region
     footprint idle N      print the CPU nanoseconds of each of N pauses
     footprint burst N     print the resident bytes a second after N such tasks
     footprint nested N    likewise after a region of N by N threads  */

#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

/* FIELD of the kernel's summary, which is counted page by page, unlike the
   figure in statm.  */
static double
memory_bytes (const char *field)
{
  char line[256];
  double kib = 0;
  FILE *file = fopen ("/proc/self/smaps_rollup", "r");
  while (file && fgets (line, sizeof line, file))
    if (strncmp (line, field, strlen (field)) == 0)
      kib = strtod (line + strlen (field), NULL);
  if (!file || fclose (file))
    exit (1);
  return kib * 1024;
}

static double
resident_bytes (void)
{
  return memory_bytes ("Anonymous:");
}

static double
per_thread (int count)
{
  double before = resident_bytes ();
  int present = 0;
#pragma omp parallel num_threads(count) reduction(+ : present)
  present++;
  return present == count ? (resident_bytes () - before) / count : -1;
}

static double
per_task (int count)
{
  /* Looked up, so that a runtime without it can still run the other rows.  */
  void (*fulfill) (omp_event_handle_t)
      = dlsym (RTLD_DEFAULT, "omp_fulfill_event");
  double before = resident_bytes (), after;
  long done = 0;
#pragma omp parallel
#pragma omp single
  {
    omp_event_handle_t gate = 0;
#pragma omp task detach(gate) depend(out : done) shared(done)
    done = 0;
    for (int i = 0; i < count; i++)
#pragma omp task depend(inout : done) shared(done)
      done++;
    after = resident_bytes ();
    fulfill (gate);
  }
  return done == count ? (after - before) / count : -1;
}

static double
per_pause (int count)
{
  clock_t start = clock ();
  for (int i = 0; i < count; i++)
    {
#pragma omp parallel
      tally (1);
      nanosleep (&(struct timespec){ .tv_nsec = 20000000 }, NULL);
    }
  return (double)(clock () - start) * 1e9 / CLOCKS_PER_SEC / count;
}

static double
after_burst (int count)
{
  if (per_task (count) < 0)
    return -1;
  sleep (1);
  return memory_bytes ("Rss:");
}

static double
after_nesting (int size)
{
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(size)
#pragma omp parallel num_threads(size)
  {
    volatile char stack[1 << 20];
    for (size_t i = 0; i < sizeof stack; i += 4096)
      stack[i] = 1;
  }
  sleep (1);
  return memory_bytes ("Rss:");
}

int
main (int argc, char **argv)
{
  int present = 0;
#pragma omp parallel reduction(+ : present)
  present++;
  if (argc < 3)
    return present != omp_get_max_threads ();

  int count = (int)strtol (argv[2], NULL, 10);
  double figure = strcmp (argv[1], "threads") == 0  ? per_thread (count)
                  : strcmp (argv[1], "tasks") == 0  ? per_task (count)
                  : strcmp (argv[1], "idle") == 0   ? per_pause (count)
                  : strcmp (argv[1], "burst") == 0  ? after_burst (count)
                  : strcmp (argv[1], "nested") == 0 ? after_nesting (count)
                                                    : resident_bytes ();
  printf ("%.0f\n", figure);
  return figure < 0;
}

/* What a runtime takes besides time in constructs.

     footprint             run one region, for timing the whole process
     footprint threads N   print the bytes that each of N threads adds
     footprint tasks N     likewise for N tasks blocked by a dependence
     footprint base 1      print the bytes that the process has after a region
     footprint idle N      print the CPU nanoseconds of each of N pauses  */

#include <dlfcn.h>
#include <time.h>

#include "bench.h"

/* Counted by the kernel page by page, unlike the figure in statm.  */
static double
resident_bytes (void)
{
  char line[256];
  double kib = 0;
  FILE *file = fopen ("/proc/self/smaps_rollup", "r");
  while (file && fgets (line, sizeof line, file))
    if (strncmp (line, "Anonymous:", 10) == 0)
      kib = strtod (line + 10, NULL);
  if (!file || fclose (file))
    exit (1);
  return kib * 1024;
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

int
main (int argc, char **argv)
{
  int present = 0;
#pragma omp parallel reduction(+ : present)
  present++;
  if (argc < 3)
    return present != omp_get_max_threads ();

  int count = (int)strtol (argv[2], NULL, 10);
  double figure = strcmp (argv[1], "threads") == 0 ? per_thread (count)
                  : strcmp (argv[1], "tasks") == 0 ? per_task (count)
                  : strcmp (argv[1], "idle") == 0  ? per_pause (count)
                                                   : resident_bytes ();
  printf ("%.0f\n", figure);
  return figure < 0;
}

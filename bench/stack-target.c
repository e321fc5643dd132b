/* stack-target THREADS TASKS MIB: what bench/stack.py looks at.  Half of the
   team waits for a lock whose holder is at a barrier, TASKS are blocked behind
   an event, and MIB of memory are in use.  It prints a line just before.  */

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static omp_lock_t lock;
static int cell;
char *ballast;

static void
create_tasks (long count)
{
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : cell)
  cell++;
  for (long i = 0; i < count; i++)
    {
#pragma omp task depend(in : cell)
      putchar (cell);
    }
}

static __attribute__ ((noinline)) void
take_part (int me, long tasks)
{
  if (me == 0)
    {
      if (tasks)
        create_tasks (tasks);
      puts ("ready");
      fflush (stdout);
    }
  if (me % 2 == 0)
    omp_set_lock (&lock);
}

int
main (int argc, char **argv)
{
  if (argc != 4)
    return EXIT_FAILURE;
  size_t size = strtoul (argv[3], NULL, 10) << 20;
  ballast = malloc (size + 1);
  if (!ballast)
    return EXIT_FAILURE;
  memset (ballast, 1, size);
  omp_init_lock (&lock);
#pragma omp parallel num_threads(strtol(argv[1], NULL, 10))
  {
    if (omp_get_thread_num () == 1)
      omp_set_lock (&lock);
#pragma omp barrier
    take_part (omp_get_thread_num (), strtol (argv[2], NULL, 10));
  }
}

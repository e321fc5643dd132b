/* Heavy with every kind of wait, and never stuck.  It runs until killed.  */

#include <dlfcn.h>
#include <linux/futex.h>
#include <omp.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static omp_lock_t locks[2];
static omp_nest_lock_t nest;
static long double wide;
static int count, cells[4];
static omp_event_handle_t mailbox;

static void
contend (void)
{
  omp_set_lock (&locks[0]);
  omp_set_lock (&locks[1]);
  count++;
  omp_unset_lock (&locks[0]);
  omp_unset_lock (&locks[1]);
  omp_set_nest_lock (&nest);
  omp_set_nest_lock (&nest);
#pragma omp critical
#pragma omp critical(inner)
  count++;
  omp_unset_nest_lock (&nest);
  omp_unset_nest_lock (&nest);
#pragma omp atomic
  wide += 1;
}

static void
spawn (int depth)
{
  if (!depth)
    {
      contend ();
      return;
    }
#pragma omp task
  spawn (depth - 1);
#pragma omp task if (depth % 2)
  spawn (depth - 1);
  if (depth % 3)
    {
#pragma omp taskwait
    }
}

static void
depend (void)
{
#pragma omp taskgroup
  for (int i = 0; i < 8; i++)
    {
#pragma omp task depend(inout : cells[i % 4])
      spawn (1);
#pragma omp task depend(mutexinoutset : cells[0]) depend(in : cells[1])
      contend ();
#pragma omp task depend(in : cells[2]) if (i % 4)
      count++;
    }
#pragma omp task depend(out : cells[3])
  contend ();
#pragma omp taskwait depend(in : cells[3])
#pragma omp taskloop grainsize(1)
  for (int i = 0; i < 40; i++)
    if (i % 8 == 0)
      contend ();
}

static void
loops (void)
{
#pragma omp for ordered schedule(dynamic) nowait
  for (int i = 0; i < 16; i++)
#pragma omp ordered
    count++;
#pragma omp for ordered(1) schedule(dynamic, 2)
  for (int i = 0; i < 16; i++)
    {
#pragma omp ordered depend(sink : i - 1)
#pragma omp ordered depend(source)
    }
  int value = 0;
#pragma omp single copyprivate(value)
  value = count;
  count += value & 1;
}

static void
round_of_work (int round)
{
#pragma omp parallel num_threads(2 + round % 3)
  {
    contend ();
#pragma omp barrier
#pragma omp single nowait
    spawn (4);
#pragma omp single
    depend ();
    loops ();
#pragma omp parallel num_threads(2) if (round % 4 == 0)
    spawn (1);
#pragma omp cancel parallel if (round % 5 == 0 && omp_get_thread_num() == 1)
#pragma omp barrier
    spawn (1);
  }
}

static void *
fulfil (void *unused)
{
  omp_fulfill_event (mailbox);
  return unused;
}

static void *
short_life (void *round)
{
  round_of_work ((intptr_t)round);
  return NULL;
}

/* Threads and whole pools come and go, and one fulfils an event.  */
static void
come_and_go (intptr_t round)
{
  pthread_t thread, helper;
  pthread_create (&thread, NULL, short_life, (void *)round);
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    omp_event_handle_t event = 0;
#pragma omp task detach(event)
    count++;
    mailbox = event;
    pthread_create (&helper, NULL, fulfil, NULL);
#pragma omp taskwait
  }
  pthread_join (helper, NULL);
  pthread_join (thread, NULL);
}

/* With an argument, wait for stepper.c to attach, start from that round, and
   let no thread end.  */
int
main (int argc, char **argv)
{
  omp_init_lock (&locks[0]);
  omp_init_lock (&locks[1]);
  omp_init_nest_lock (&nest);
  omp_set_max_active_levels (2);
  printf ("%p\n", dlsym (RTLD_DEFAULT, "GOMP_library_description"));
  if (argc > 1)
    round_of_work (8);
  fflush (stdout);
  while (argc > 1
         && syscall (SYS_futex, &(int){ 0 }, FUTEX_WAIT, 0, NULL) != 0)
    ;
  for (unsigned round = argc > 1 ? strtol (argv[1], NULL, 10) : 0;;
       round = (round + 1) % 960)
    {
      round_of_work (round);
      if (argc == 1 && round % 16 == 0)
        come_and_go (round);
    }
}

/* Threads start and end all the time, and each checks that every signal that
   it sends itself arrives.  When its input ends, the program says "unharmed".
 */

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

#include "check.h"

static _Thread_local volatile sig_atomic_t received;
static bool finished;

static void
receive (int signal)
{
  received += signal == SIGUSR1;
}

static void *
signal_self (void *unused)
{
#pragma omp parallel num_threads(2)
  for (int sent = 1; sent <= 100; sent++)
    CHECK (raise (SIGUSR1) == 0 && received == sent);
  return unused;
}

static void *
start_threads (void *unused)
{
  while (!__atomic_load_n (&finished, __ATOMIC_RELAXED))
    {
      pthread_t thread;
      CHECK (pthread_create (&thread, NULL, signal_self, NULL) == 0);
      pthread_join (thread, NULL);
    }
  return unused;
}

int
main (void)
{
  pthread_t starter;
  signal (SIGUSR1, receive);
  pthread_create (&starter, NULL, start_threads, NULL);
  puts ("started");
  fflush (stdout);
  CHECK (getchar () == EOF && !ferror (stdin));
  __atomic_store_n (&finished, true, __ATOMIC_RELAXED);
  pthread_join (starter, NULL);
  puts ("unharmed");
}

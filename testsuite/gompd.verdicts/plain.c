/* A deadlock without OpenMP: a thread is joined under the mutex it wants.  */

#include <pthread.h>

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;

static void *
settle (void *unused)
{
  pthread_mutex_lock (&ledger);
  return unused;
}

int
main (void)
{
  pthread_t thread;
  pthread_mutex_lock (&ledger);
  pthread_create (&thread, NULL, settle, NULL);
  return pthread_join (thread, NULL);
}

/* A library for Python's ctypes.PyDLL, which keeps the GIL during a call.  It
   needs no headers, so one build serves every version.  */

#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

int PyGILState_Ensure (void);
void PyGILState_Release (int);
void *PyEval_SaveThread (void);
void PyEval_RestoreThread (void *);

__attribute__ ((noipa)) static void
evaluate (void)
{
  PyGILState_Release (PyGILState_Ensure ());
  __asm__("");
}

void
in_team (void)
{
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++)
    if (i > 0)
      evaluate ();
}

static void *
call_back (void *data)
{
  evaluate ();
  return data;
}

void
in_thread (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, call_back, NULL);
  pthread_join (thread, NULL);
}

/* The holder will wake in time, so this is no deadlock.  */
void
while_sleeping (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, call_back, NULL);
  for (;;)
    sleep (1000);
}

/* One worker holds the GIL in the name of thread 0, and might let go.  */
void
lend_state (void)
{
  void *state = PyEval_SaveThread ();
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < 3; i++)
    if (i > 0)
      {
        PyEval_RestoreThread (state);
        sleep (1000000);
      }
}

static void *
keep_gil (void *data)
{
  PyGILState_Ensure ();
  return data;
}

/* This one is called without the GIL.  */
void
abandon (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, keep_gil, NULL);
  pthread_join (thread, NULL);
}

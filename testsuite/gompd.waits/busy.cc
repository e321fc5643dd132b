/* A correct program that waits in every way there is.  It does one thing at a
   time with few threads, so that no unrelated thread hides a false proof that
   all are asleep.  With an argument, it leaves out what is too slow or
   impossible to follow one instruction at a time.  */

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <future>
#include <link.h>
#include <linux/futex.h>
#include <mutex>
#include <omp.h>
#include <semaphore.h>
#include <shared_mutex>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

constexpr int threads = 3;

/* Give up the CPU while holding something, so that others come to wait.  */
static void
linger ()
{
  std::this_thread::yield ();
}

/* Have each thread of a team call BODY with its number, ROUNDS times.  */
template <typename Body>
static void
repeat (int rounds, Body body)
{
#pragma omp parallel num_threads(threads)
  for (int round = 0; round < rounds; round++)
    body (omp_get_thread_num ());
}

static void
mutexes (int type, int robustness, int protocol, int sharing)
{
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init (&attributes);
  pthread_mutexattr_settype (&attributes, type);
  pthread_mutexattr_setrobust (&attributes, robustness);
  pthread_mutexattr_setprotocol (&attributes, protocol);
  pthread_mutexattr_setpshared (&attributes, sharing);
  pthread_mutex_t chain[3];
  for (auto &mutex : chain)
    pthread_mutex_init (&mutex, &attributes);
  /* Hand over hand, each thread soon holds what it has just waited for.  */
  repeat (20, [&] (int) {
    pthread_mutex_lock (&chain[0]);
    for (int i = 1; i < 3; i++)
      {
        pthread_mutex_lock (&chain[i]);
        linger ();
        pthread_mutex_unlock (&chain[i - 1]);
      }
    pthread_mutex_unlock (&chain[2]);
  });
}

static void
opposite_orders ()
{
  std::mutex a, b;
  repeat (50, [&] (int me) {
    std::scoped_lock both (me % 2 ? a : b, me % 2 ? b : a);
    linger ();
  });
}

static void
readers_and_writers ()
{
  std::shared_mutex index;
  repeat (30, [&] (int) {
    {
      std::shared_lock<std::shared_mutex> reading (index);
      linger ();
    }
    std::unique_lock<std::shared_mutex> writing (index);
    linger ();
  });
}

static void
take_turns ()
{
  std::mutex mutex;
  std::condition_variable changed;
  int turn = 0;
  repeat (50, [&] (int me) {
    std::unique_lock<std::mutex> guard (mutex);
    changed.wait (guard, [&] { return turn == me; });
    turn = (turn + 1) % threads;
    changed.notify_all ();
  });

  sem_t batons[threads];
  for (int i = 0; i < threads; i++)
    sem_init (&batons[i], 0, i == 0);
  repeat (50, [&] (int me) {
    while (sem_wait (&batons[me]))
      ;
    sem_post (&batons[(me + 1) % threads]);
  });

  repeat (50, [&] (int me) {
    for (int seen; (seen = __atomic_load_n (&turn, __ATOMIC_ACQUIRE)) != me;)
      syscall (SYS_futex, &turn, FUTEX_WAIT_PRIVATE, seen, nullptr);
    __atomic_store_n (&turn, (me + 1) % threads, __ATOMIC_RELEASE);
    syscall (SYS_futex, &turn, FUTEX_WAKE_PRIVATE, threads);
  });

  pthread_barrier_t meeting;
  pthread_barrier_init (&meeting, nullptr, threads);
  repeat (50, [&] (int) { pthread_barrier_wait (&meeting); });
  pthread_barrier_destroy (&meeting);

  pthread_spinlock_t spinner;
  pthread_spin_init (&spinner, 0);
  repeat (500, [&] (int) {
    pthread_spin_lock (&spinner);
    pthread_spin_unlock (&spinner);
  });
}

static void
streams (FILE *file)
{
  repeat (40, [&] (int me) {
    flockfile (file);
    linger ();
    std::fprintf (file, "%d\n", me);
    funlockfile (file);
    std::fflush (nullptr);
  });
}

static void
loader ()
{
  repeat (20, [] (int) {
    dl_iterate_phdr (
        [] (dl_phdr_info *, size_t, void *) { return linger (), 1; }, nullptr);
    dlclose (dlopen ("libm.so.6", RTLD_NOW));
  });
}

/* An initialization that throws is tried again by the next thread.  */
static void
initializers ()
{
  repeat (10, [] (int) {
    try
      {
        static int never = [] () -> int { throw (linger (), 0); }();
        std::exit (never);
      }
    catch (int)
      {
      }
  });

  std::once_flag outer[30], inner[30];
#pragma omp parallel num_threads(threads)
  for (int i = 0; i < 30; i++)
    {
      if (omp_get_thread_num ())
        std::call_once (outer[i], [&] { std::call_once (inner[i], linger); });
      std::call_once (inner[i], linger);
#pragma omp barrier
    }
}

/* Threads end while others want what they held, and their stacks and with them
   their pthread_t go to new threads.  */
static void
short_lives (FILE *file)
{
  std::mutex mutex;
  auto use = [&] {
    std::lock_guard<std::mutex> guard (mutex);
    std::fputs ("\n", file);
    linger ();
  };
  for (int i = 0; i < 10; i++)
    {
      std::promise<void> done;
      std::future<void> result = done.get_future ();
      std::thread thread ([&] {
        std::thread (use).join ();
        done.set_value ();
      });
      use ();
      result.get ();
      thread.join ();
    }
}

static void
children ()
{
  pid_t child = fork ();
  if (!child)
    _exit (0);
  waitpid (child, nullptr, 0);
}

static void
mixed_with_openmp ()
{
  std::mutex mutex;
  repeat (20, [&] (int) {
    {
      std::lock_guard<std::mutex> guard (mutex);
#pragma omp critical
      linger ();
    }
#pragma omp task shared(mutex)
    {
      std::lock_guard<std::mutex> guard (mutex);
      linger ();
    }
#pragma omp barrier
  });
}

int
main (int argc, char **)
{
  FILE *file = std::fopen ("/dev/null", "w");
  std::printf ("%d\n", getpid ());
  std::fflush (stdout);
  for (;;)
    {
      mutexes (PTHREAD_MUTEX_NORMAL, 0, 0, 0);
      mutexes (PTHREAD_MUTEX_RECURSIVE, 0, 0, 0);
      mutexes (PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_ROBUST, 0, 0);
      mutexes (PTHREAD_MUTEX_NORMAL, 0, 0, PTHREAD_PROCESS_SHARED);
      opposite_orders ();
      readers_and_writers ();
      take_turns ();
      streams (file);
      mixed_with_openmp ();
      if (argc > 1)
        continue;
      mutexes (PTHREAD_MUTEX_NORMAL, 0, PTHREAD_PRIO_INHERIT, 0);
      loader ();
      initializers ();
      short_lives (file);
      children ();
    }
}

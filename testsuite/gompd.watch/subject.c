/* Programs to watch.  The arguments name what to do, one after another.  */

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Long enough for the watcher to look at the process several times.  */
#define SEVERAL_LOOKS_MS 3500

static int *volatile nowhere;

static void
ready (void)
{
  printf ("ready %d\n", getpid ());
}

static void
deadlock (void)
{
  static omp_lock_t locks[2];
  omp_init_lock (&locks[0]);
  omp_init_lock (&locks[1]);
#pragma omp parallel num_threads(2)
  {
    omp_set_lock (&locks[omp_get_thread_num ()]);
#pragma omp barrier
    omp_set_lock (&locks[1 - omp_get_thread_num ()]);
  }
}

static void
mutex_deadlock (void)
{
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel num_threads(2)
  pthread_mutex_lock (&mutex);
}

static void *
beat (void *data)
{
  for (int fd = epoll_create1 (0);;)
    if (epoll_wait (fd, &(struct epoll_event){ 0 }, 1, 10) < 0)
      puts ("EINTR");
  return data;
}

static void
heartbeat (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, beat, NULL);
}

static void
crash (void)
{
#pragma omp parallel num_threads(200)
  if (omp_get_thread_num () == 199)
    *nowhere = 1;
}

static int
descend (int depth)
{
  volatile char room[256] = { 1 };
  return depth < 0 ? 0 : descend (depth + 1) + room[0];
}

static void
overflow (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    descend (0);
}

static void
raise_again (int number)
{
  signal (number, SIG_DFL);
  raise (number);
}

static void
reraise (void)
{
  signal (SIGSEGV, raise_again);
}

static void
unprotect (int number)
{
  (void)number;
  /* NOLINTNEXTLINE(bugprone-signal-handler): it is a plain system call.  */
  mprotect (nowhere, 1, PROT_WRITE);
}

static void
recover (void)
{
  nowhere = mmap (NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal (SIGSEGV, unprotect);
  crash ();
  signal (SIGABRT, SIG_IGN);
  raise (SIGABRT);
  puts ("recovered");
}

static void
leak (void)
{
  for (int i = 0; i < 10; i++)
    nowhere = malloc (100);
}

static void
busy (void)
{
  for (;;)
#pragma omp parallel num_threads(2)
    for (volatile int i = 0; i < 100000; i++)
      continue;
}

static void
stuck (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    sleep (1000);
}

/* A thread that is stopped leaves the CPU once more than it would.  */
static void
doze (void)
{
  struct rusage before, after;
#pragma omp parallel num_threads(3)
  getppid ();
  int fd = epoll_create1 (0);
  getrusage (RUSAGE_THREAD, &before);
  int result
      = epoll_wait (fd, &(struct epoll_event){ 0 }, 1, SEVERAL_LOOKS_MS);
  getrusage (RUSAGE_THREAD, &after);
  printf ("result %d after %ld sleeps\n", result,
          after.ru_nvcsw - before.ru_nvcsw);
}

static void
await_input (int milliseconds)
{
  struct epoll_event event = { .events = EPOLLIN };
  int fd = epoll_create1 (0);
  epoll_ctl (fd, EPOLL_CTL_ADD, STDIN_FILENO, &event);
  ready ();
  printf ("result %d\n", epoll_wait (fd, &event, 1, milliseconds));
}

static void
poll_for_ever (void)
{
  await_input (-1);
}

static void
poll_briefly (void)
{
  await_input (500);
}

/* Real-time signals queue, so one that comes twice shows.  */
static void
list_signals (void)
{
  sigset_t set;
  sigfillset (&set);
  sigprocmask (SIG_BLOCK, &set, NULL);
  ready ();
  for (int number; (number = sigwaitinfo (&set, NULL)) != SIGRTMIN + 1;)
    printf ("%d\n", number);
}

static void *
nothing (void *data)
{
  return data;
}

static void
churn (void)
{
  for (int i = 0; i < 2000; i++)
    {
      pthread_t thread;
      pthread_create (&thread, NULL, nothing, NULL);
      pthread_join (thread, NULL);
    }
}

static void *
execute_again (void *data)
{
  execl ("/proc/self/exe", "subject", "crash", NULL);
  return data;
}

static void
exec_in_thread (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, execute_again, NULL);
  pause ();
}

static void *
run_deadlock (void *data)
{
  deadlock ();
  return data;
}

static void
deadlock_without_main (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, run_deadlock, NULL);
  pthread_exit (NULL);
}

static volatile sig_atomic_t signal_count;

static void
count_signal (int number)
{
  (void)number;
  signal_count++;
}

static void
count_signals (void)
{
  signal (SIGUSR1, count_signal);
  for (int i = 0; i < 20000; i++)
    raise (SIGUSR1);
  printf ("%d signals\n", signal_count);
}

static void
read_line (void)
{
  ready ();
  getchar ();
}

static void
orphan (void)
{
  if (fork ())
    exit (0);
  setsid ();
}

static void
identify (void)
{
  printf ("euid %d\n", geteuid ());
}

#define STEP(name)                                                            \
  {                                                                           \
#name, name                                                               \
  }

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } steps[] = { STEP (ready),          STEP (deadlock),
                STEP (mutex_deadlock), STEP (heartbeat),
                STEP (crash),          STEP (overflow),
                STEP (reraise),        STEP (recover),
                STEP (leak),           STEP (busy),
                STEP (stuck),          STEP (doze),
                STEP (poll_for_ever),  STEP (poll_briefly),
                STEP (list_signals),   STEP (churn),
                STEP (read_line),      STEP (orphan),
                STEP (identify),       STEP (abort),
                STEP (exec_in_thread), STEP (deadlock_without_main),
                STEP (count_signals) };
  setlinebuf (stdout);
  for (int i = 1; i < argc; i++)
    for (size_t n = 0; n < sizeof steps / sizeof *steps; n++)
      if (strcmp (argv[i], steps[n].name) == 0)
        steps[n].run ();
  return 0;
}

/* Programs that hang or crash in the ways that bug reports tell of.  The
   argument names the one to run.  Lines that a report must name have a mark in
   capitals.  */

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define NOINLINE __attribute__ ((noinline))

static omp_lock_t ready;
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t work;
static int steps;
static volatile int sink;

/* Take a step, and wait until COUNT have been taken.  */
static void
meet (int count)
{
  __atomic_add_fetch (&steps, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n (&steps, __ATOMIC_SEQ_CST) < count)
    sched_yield ();
}

/* For all that a report can know, this thread goes on to do anything.  */
static NOINLINE void *
doze (void *unused)
{
  while (!sink)
    sleep (1000); /* DOZE */
  return unused;
}

static pthread_t
spawn (void *(*function) (void *))
{
  pthread_t thread;
  pthread_create (&thread, NULL, function, NULL);
  return thread;
}

/* Locks.  */

struct workspace
{
  long users;
  omp_lock_t lock;
};

static NOINLINE void
acquire (struct workspace *workspace, unsigned stale_word)
{
  memcpy (&workspace->lock, &stale_word, sizeof stale_word);
  omp_set_lock (&workspace->lock); /* ACQUIRE */
  workspace->users++;
}

static void
garbage_lock (unsigned stale_word)
{
  struct workspace workspace = { 0 };
  omp_init_lock (&workspace.lock);
#pragma omp parallel num_threads(2) private(workspace) /* PRIVATE */
  acquire (&workspace, stale_word);
}

static NOINLINE void
lookup (int key, int with_omp_lock)
{
  if (with_omp_lock)
    omp_set_lock (&ready); /* SET_LOCK */
  else
    pthread_mutex_lock (&cache_lock); /* LOCK_MUTEX */
  meet (2);
  lookup (key - 1, with_omp_lock); /* RECURSE */
  sink = key;
}

static void
recursion (int with_omp_lock)
{
#pragma omp parallel for num_threads(4)
  for (int key = 0; key < 4; key++)
    {
      if (key == 2)
        meet (2);
      if (key == 1 || key == 2)
        lookup (key, with_omp_lock);
    }
}

static void *
lock_in_reverse (void *unused)
{
  pthread_mutex_lock (&log_lock);
  meet (2);
  pthread_mutex_lock (&cache_lock);
  return unused;
}

/* A third thread can go on, but cannot help.  */
static void
inversion (void)
{
  spawn (doze);
  spawn (lock_in_reverse);
  pthread_mutex_lock (&cache_lock);
  meet (2);
  pthread_mutex_lock (&log_lock);
}

static void
timed_cycle (void)
{
  spawn (lock_in_reverse);
  pthread_mutex_lock (&cache_lock);
  meet (2);
  pthread_mutex_timedlock (&log_lock,
                           &(struct timespec){ time (NULL) + 1000, 0 });
}

static void *
await_work (void *unused)
{
  sem_wait (&work); /* SEM_WAIT */
  return unused;
}

/* The team waits for a thread that waits for a post that nobody can make.  */
static void
lost_post (void)
{
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 1)
    await_work (NULL);
}

static void
post_work (int number)
{
  (void)number;
  sem_post (&work);
}

static void
server (void)
{
  signal (SIGTERM, post_work);
  await_work (NULL);
}

static void
idle_pool (void)
{
  spawn (await_work);
  doze (NULL);
}

/* A lock as a semaphore, which OpenMP forbids and libgomp allows.  */

static void *
take (void *unused)
{
  omp_set_lock (&ready);
  return unused;
}

static void
post (void)
{
  doze (NULL);
  omp_unset_lock (&ready);
}

static void
post_in_handler (int number)
{
  (void)number;
  post ();
}

static void
semaphore_self (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    post ();
  else
    take (take (NULL));
}

static void
semaphore_barrier (void)
{
  take (NULL);
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 1)
    take (NULL);
  else if (omp_get_thread_num () == 2)
    post ();
}

static void
semaphore_ended (void)
{
  pthread_join (spawn (take), NULL);
  spawn (doze);
  take (NULL);
}

static void
semaphore_handler (void)
{
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = post_in_handler },
             NULL);
  take (take (NULL));
}

/* Teams.  */

static void
forbid_getpriority (void)
{
  struct sock_filter rules[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_getpriority, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_THREAD),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { sizeof rules / sizeof *rules, rules };
  prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static void
lose_worker (int killed)
{
  if (killed)
    forbid_getpriority ();
#pragma omp parallel num_threads(4)
  if (omp_get_thread_num () == 2 && killed)
    syscall (SYS_getpriority, 0, 0);
  else if (omp_get_thread_num () == 2)
    pthread_exit (NULL);
}

static NOINLINE void
copy_index (void)
{
  /* GCC gives the loop's barrier the line of its last statement.  */
#pragma omp for
  for (int i = 0; i < 64; i++)
    sink = i; /* LONE_LOOP */
}

static NOINLINE void
merge (void)
{
#pragma omp master
  copy_index ();
#pragma omp barrier
  sink = 0;
}

static void
workshare_in_master (void)
{
#pragma omp parallel num_threads(4)
  merge ();
}

static NOINLINE void
panel (int part)
{
  static _Atomic int packed[2];
  packed[part] = 1;
  while (!packed[1 - part])
    sleep (1000); /* PANEL */
}

static NOINLINE void
multiply (int parts)
{
#pragma omp parallel for num_threads(parts) /* SHORT_TEAM */
  for (int part = 0; part < parts; part++)
    panel (part);
}

static void
short_team (void)
{
  omp_set_max_active_levels (1);
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
  multiply (2);
}

static NOINLINE double
cell (long i)
{
  double sum = 0;
  for (long k = 0; k < (i == 617 ? 1L << 40 : 10); k++)
    sum += sin ((double)k);
  return sum;
}

static void
imbalance (void)
{
  double sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum) num_threads(4)
  for (long i = 2; i < 2000; i += 3)
    sum += cell (i);
  sink = sum > 0;
}

static NOINLINE void
fill (void)
{
#pragma omp parallel for num_threads(4) /* FILL */
  for (int i = 0; i < 1024; i++)
    sink = i;
}

static void
fork_after_region (void)
{
  fill ();
  pid_t child = fork ();
  if (child)
    waitpid (child, NULL, 0);
  else if (prctl (PR_SET_PDEATHSIG, SIGKILL) == 0)
    fill ();
}

static void
two_runtimes (void)
{
#pragma omp parallel num_threads(4) /* FOREIGN */
  {
    sink = 0;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 100; i++)
      if (i == 50)
        doze (NULL);
  }
}

static void
short_regions (void)
{
  static double cells[4096];
  while (!sink)
#pragma omp parallel num_threads(3)
    {
#pragma omp for
      for (int i = 0; i < 4096; i++)
        cells[i] += 1;
#pragma omp for nowait
      for (int i = 0; i < 4096; i++)
        cells[i] *= .5;
    }
}

/* Stacks.  */

static jmp_buf top_level;

static NOINLINE void
prompt (void)
{
  pause (); /* PROMPT */
  sink = 0;
}

/* Thread 0 stays far enough down its stack to survive.  */
static NOINLINE void
solve (void)
{
  volatile char room[16384] = { 0 };
#pragma omp parallel num_threads(3) /* SOLVE */
  if (omp_get_thread_num () == 2)
    longjmp (top_level, 1);
  sink = (unsigned char)room[0];
}

static void *
longjmp_worker (void *unused)
{
  if (setjmp (top_level) == 0)
    solve ();
  prompt ();
  return unused;
}

/* The coroutine's stack lies inside another thread's, and that is correct.  */
static void
coroutine (void)
{
  char stack[1 << 16];
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      ucontext_t context;
      getcontext (&context);
      context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
      makecontext (&context, prompt, 0);
      setcontext (&context);
    }
}

static NOINLINE void
descend (void)
{
  volatile char frame[500] = { 1 };
  if (frame[0])
    descend ();
  frame[0]++;
}

static NOINLINE void
large_frame (void)
{
  volatile char frame[3 << 20];
  for (size_t i = 0; i < sizeof frame; i++)
    frame[i] = 1;
}

/* The next worker's stack lies just below this one's, so nothing faults.  */
static NOINLINE void
leap_over_guard (void)
{
  volatile char frame[3 << 19];
  frame[0] = 1;
  prompt ();
  sink = frame[0] != 0;
}

static NOINLINE void
wild_store (void)
{
  *(volatile int *)0x12340 = 1; /* WILD */
}

static void
raise_again (int number)
{
  signal (number, SIG_DFL);
  raise (number);
}

static void
crash (int thread, void (*function) (void))
{
#pragma omp parallel num_threads(3)
  {
    meet (3);
    if (omp_get_thread_num () == thread)
      function ();
  }
}

static void
crowd (int count)
{
  pthread_attr_t small;
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 1 << 16);
  pthread_mutex_lock (&cache_lock);
  for (pthread_t thread; count--;)
    pthread_create (&thread, &small,
                    (void *(*)(void *)) (void *)pthread_mutex_lock,
                    &cache_lock);
  pthread_mutex_lock (&cache_lock);
}

int
main (int argc, char **argv)
{
  unsigned number = argc > 2 ? strtoul (argv[2], NULL, 0) : 0;
  omp_init_lock (&ready);
  sem_init (&work, 0, 0);
  if (getenv ("RAISE_AGAIN"))
    sigaction (SIGSEGV,
               &(struct sigaction){ .sa_handler = raise_again,
                                    .sa_flags = SA_NODEFER },
               NULL);
#define RUN(name, call)                                                       \
  if (argc > 1 && strcmp (argv[1], name) == 0)                                \
  call
#define CASE(name) RUN (#name, name ())
  RUN ("garbage_lock", garbage_lock (number));
  RUN ("mutex_recursion", recursion (0));
  RUN ("lock_recursion", recursion (1));
  CASE (inversion);
  CASE (timed_cycle);
  CASE (lost_post);
  CASE (server);
  CASE (idle_pool);
  CASE (semaphore_self);
  CASE (semaphore_barrier);
  CASE (semaphore_ended);
  CASE (semaphore_handler);
  RUN ("killed_worker", lose_worker (1));
  RUN ("exited_worker", lose_worker (0));
  CASE (workshare_in_master);
  CASE (short_team);
  RUN ("limited_team", multiply (2));
  CASE (imbalance);
  CASE (fork_after_region);
  CASE (two_runtimes);
  CASE (short_regions);
  RUN ("longjmp_worker", longjmp_worker (NULL));
  RUN ("longjmp_to_pthread", pthread_join (spawn (longjmp_worker), NULL));
  CASE (coroutine);
  RUN ("recursion_in", crash (number, descend));
  RUN ("large_frame_in", crash (number, large_frame));
  RUN ("leap_over_guard", crash (1, leap_over_guard));
  RUN ("wild_store", crash (2, wild_store));
  RUN ("crowd", crowd (number));
  return EXIT_FAILURE;
}

/* Waits in the C library, with no OpenMP.  The first argument names a scene,
   and the second is an option for that.  */

#include <link.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__ ((noipa))
#define ROUTINE(name)                                                         \
  KEEP static void *name (void *data __attribute__ ((unused)))

pthread_mutex_t first, second, guard;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
pthread_once_t setup = PTHREAD_ONCE_INIT;
pthread_barrier_t both_locked, meeting;
pthread_spinlock_t spinner;
sem_t items;
int word;

static const char *option;

static pthread_t
start (void *(*routine) (void *), void *data)
{
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 256 << 10);
  pthread_t thread;
  if (pthread_create (&thread, &attributes, routine, data))
    abort ();
  return thread;
}

static void
join (pthread_t thread)
{
  pthread_join (thread, NULL);
}

/* Stay able to act, so that only a cycle can prove a deadlock.  */
KEEP static void
doze (void)
{
  for (;;)
    sleep (1000);
}

static struct timespec
next_year (void)
{
  return (struct timespec){ time (NULL) + 365L * 24 * 3600, 0 };
}

static void
init_mutex (pthread_mutex_t *mutex, const char *type)
{
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init (&attributes);
  if (strstr (type, "recursive"))
    pthread_mutexattr_settype (&attributes, PTHREAD_MUTEX_RECURSIVE);
  if (strstr (type, "errorcheck"))
    pthread_mutexattr_settype (&attributes, PTHREAD_MUTEX_ERRORCHECK);
  if (strstr (type, "adaptive"))
    pthread_mutexattr_settype (&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
  if (strstr (type, "robust"))
    pthread_mutexattr_setrobust (&attributes, PTHREAD_MUTEX_ROBUST);
  if (strstr (type, "inherit"))
    pthread_mutexattr_setprotocol (&attributes, PTHREAD_PRIO_INHERIT);
  if (strstr (type, "shared"))
    pthread_mutexattr_setpshared (&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutex_init (mutex, &attributes);
}

ROUTINE (lock_first)
{
  pthread_mutex_lock (&first);
  return NULL;
}

ROUTINE (forwards)
{
  pthread_mutex_lock (&first);
  pthread_barrier_wait (&both_locked);
  pthread_mutex_lock (&second);
  return NULL;
}

ROUTINE (backwards)
{
  pthread_mutex_lock (&second);
  pthread_barrier_wait (&both_locked);
  struct timespec deadline = next_year ();
  if (strstr (option, "timed"))
    pthread_mutex_timedlock (&first, &deadline);
  else
    pthread_mutex_lock (&first);
  return NULL;
}

static void
scene_cycle (void)
{
  init_mutex (&first, option);
  init_mutex (&second, option);
  start (forwards, NULL);
  start (backwards, NULL);
  doze ();
}

static void
scene_self (void)
{
  lock_first (NULL);
  lock_first (NULL);
}

static void
scene_ended (void)
{
  init_mutex (&first, option);
  join (start (lock_first, NULL));
  lock_first (NULL);
}

/* The option is what each word of the mutex holds, but for its kind.  */
static void
scene_garbage (void)
{
  unsigned words[sizeof first / sizeof (unsigned)];
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    words[i] = *option ? strtoul (option, NULL, 0) : (unsigned)getpid ();
  memcpy (&first, words, sizeof first);
  first.__data.__kind = 0;
  first.__data.__count = 7;
  lock_first (NULL);
}

static void
scene_crowd (void)
{
  lock_first (NULL);
  for (long count = strtol (option, NULL, 10); count > 0; count--)
    start (lock_first, NULL);
  lock_first (NULL);
}

/* The child inherits a mutex that another thread of the parent holds.  */
static void
scene_fork (void)
{
  pthread_mutex_t *mutex = &first;
  if (*option)
    mutex = mmap (NULL, sizeof *mutex, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  init_mutex (mutex, option);
  pthread_mutex_lock (mutex);
  pid_t child = fork ();
  if (child)
    waitpid (child, NULL, 0);
  else
    pthread_mutex_lock (mutex);
}

ROUTINE (read_table)
{
  pthread_rwlock_rdlock (&table);
  return NULL;
}

ROUTINE (write_table)
{
  pthread_rwlock_wrlock (&table);
  return NULL;
}

static void
scene_rwlock (void)
{
  write_table (NULL);
  start (write_table, NULL);
  join (start (read_table, NULL));
}

static void
scene_upgrade (void)
{
  read_table (NULL);
  write_table (NULL);
}

ROUTINE (print)
{
  fprintf (data, "%d\n", word);
  return NULL;
}

ROUTINE (lock_stream)
{
  flockfile (data);
  return NULL;
}

static void
scene_stream (void)
{
  FILE *file = *option ? fdopen (dup2 (STDOUT_FILENO, 40), "w") : stdout;
  flockfile (file);
  join (start (print, file));
}

static void
scene_stream_ended (void)
{
  join (start (lock_stream, stderr));
  print (stderr);
}

static int visit (struct dl_phdr_info *, size_t, void *);

ROUTINE (list_libraries)
{
  dl_iterate_phdr (visit, NULL);
  return NULL;
}

static int
visit (struct dl_phdr_info *library, size_t size, void *data)
{
  (void)library, (void)size, (void)data;
  join (start (list_libraries, NULL));
  return 0;
}

static void
scene_loader (void)
{
  list_libraries (NULL);
}

static void initialize (void);

ROUTINE (use_setup)
{
  pthread_once (&setup, initialize);
  return NULL;
}

static void
initialize (void)
{
  join (start (use_setup, NULL));
}

static void
scene_once (void)
{
  use_setup (NULL);
}

static void
allocate_in_handler (int signal)
{
  void *volatile block = malloc (100000 + signal);
  free (block);
}

ROUTINE (nothing) { return NULL; }

/* glibc notices the damage, and aborts, while it holds the lock.  */
static void
scene_malloc (void)
{
  join (start (nothing, NULL));
  signal (SIGABRT, allocate_in_handler);
  close (STDERR_FILENO);
  setenv ("LIBC_FATAL_STDERR_", "1", 1);
  void *volatile blocks[3];
  for (int i = 0; i < 3; i++)
    blocks[i] = malloc (4000);
  for (int i = 0; i < 2; i++)
    free (blocks[1]);
  doze ();
}

static void
tell_time (int signal)
{
  time_t now = signal;
  localtime (&now);
  __asm__("");
}

/* Sooner or later, the handler interrupts the same routine.  */
static void
scene_localtime (void)
{
  join (start (nothing, NULL));
  signal (SIGPROF, tell_time);
  setitimer (ITIMER_PROF, &(struct itimerval){ { 0, 100 }, { 0, 100 } }, NULL);
  for (;;)
    tell_time (0);
}

ROUTINE (consume)
{
  struct timespec deadline = next_year ();
  pthread_mutex_lock (&guard);
  for (;;)
    if (*option)
      pthread_cond_timedwait (&filled, &guard, &deadline);
    else
      pthread_cond_wait (&filled, &guard);
  return NULL;
}

ROUTINE (take_item)
{
  while (sem_wait (data))
    ;
  return NULL;
}

ROUTINE (meet)
{
  pthread_barrier_wait (&meeting);
  return NULL;
}

ROUTINE (wait_on_word)
{
  for (;;)
    syscall (SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
  return NULL;
}

/* With any option, one of the waits has a timeout.  */
static void
scene_asleep (void)
{
  sem_init (&items, 0, 0);
  start (take_item, &items);
  start (meet, NULL);
  start (wait_on_word, NULL);
  consume (NULL);
}

/* The option says where it lies.  */
static void
scene_shared_semaphore (void)
{
  sem_t local, *semaphore = &items;
  if (strcmp (option, "stack") == 0)
    semaphore = &local;
  else if (strcmp (option, "heap") == 0)
    semaphore = malloc (sizeof *semaphore);
  else if (strcmp (option, "mapping") == 0)
    semaphore = mmap (NULL, sizeof *semaphore, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sem_init (semaphore, 1, 0);
  join (start (take_item, semaphore));
}

ROUTINE (spin)
{
  pthread_spin_lock (&spinner);
  return NULL;
}

static void
scene_spin (void)
{
  pthread_spin_init (&spinner, 0);
  spin (NULL);
  join (start (spin, NULL));
}

static int ends[2];

ROUTINE (read_pipe)
{
  char byte;
  return read (dup2 (ends[0], 41), &byte, 1) ? NULL : data;
}

ROUTINE (poll_pipe)
{
  for (;;)
    poll (&(struct pollfd){ .fd = ends[0], .events = POLLIN }, 1, -1);
  return NULL;
}

ROUTINE (await_signal)
{
  sigset_t none;
  sigemptyset (&none);
  for (;;)
    sigsuspend (&none);
  return NULL;
}

ROUTINE (lock_file)
{
  flock (fileno (fopen (data, "r")), LOCK_EX);
  return NULL;
}

/* The option is a file to lock.  */
static void
scene_calls (void)
{
  if (pipe (ends))
    abort ();
  start (read_pipe, NULL);
  start (poll_pipe, NULL);
  start (await_signal, NULL);
  lock_file ((void *)option);
  start (lock_file, (void *)option);
  doze ();
}

ROUTINE (play)
{
  (*(void (**) (void))data) ();
  return NULL;
}

/* The main thread sleeps, so that a signal to it disturbs no wait.  */
static void
scene_all (void)
{
  static void (*scenes[]) (void)
      = { scene_cycle,  scene_rwlock, scene_stream,
          scene_loader, scene_once,   scene_asleep };
  for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
    start (play, &scenes[i]);
  doze ();
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*play) (void);
  } scenes[] = {
#define SCENE(name) { #name, scene_##name }
    SCENE (cycle),        SCENE (self),    SCENE (ended),
    SCENE (garbage),      SCENE (crowd),   SCENE (fork),
    SCENE (rwlock),       SCENE (upgrade), SCENE (stream),
    SCENE (stream_ended), SCENE (loader),  SCENE (once),
    SCENE (malloc),       SCENE (asleep),  SCENE (shared_semaphore),
    SCENE (spin),         SCENE (calls),   SCENE (localtime),
    SCENE (all),
  };
  option = argc > 2 ? argv[2] : "";
  pthread_barrier_init (&both_locked, NULL, 2);
  pthread_barrier_init (&meeting, NULL, 2);
  printf ("%d\n", getpid ());
  fflush (stdout);
  for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++)
    if (strcmp (argv[1], scenes[i].name) == 0)
      scenes[i].play ();
  return 1;
}

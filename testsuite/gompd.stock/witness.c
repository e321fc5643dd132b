/* Makes any program that hangs a target for gompd.ompd/client.c, on any
   runtime. Link it in with --wrap=GOMP_parallel.

   Once all threads sleep, each is sent a signal, and says in the handler what
   the runtime's own routines tell it.  libgompd must then say the same.  */

#include <dlfcn.h>
#include <glob.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "check.h"
#include "witness.h"

/* It lasts for good, as an idle worker still refers to it.  */
struct region
{
  void (*body) (void *);
  void *data;
  struct region *outer;
  pid_t primary;
  bool has_ended;
};

static __thread struct region *current;
static sem_t answered;

void __real_GOMP_parallel (void (*) (void *), void *, unsigned, unsigned);

/* Give each thread ICVs of its own.  */
static void
run_body (void *data)
{
  current = data;
  omp_set_num_threads (10 * omp_get_level () + omp_get_thread_num ());
  omp_set_schedule (omp_sched_guided, 2 + omp_get_thread_num ());
  current->body (current->data);
}

void
__wrap_GOMP_parallel (void (*body) (void *), void *data, unsigned size,
                      unsigned flags)
{
  struct region *region = malloc (sizeof *region);
  *region = (struct region){ body, data, current, gettid (), false };
  __real_GOMP_parallel (run_body, region, size, flags);
  region->has_ended = true;
  current = region->outer;
}

void
expect (const char *format, ...)
{
  char text[200];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (text, sizeof text, format, arguments);
  va_end (arguments);
  dprintf (STDOUT_FILENO, "expect %s\n", text);
}

/* The kernel has put the thread back before the call that it will repeat.  */
static void
print_position (pid_t lwp, const ucontext_t *context)
{
#ifdef __x86_64__
  static const int dwarf_order[]
      = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
          REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
          REG_R12, REG_R13, REG_R14, REG_R15 };
  const greg_t *registers = context->uc_mcontext.gregs;
  bool sleeps = registers[REG_RAX] == SYS_futex;
  dprintf (STDOUT_FILENO, "position %d %#llx %#llx %#llx", lwp,
           registers[REG_RIP], sleeps ? registers[REG_RDI] : 0,
           registers[REG_RDX]);
  for (size_t i = 0; i < 16; i++)
    dprintf (STDOUT_FILENO, " %#llx", registers[dwarf_order[i]]);
  dprintf (STDOUT_FILENO, "\n");
#else
  (void)lwp, (void)context;
#endif
}

static void
testify (pid_t lwp)
{
  static const char *const schedules[]
      = { NULL, "static", "dynamic", "guided", "auto" };
  omp_sched_t schedule;
  int chunk, level = omp_get_level ();
  omp_get_schedule (&schedule, &chunk);
  expect ("%d pthread = %llu", lwp, (unsigned long long)pthread_self ());
  expect ("%d thread-num-var = %d", lwp, omp_get_thread_num ());
  expect ("%d nthreads-var = %d", lwp, omp_get_max_threads ());
  expect ("%d run-sched-var = %s,%d", lwp, schedules[schedule], chunk);
  expect ("%d dyn-var = %d", lwp, omp_get_dynamic ());
  expect ("%d final-task-var = %d", lwp, omp_in_final ());
  expect ("%d max-active-levels-var = %d", lwp, omp_get_max_active_levels ());
  if (dlsym (RTLD_DEFAULT, "GOMP_cancel"))
    expect ("%d thread-limit-var = %d", lwp, omp_get_thread_limit ());
  expect ("%d region 0 active-levels-var = %d", lwp, omp_get_active_level ());
  expect ("%d region %d = none", lwp, level + 1);

  /* This thread's ancestor in each region has started the one inside it.  */
  const struct region *region = current;
  for (int depth = 0, ancestor = lwp; depth <= level; depth++)
    {
      expect ("%d region %d levels-var = %d", lwp, depth, level - depth);
      expect ("%d region %d team-size-var = %d", lwp, depth,
              omp_get_team_size (level - depth));
      expect ("%d region %d member %d lwp = %d", lwp, depth,
              omp_get_ancestor_thread_num (level - depth), ancestor);
      ancestor = region ? region->primary : 0;
      region = region ? region->outer : NULL;
    }
}

static void
answer (int signal, siginfo_t *info, void *context)
{
  (void)signal, (void)info;
  pid_t lwp = gettid ();
  dprintf (STDOUT_FILENO, "lwp %d\n", lwp);
  print_position (lwp, context);
  if (current && current->has_ended)
    {
      expect ("%d state = ompt_state_idle", lwp);
      expect ("%d region 0 = none", lwp);
    }
  else if (current || lwp == getpid ())
    testify (lwp);
  sem_post (&answered);
}

/* Return whether all other threads sleep.  Unless that fails, put in LWPS
   those that take signals, which a zombie and an emulator's own do not.  */
static bool
list_sleepers (pid_t *lwps, size_t *count)
{
  glob_t files;
  bool asleep = true;
  *count = 0;
  glob ("/proc/self/task/*/status", 0, NULL, &files);
  for (size_t i = 0; i < files.gl_pathc; i++)
    {
      char text[4096] = "";
      pid_t lwp = (pid_t)strtol (files.gl_pathv[i] + 16, NULL, 10);
      FILE *file = fopen (files.gl_pathv[i], "r");
      if (file)
        {
          text[fread (text, 1, sizeof text - 1, file)] = '\0';
          fclose (file);
        }
      if (lwp == gettid () || strstr (text, "State:\tZ"))
        continue;
      asleep &= strstr (text, "State:\tS") != NULL;
      if (strstr (text, "SigBlk:\t0000000000000000"))
        lwps[(*count)++] = lwp;
    }
  globfree (&files);
  return asleep;
}

static void
print_symbols (void)
{
  static const char *const names[] = { "GOMP_barrier",
                                       "__nptl_rtld_global",
                                       "_thread_db_rtld_global__dl_stack_user",
                                       "_thread_db_rtld_global__dl_stack_used",
                                       "_thread_db_pthread_list",
                                       "_thread_db_pthread_tid",
                                       "_thread_db_sizeof_pthread" };
  dprintf (STDOUT_FILENO, "descriptor %#zx 1\n",
           (size_t)dlsym (RTLD_DEFAULT, "GOMP_library_description"));
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    dprintf (STDOUT_FILENO, "symbol %#zx %s\n",
             (size_t)dlsym (RTLD_DEFAULT, names[i]), names[i]);
}

static void *
question_threads (void *unused)
{
  pid_t lwps[64];
  size_t count;
  /* One look is not atomic: a thread may wake another and fall asleep.  */
  for (int calm = 0; calm < 10; sched_yield ())
    calm = list_sleepers (lwps, &count) ? calm + 1 : 0;
  /* The main thread may have ended, and taken its /proc/PID/mem with it.  */
  dprintf (STDOUT_FILENO, "pid %d\n", gettid ());
  print_symbols ();
  for (size_t i = 0; i < count; i++)
    {
      CHECK (tgkill (getpid (), lwps[i], SIGUSR1) == 0);
      while (sem_wait (&answered) != 0)
        continue;
    }
  expect ("process cancel-var = %d", getenv ("OMP_CANCELLATION") != NULL);
  dprintf (STDOUT_FILENO, "check %zu threads\n", count);
  _exit (getchar () == EOF);
  return unused;
}

static __attribute__ ((constructor)) void
start_witness (void)
{
  pthread_t thread;
  struct sigaction action
      = { .sa_sigaction = answer, .sa_flags = SA_SIGINFO | SA_RESTART };
  sigaction (SIGUSR1, &action, NULL);
  sem_init (&answered, 0, 0);
  pthread_create (&thread, NULL, question_threads, NULL);
}

/* Once warm, and while nobody sleeps, constructs make no allocation and no
   system call.  Ends at the first, and says what it was.

   Usage: steady-state THREADS-WHILE-WARMING THREADS  */

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>

#include "still-clock.h"
#include "support.h"

enum
{
  /* Enough for each loop to use each of the workshares in a team's ring.  */
  ROUNDS = 40,
  ITERATIONS = 256,
  TASKS = 24
};

static int warm, work;

static void
object_to (const char *what, long number)
{
  char line[64];
  int length = snprintf (line, sizeof line, "%s %ld\n", what, number);
  _exit (write (STDOUT_FILENO, line, length) == length ? 1 : 2);
}

/* A team that outnumbers the CPUs yields at every wait.  */
int
sched_getaffinity (pid_t pid __attribute__ ((unused)), size_t size,
                   cpu_set_t *cpus)
{
  CPU_ZERO_S (size, cpus);
  for (int cpu = 0; cpu < 16; cpu++)
    CPU_SET_S (cpu, size, cpus);
  return 0;
}

static size_t
permitted (size_t size)
{
  if (peek (&warm))
    object_to ("allocation of", size);
  return size;
}

void *__libc_malloc (size_t), *__libc_calloc (size_t, size_t);
void *__libc_realloc (void *, size_t), *__libc_memalign (size_t, size_t);

void *
malloc (size_t size)
{
  return __libc_malloc (permitted (size));
}

void *
calloc (size_t count, size_t size)
{
  return __libc_calloc (count, permitted (size));
}

void *
realloc (void *memory, size_t size)
{
  return __libc_realloc (memory, permitted (size));
}

void *
aligned_alloc (size_t alignment, size_t size)
{
  return __libc_memalign (alignment, permitted (size));
}

int
posix_memalign (void **memory, size_t alignment, size_t size)
{
  return (*memory = aligned_alloc (alignment, size)) ? 0 : ENOMEM;
}

static void
on_system_call (int signal __attribute__ ((unused)), siginfo_t *info,
                void *context __attribute__ ((unused)))
{
  object_to ("system call", info->si_syscall);
}

/* In all threads, and but for those that the test itself needs.  */
static void
forbid_system_calls (void)
{
  struct sock_filter steps[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ, SYS_write, 4, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ, SYS_exit_group, 3, 0),
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, args)),
    BPF_JUMP (BPF_JMP | BPF_JEQ, (uint32_t)OWN_CALL, 1, 0),
    BPF_STMT (BPF_RET, SECCOMP_RET_TRAP),
    BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { COUNT_OF (steps), steps };
  struct sigaction action
      = { .sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO };
  CHECK (sigaction (SIGSYS, &action, NULL) == 0);
  CHECK (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK (syscall (SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                  SECCOMP_FILTER_FLAG_TSYNC, &filter)
         == 0);
}

static void
share_loops (void)
{
#pragma omp for schedule(dynamic) nowait
  for (int i = 0; i < ITERATIONS; i++)
    bump (&work);
#pragma omp for schedule(guided)
  for (int i = 0; i < ITERATIONS; i++)
#pragma omp critical
    bump (&work);
#pragma omp for schedule(dynamic) ordered
  for (int i = 0; i < 4; i++)
#pragma omp ordered
    bump (&work);
#pragma omp for schedule(static) ordered(1)
  for (int i = 0; i < 4; i++)
    {
#pragma omp ordered depend(sink : i - 1)
      bump (&work);
#pragma omp ordered depend(source)
    }
#pragma omp sections nowait
  {
    bump (&work);
  }
#pragma omp single
  bump (&work);
}

static void
run_tasks (void)
{
  char large[200] = { 0 };
#pragma omp taskgroup
  for (int i = 0; i < TASKS; i++)
#pragma omp task firstprivate(large) if (i % 4)
    bump (&work + large[i]);
  for (int i = 0; i < TASKS; i++)
#pragma omp task depend(inout : large[i % 4]) priority(i % 2)
    bump (&work);
#pragma omp taskwait
#pragma omp taskloop num_tasks(TASKS)
  for (int i = 0; i < TASKS; i++)
    bump (&work);
}

static void
run_rounds (int size)
{
  work = 0;
  for (int round = 0; round < ROUNDS; round++)
#pragma omp parallel num_threads(size)
    {
      share_loops ();
      run_tasks ();
#pragma omp barrier
      CHECK (headcount (1) == 1);
    }
  CHECK (work == ROUNDS * (2 * ITERATIONS + 10 + size * 3 * TASKS));
}

int
main (int argc, char **argv)
{
  CHECK (argc == 3);
  run_rounds (atoi (argv[1]));
  forbid_system_calls ();
  bump (&warm);
  run_rounds (atoi (argv[2]));
  _exit (0);
}

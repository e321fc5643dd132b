/* Starting the program, and standing in for it towards our parent.

   The program stays in our process group, so that it has the terminal.  A
   signal to the group, as from Ctrl-C, then reaches it directly, and so does
   one that a scheduler sends to every process of a job.  A signal to us alone
   has to be passed on.  Nothing in a signal tells these apart, so we keep a
   second child, the witness, and ask whether that has got it too.  */

#include "cli/watch/child.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "process/proc.h"

/* How long a scheduler may take from one process to the next.  */
#define WITNESS_PATIENCE_NANOSECONDS 20000000
/* The witness answers by then, unless it has been stopped.  */
#define ANSWER_MILLISECONDS 2000

/* The program may close a pipe to tell the other end that it is done.  */
static void
close_files_but (int first, int second, int third)
{
  struct arena arena = { 0 };
  struct pids files = list_numbered_entries (&arena, "/proc/self/fd");
  for (size_t i = 0; i < files.count; i++)
    if (files.items[i] != first && files.items[i] != second
        && files.items[i] != third)
      close (files.items[i]);
  arena_clear (&arena);
}

/* Answer each signal number that comes in on FD: with the same if that signal
   is pending, and otherwise with -1.  */
static _Noreturn void
bear_witness (int fd)
{
  prctl (PR_SET_NAME, "signal-witness");
  close_files_but (fd, fd, fd);
  for (int signal; read (fd, &signal, sizeof signal) > 0;)
    {
      sigset_t set;
      sigemptyset (&set);
      sigaddset (&set, signal);
      signal = sigtimedwait (
          &set, NULL, &(struct timespec){ 0, WITNESS_PATIENCE_NANOSECONDS });
      send (fd, &signal, sizeof signal, MSG_NOSIGNAL);
    }
  _exit (EXIT_SUCCESS);
}

/* Fork, and give each side its end of a connection in *FD.  */
static pid_t
fork_connected (int *fd)
{
  int ends[2];
  if (socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return -1;
  pid_t pid = fork ();
  close (ends[pid != 0]);
  /* Our messages must not go there if we were given no standard error.  */
  *fd = fcntl (ends[pid == 0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close (ends[pid == 0]);
  return pid;
}

bool
prepare_child (struct child *child, char **words)
{
  sigset_t all, given_mask;
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, &given_mask);
  /* While SIGCHLD is ignored, the kernel discards exit statuses.  */
  sighandler_t given_action = signal (SIGCHLD, SIG_DFL);
  /* Orphans must stay our descendants, or Yama would deny them to us.  */
  prctl (PR_SET_CHILD_SUBREAPER, 1);

  child->pid = fork_connected (&child->start_fd);
  if (child->pid == 0)
    {
      char go;
      if (read (child->start_fd, &go, sizeof go) <= 0)
        _exit (EXIT_FAILURE);
      signal (SIGCHLD, given_action);
      sigprocmask (SIG_SETMASK, &given_mask, NULL);
      _exit (execute (words));
    }
  child->witness = child->pid < 0 ? -1 : fork_connected (&child->witness_fd);
  if (child->witness == 0)
    bear_witness (child->witness_fd);
  return child->witness > 0;
}

void
dismiss_witness (const struct child *child)
{
  /* If we have reaped it already, its id may be another's.  */
  if (child->witness > 0 && waitpid (child->witness, NULL, WNOHANG) == 0)
    {
      kill (child->witness, SIGKILL);
      waitpid (child->witness, NULL, 0);
    }
}

void
let_child_start (struct child *child, int kept)
{
  send (child->start_fd, "", 1, MSG_NOSIGNAL);
  close_files_but (STDERR_FILENO, child->witness_fd, kept);
  /* Keep the standard numbers from being reused.  */
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      open ("/dev/null", O_RDWR);
}

static bool
witness_has (const struct child *child, int signal)
{
  int fd = child->witness_fd, answer;
  /* Drop any answer that came too late.  */
  while (recv (fd, &answer, sizeof answer, MSG_DONTWAIT) > 0)
    continue;
  return send (fd, &signal, sizeof signal, MSG_NOSIGNAL) > 0
         && poll (&(struct pollfd){ .fd = fd, .events = POLLIN }, 1,
                  ANSWER_MILLISECONDS)
                > 0
         && read (fd, &answer, sizeof answer) > 0 && answer == signal;
}

void
pass_signal_on (const struct child *child, const siginfo_t *info)
{
  /* Our own writes can raise SIGPIPE.  */
  pid_t sender = info->si_code <= 0 ? info->si_pid : 0;
  if (sender == getpid ()
      || (witness_has (child, info->si_signo)
          && (getpgid (child->pid) == getpgrp ()
              || info->si_code == SI_KERNEL)))
    return;
  /* What the program sends to its parent is meant for ours.  */
  pid_t receiver = sender == child->pid ? getppid () : child->pid;
  if (receiver > 0 && info->si_code == SI_QUEUE)
    sigqueue (receiver, info->si_signo, info->si_value);
  else if (receiver > 0)
    kill (receiver, info->si_signo);
}

void
obey_signal (int number)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, number);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  signal (number, SIG_DFL);
  raise (number);
  sigprocmask (SIG_UNBLOCK, &set, NULL);
  sigprocmask (SIG_BLOCK, &set, NULL);
}

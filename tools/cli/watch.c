/* gompd watch: the command line, and the start.  */

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/watch/watcher.h"
#include "process/clock.h"
#include "process/live.h"

#define TRACE_OPTION 256

struct request
{
  struct arena arena;
  struct watcher watcher;
  const char *report;
  char **words;
  pid_t pid;
};

static enum trace_mode
parse_trace_mode (struct argp_state *state, const char *text)
{
  static const char *const names[] = {
    [TRACE_AUTO] = "auto", [TRACE_ALWAYS] = "always", [TRACE_NEVER] = "never"
  };
  for (size_t i = 0; i < LENGTH (names); i++)
    if (strcasecmp (text, names[i]) == 0)
      return i;
  argp_error (state, "--trace takes auto, always or never");
  return TRACE_AUTO;
}

static pid_t
parse_pid (struct argp_state *state, struct arena *arena, const char *text)
{
  char *end;
  long pid = strtol (text, &end, 10);
  if (end[strspn (end, " \t\r\n")] || pid <= 0 || pid > INT_MAX)
    argp_error (state, "'%s' is not a process id", escape (arena, text));
  return pid;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct request *request = state->input;
  struct watcher *watcher = &request->watcher;
  switch (key)
    {
    case 't':
      if (!parse_time (arg, &watcher->timeout))
        argp_error (state, "'%s' is not a time, such as 90, 2s or 10m",
                    escape (&request->arena, arg));
      return 0;
    case 'r':
      request->report = arg;
      return 0;
    case FORMAT_JSON:
      watcher->format = FORMAT_JSON;
      return 0;
    case 'k':
      watcher->keep = true;
      return 0;
    case 'p':
      if (request->pid)
        argp_error (state, "only one process at a time");
      request->pid = parse_pid (state, &request->arena, arg);
      return 0;
    case TRACE_OPTION:
      watcher->tracing.mode = parse_trace_mode (state, arg);
      return 0;
    case ARGP_KEY_ARGS:
      request->words = state->argv + state->next;
      return 0;
    case ARGP_KEY_END:
      if (!request->words == !request->pid)
        argp_error (state, "give either a program or a process id");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
    }
}

static bool
start_program (struct request *request)
{
  struct watcher *watcher = &request->watcher;
  struct child *child = &watcher->child;
  /* A shell leaves us the children that it has made for redirections.  */
  siginfo_t info;
  struct pids helpers = { 0 };
  if (waitid (P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0)
    helpers = list_descendants (&request->arena, getpid (), true);
  for (size_t i = 0; i < helpers.count; i++)
    leave_out (&watcher->tree, helpers.items[i]);
  if (!prepare_child (child, request->words))
    {
      error (0, errno, "cannot start a process");
      return false;
    }
  if (!open_destination (&watcher->destination, request->report, child->pid))
    return false;

  watcher->tree.top = getpid ();
  leave_out (&watcher->tree, child->witness);
  watcher->tracing.root = child->pid;
  watcher->tracing.root_is_child = true;
  int refusal = trace_child (&watcher->tracing);
  if (refusal)
    error (0, refusal, "cannot trace the program, so reports may be missing");
  let_child_start (child, watcher->destination.fd);
  return true;
}

static bool
attach_to_process (struct request *request)
{
  struct watcher *watcher = &request->watcher;
  struct process process;
  init_process (&process, "", NULL);
  bool allowed = open_live_process (&process, request->pid);
  pid_t pid = process.pid;
  if (!allowed)
    error (0, 0, "process %d: %s", request->pid, process.error);
  close_process (&process);
  if (!allowed
      || !open_destination (&watcher->destination, request->report, pid))
    return false;

  sigset_t all;
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, NULL);
  signal (SIGCHLD, SIG_DFL);
  watcher->tree.top = watcher->tracing.root = pid;
  int refusal = trace_process (&watcher->tracing, pid);
  if (refusal && !has_ended (pid))
    {
      error (0, refusal, "cannot trace process %d; is a debugger attached",
             pid);
      return false;
    }
  return true;
}

int
watch_command (int argc, char **argv)
{
  static const struct argp_option options[] = {
    { "timeout", 't', "TIME", 0,
      "Report and give up after TIME, such as 90, 2s or 10m", 0 },
    { "report", 'r', "FILE", 0,
      "Report to FILE instead of standard error; %h and %p stand for the host "
      "and the process id",
      0 },
    { "json", FORMAT_JSON, NULL, 0, "Report as a dump, for 'gompd merge'", 0 },
    { "keep", 'k', NULL, 0, "Leave a hung program alive, for a debugger", 0 },
    { "pid", 'p', "PID", 0, "Watch a process that is running already", 0 },
    { "trace", TRACE_OPTION, "WHEN", 0,
      "Trace threads to catch crashes: auto (while that costs no time), "
      "always or never",
      0 },
    { 0 }
  };
  static const struct argp argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "PROG [ARG...]\n-p PID",
    .doc
    = "Run PROG as it is, and report if it or a descendant deadlocks or "
      "crashes, if its time runs out, or on SIGTERM."
      "\vThe exit status is the program's, or 128 plus the signal after a "
      "crash.  It is 3 after a deadlock and 124 after the timeout; all "
      "processes are then ended.  It is 125 if gompd fails, 126 if PROG "
      "cannot be run, and 127 if it is not found."
  };
  static struct request request;
  argp_err_exit_status = EXIT_WATCH_FAILED;
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, NULL, &request);
  if (!(request.pid ? attach_to_process (&request) : start_program (&request)))
    return EXIT_WATCH_FAILED;
  /* The program must not inherit this.  */
  allow_many_files ();
  ensure_member (&request.watcher.tree, request.watcher.tracing.root);
  return watch (&request.watcher);
}

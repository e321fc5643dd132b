/* gompd stack: from processes or a core to a report.  */

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <limits.h>
#include <malloc.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "process/clock.h"
#include "process/core/core.h"
#include "process/live.h"
#include "process/proc.h"
#include "report/output.h"
#include "report/report.h"

#define HEAP_STEP (4 << 20)

enum
{
  OPTION_SAMPLE = 0x100,
  OPTION_TREE
};

/* A live process to report on.  */
struct subject
{
  pid_t pid;
  bool named; /* By the user, who should hear if it has ended.  */
  struct process process;
  struct progress *progress; /* While it is being sampled.  */
};

struct request
{
  struct arena arena;
  const char *core, *program, *sysroot;
  double sample_seconds;
  bool tree;
  struct list subjects;
  struct map subjects_by_pid;
  struct output output;
};

static void
add_subject (struct request *request, pid_t pid, bool named)
{
  if (map_get (&request->subjects_by_pid, pid))
    return;
  struct subject *subject = NEW (&request->arena, struct subject);
  *subject = (struct subject){ .pid = pid, .named = named };
  map_put (&request->arena, &request->subjects_by_pid, pid, subject);
  PUSH (&request->arena, request->subjects, subject);
}

/* Lists as from pgrep -d, and a quoted "$(pgrep ...)" are welcome.  */
static void
parse_pids (struct argp_state *state, char *text)
{
  static const char separators[] = ", \t\r\n";
  struct request *request = state->input;
  for (char *word, *end; (word = strsep (&text, separators));)
    {
      long pid = strtol (word, &end, 10);
      if (!*word)
        continue;
      if (*end || pid <= 0 || pid > INT_MAX)
        argp_error (state,
                    "'%s' is not a process id; for a core file, use --core",
                    escape (&request->arena, word));
      add_subject (request, pid, true);
    }
}

static void
require_file (struct argp_state *state, const char *path, mode_t type)
{
  struct stat status;
  if (stat (path, &status) != 0)
    argp_failure (state, EXIT_FAILURE, errno, "%s", path);
  else if ((status.st_mode & S_IFMT) != type)
    argp_failure (state, EXIT_FAILURE, 0, "%s: not a %s", path,
                  type == S_IFDIR ? "directory" : "regular file");
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  struct request *request = state->input;
  switch (key)
    {
    case FORMAT_JSON:
    case FORMAT_DOT:
      if (request->output.format && (int)request->output.format != key)
        argp_error (state, "--json and --dot exclude each other");
      request->output.format = key;
      return 0;
    case 'c':
      if (request->core)
        argp_error (state, "only one core at a time; see 'gompd merge'");
      request->core = arg;
      return 0;
    case 's':
      require_file (state, request->sysroot = arg, S_IFDIR);
      return 0;
    case OPTION_SAMPLE:
      if (!parse_time (arg, &request->sample_seconds)
          || request->sample_seconds <= 0)
        argp_error (state, "'%s' is not a time such as 2s or 1m",
                    escape (&request->arena, arg));
      return 0;
    case OPTION_TREE:
      request->tree = true;
      return 0;
    case ARGP_KEY_ARG:
      if (!request->core)
        parse_pids (state, arg);
      else if (request->program)
        argp_error (state, "a core has only one program");
      else
        require_file (state, request->program = arg, S_IFREG);
      return 0;
    case ARGP_KEY_END:
      if (!request->core == !request->subjects.count)
        argp_error (state, "give either process ids or a core");
      if (request->core && (request->tree || request->sample_seconds > 0))
        argp_error (state, "--tree and --sample need live processes");
      if (request->output.format == FORMAT_DOT && request->sample_seconds > 0)
        argp_error (state, "--dot and --sample exclude each other");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
    }
}

/* Print the warnings from number FIRST on.  */
static void
warn (struct request *request, const struct process *process, const char *name,
      size_t first)
{
  /* A job's report has them, folded, and so has its dump.  */
  if (request->output.several
      || (request->output.format == FORMAT_JSON
          && request->subjects.count > 1))
    return;
  for (size_t i = first; i < process->warnings.count; i++)
    error (0, 0, "%s: %s", name, (const char *)process->warnings.items[i]);
}

static void
report (struct request *request, struct process *process, const char *name,
        struct progress *progress)
{
  size_t early = process->warnings.count;
  warn (request, process, name, 0);
  output_sampled (&request->output, process, progress);
  /* Debug files are opened only now.  */
  warn (request, process, name, early);
}

static void
examine_core (struct request *request)
{
  const char *name = escape (&request->arena, request->core);
  struct process process;
  init_process (&process, request->sysroot, request->program);
  if (load_core (&process, request->core))
    report (request, &process, name, NULL);
  else
    error (0, 0, "%s: %s", name, process.error);
  close_process (&process);
}

static void
add_descendants (struct request *request, pid_t pid)
{
  struct lwp_status status;
  if (!read_lwp_status (pid, &status))
    return;
  if (access ("/proc/thread-self/children", F_OK) != 0)
    error (EXIT_FAILURE, 0, "--tree needs a kernel with CONFIG_PROC_CHILDREN");
  struct pids found = list_descendants (&request->arena, status.process, true);
  for (size_t i = 0; i < found.count; i++)
    add_subject (request, found.items[i], false);
}

/* If PROCESS waits for a child, the cause is to be found there.  */
static void
add_awaited_children (struct request *request, struct process *process)
{
  struct inspect_activity thread;
  const struct pids *children = &process->children;
  for (size_t i = 0;
       children->count && inspect_activity (process->target, i, &thread); i++)
    if (thread.wait_kind && strcmp (thread.wait_kind, "child") == 0)
      for (size_t n = 0; n < children->count; n++)
        if (!thread.child || thread.child == (uint64_t)children->items[n])
          add_subject (request, children->items[n], false);
}

static bool
open_subject (struct request *request, struct subject *subject)
{
  init_process (&subject->process, request->sysroot, NULL);
  return open_live_process (&subject->process, subject->pid);
}

/* Report on the last reading of SUBJECT, or on why that failed.  */
static void
finish_subject (struct request *request, struct subject *subject)
{
  struct process *process = &subject->process;
  const char *name = FORMAT (process, "process %d", subject->pid);
  if (!process->error)
    report (request, process, name, subject->progress);
  else if (subject->named || !has_ended (subject->pid))
    error (0, 0, "%s: %s", name,
           subject->progress && has_ended (subject->pid)
               ? "it has ended while it was being sampled"
               : process->error);
  close_process (process);
}

/* Take one look at each.  The list grows meanwhile.  */
static void
examine_subjects (struct request *request)
{
  for (size_t i = 0; i < request->subjects.count; i++)
    {
      struct subject *subject = request->subjects.items[i];
      if (open_subject (request, subject) && read_stopped (&subject->process))
        add_awaited_children (request, &subject->process);
      finish_subject (request, subject);
    }
}

/* Take a sample of each subject that has not failed, and add to *STOPPED for
   how long.  Return whether any might yet make progress.  */
static bool
sample_subjects (struct request *request, bool first, double *stopped)
{
  bool undecided = false;
  for (size_t i = 0; i < request->subjects.count; i++)
    {
      struct subject *subject = request->subjects.items[i];
      struct process *process = &subject->process;
      if (first && open_subject (request, subject))
        subject->progress = progress_new ();
      if (process->error || !read_stopped (process))
        continue;
      /* One rank that stands still holds up the others, so these add up.  */
      *stopped += process->stopped_seconds;
      progress_add (subject->progress, process);
      undecided |= !(inspect_verdict (process->target) & INSPECT_DEADLOCK);
      if (first)
        add_awaited_children (request, process);
    }
  return undecided;
}

static void
examine_over_time (struct request *request)
{
  double total = request->sample_seconds, stopped = 0;
  bool undecided = sample_subjects (request, true, &stopped);
  for (double start = now (); undecided;)
    {
      sleep_for (sampling_pause (total, now () - start, stopped));
      bool last = now () - start >= total;
      undecided = sample_subjects (request, false, &stopped) && !last;
    }
  FOR_EACH (struct subject, subject, request->subjects)
    {
      finish_subject (request, subject);
      if (subject->progress)
        progress_free (subject->progress);
    }
}

int
stack_command (int argc, char **argv)
{
  static const struct argp_option options[]
      = { { "core", 'c', "CORE", 0,
            "Read a core file, from the program EXE if that has moved", 0 },
          { "sample", OPTION_SAMPLE, "TIME", 0,
            "Watch for TIME, such as 2s, and say if it is stuck or just slow",
            0 },
          { "tree", OPTION_TREE, NULL, 0,
            "Include all descendants, such as the ranks under mpirun", 0 },
          { "json", FORMAT_JSON, NULL, 0,
            "Print a dump for scripts and for 'gompd merge'", 0 },
          { "dot", FORMAT_DOT, NULL, 0,
            "Print who waits for whom, for Graphviz", 0 },
          { "sysroot", 's', "DIR", 0,
            "Look for libraries and debug files under DIR", 0 },
          { 0 } };
  static const struct argp argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "PID...\n--core CORE [EXE]",
    .doc
    = "Say why OpenMP programs hang or have crashed, and show their stacks."
      "\vA process is stopped only while it is read, and is never written "
      "to.  Several are folded into one report.\n\n" EXIT_STATUS_HELP
  };
  struct request request = { .sysroot = "" };
  argp_parse (&argp, argc, argv, 0, NULL, &request);
  allow_many_files ();
  /* Let the heap grow in few steps, which shortens each stop.  Our threads
     take turns, and so need neither heaps of their own nor locks on the
     output.  */
  mallopt (M_ARENA_MAX, 1);
  mallopt (M_TOP_PAD, HEAP_STEP);
  __fsetlocking (stdout, FSETLOCKING_BYCALLER);

  for (size_t i = 0, named = request.subjects.count; request.tree && i < named;
       i++)
    add_descendants (&request,
                     ((struct subject *)request.subjects.items[i])->pid);
  struct output *output = &request.output;
  output->file = stdout;
  output->color = wants_color (fileno (stdout));
  output->several
      = output->format == FORMAT_TEXT && request.subjects.count > 1;
  if (request.core)
    examine_core (&request);
  else if (request.sample_seconds > 0)
    examine_over_time (&request);
  else
    examine_subjects (&request);
  end_output (output);
  arena_clear (&request.arena);
  return finish_output (output->processes, output->verdict & INSPECT_DEADLOCK);
}

/* gompd stack: from processes or a core to a report.  */

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/commands.h"
#include "process/core.h"
#include "process/live.h"
#include "report/output.h"
#include "report/report.h"

struct request
{
  struct arena arena;
  const char *core, *program, *sysroot;
  VECTOR (pid_t) pids;
  struct output output;
};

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
      bool known = false;
      for (size_t i = 0; i < request->pids.count; i++)
        known |= request->pids.items[i] == pid;
      if (!known)
        PUSH (&request->arena, request->pids, pid);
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
    case ARGP_KEY_ARG:
      if (!request->core)
        parse_pids (state, arg);
      else if (request->program)
        argp_error (state, "a core has only one program");
      else
        require_file (state, request->program = arg, S_IFREG);
      return 0;
    case ARGP_KEY_END:
      if (!request->core == !request->pids.count)
        argp_error (state, "give either process ids or a core");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
    }
}

/* Report on the process PID, or if that is 0, on the core.  */
static void
examine (struct request *request, pid_t pid)
{
  struct process process;
  init_process (&process, request->sysroot, request->program);
  const char *subject = pid ? arena_format (&request->arena, "process %d", pid)
                            : escape (&request->arena, request->core);
  if (pid ? open_live_process (&process, pid) && read_stopped (&process)
          : load_core (&process, request->core))
    {
      /* A job's report has them, folded.  */
      if (!request->output.several)
        FOR_EACH (char, warning, process.warnings)
          error (0, 0, "%s: %s", subject, warning);
      output_process (&request->output, &process);
    }
  else
    error (0, 0, "%s: %s", subject, process.error);
  close_process (&process);
}

int
stack_command (int argc, char **argv)
{
  static const struct argp_option options[]
      = { { "core", 'c', "CORE", 0,
            "Read a core file, from the program EXE if that has moved", 0 },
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

  struct output *output = &request.output;
  output->file = stdout;
  output->color = wants_color ();
  output->several = output->format == FORMAT_TEXT && request.pids.count > 1;
  if (request.core)
    examine (&request, 0);
  for (size_t i = 0; i < request.pids.count; i++)
    examine (&request, request.pids.items[i]);

  end_output (output);
  arena_clear (&request.arena);
  return finish_output (output->processes, output->verdict & INSPECT_DEADLOCK);
}

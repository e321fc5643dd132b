/* The subcommands that read processes, and the help for all.  This is built as
   a library, which the executable of tools/launch/main.c loads.  */

#include <argp.h>
#include <stdlib.h>

#include "cli/commands.h"

static const struct command commands[] = {
  { "stack", "gompd stack", stack_command },
  { "watch", "gompd watch", watch_command },
  { "merge", "gompd merge", merge_command },
  { 0 },
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (key == ARGP_KEY_NO_ARGS)
    argp_usage (state);
  if (key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  dispatch (commands, state->argc - state->next + 1,
            state->argv + state->next - 1);
  argp_error (state, "unknown command '%s'", arg);
  return 0;
}

int
main (int argc, char **argv)
{
  static const struct argp argp = {
    .parser = parse_option,
    .args_doc = "COMMAND [ARG...]",
    .doc = "Run and explain OpenMP programs compiled by GCC.\v"
           "Commands:\n"
           "  watch PROG [ARG...]      Run PROG, and report if it hangs or "
           "crashes\n"
           "  run PROG [ARG...]        Run PROG on the gompd runtime\n"
           "  gdb [GDB-ARG...]         Start GDB with the OpenMP extension\n"
           "  lldb [LLDB-ARG...]       Start LLDB with the OpenMP extension\n"
           "  stack PID...             Explain live processes\n"
           "  stack --core CORE [EXE]  Explain a core file\n"
           "  merge FILE...            Fold --json dumps into one report\n\n"
           "See 'gompd COMMAND --help' and gompd(1).",
  };
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, NULL, NULL);
  return EXIT_FAILURE;
}

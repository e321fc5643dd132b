/* The gompd command: choose a subcommand.  */

#include <config.h>

#include <argp.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"

const char *argp_program_version = PACKAGE_STRING;

static const struct command
{
  const char *name, *title;
  int (*run) (int argc, char **argv);
} commands[] = {
  { "run", "gompd run", run_command },
  { "gdb", "gompd gdb", gdb_command },
  { "lldb", "gompd lldb", lldb_command },
  { "stack", "gompd stack", stack_command },
  { "merge", "gompd merge", merge_command },
};

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  if (key == ARGP_KEY_NO_ARGS)
    argp_usage (state);
  if (key != ARGP_KEY_ARG)
    return ARGP_ERR_UNKNOWN;
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    if (strcmp (arg, commands[i].name) == 0)
      {
        char **argv = state->argv + state->next - 1;
        argv[0] = (char *)commands[i].title;
        exit (commands[i].run (state->argc - state->next + 1, argv));
      }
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
           "  run PROG [ARG...]        Run PROG on the gompd runtime\n"
           "  gdb [GDB-ARG...]         Start GDB with the OpenMP extension\n"
           "  lldb [LLDB-ARG...]       Start LLDB with the OpenMP extension\n"
           "  stack PID...             Explain live processes\n"
           "  stack --core CORE [EXE]  Explain a core file\n"
           "  merge FILE...            Fold --json dumps into one report\n\n"
           "See 'gompd stack --help' and gompd(1).",
  };
  program_invocation_name = "gompd";
  argp_err_exit_status = EXIT_FAILURE;
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, NULL, NULL);
  return EXIT_FAILURE;
}

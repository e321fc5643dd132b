/* The gompd executable.  It links only the C library, so that `gompd run' adds
   little to the start of a program.  The subcommands that read processes need
   elfutils and more; they are in a library, which tools/cli/main.c enters.  */

#include <config.h>

#include <argp.h>
#include <dlfcn.h>
#include <errno.h>
#include <error.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "launch/launch.h"

const char *argp_program_version = PACKAGE_STRING;

static const struct command commands[] = {
  { "run", "gompd run", run_command },
  { "gdb", "gompd gdb", gdb_command },
  { "lldb", "gompd lldb", lldb_command },
  { 0 },
};

int
main (int argc, char **argv)
{
  program_invocation_name = "gompd";
  argp_err_exit_status = EXIT_FAILURE;
  if (argc > 1)
    dispatch (commands, argc - 1, argv + 1);

  char *path = installed (RUNTIME_FROM_BIN "/libgompd-commands.so");
  void *library = dlopen (path, RTLD_LAZY);
  int (*library_main) (int, char **)
      = library ? dlsym (library, "main") : NULL;
  if (!library_main)
    error (EXIT_FAILURE, 0, "incomplete installation: %s", dlerror ());
  free (path);
  return library_main (argc, argv);
}

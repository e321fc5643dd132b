/* What the subcommands of gompd share.  */

#include "cli/commands.h"

#include <errno.h>
#include <error.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

void
dispatch (const struct command *commands, int argc, char **argv)
{
  for (; commands->name; commands++)
    if (strcmp (argv[0], commands->name) == 0)
      {
        argv[0] = (char *)commands->title;
        exit (commands->run (argc, argv));
      }
}

int
execute (char **words)
{
  execvp (words[0], words);
  int cause = errno;
  error (0, cause, "cannot run %s", words[0]);
  return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

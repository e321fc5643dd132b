/* What the subcommands of gompd share.  Each gets the arguments from its own
   name on, and returns the exit status.  */

#ifndef COMMANDS_H
#define COMMANDS_H

#define EXIT_DEADLOCK 3
#define EXIT_STATUS_HELP                                                      \
  "The exit status is 0 after a report, 3 if that proves a deadlock, and 1 "  \
  "if there was nothing to report on."

struct command
{
  const char *name;
  const char *title; /* For its messages.  */
  int (*run) (int argc, char **argv);
};

/* If ARGV starts with the name of one of COMMANDS, which end with an empty
   one, run that and exit.  */
void dispatch (const struct command *commands, int argc, char **argv);

/* Execute the command WORDS.  If that fails, say why, and return the exit
   status that a shell would give.  */
int execute (char **words);

int stack_command (int argc, char **argv);
int merge_command (int argc, char **argv);
int watch_command (int argc, char **argv);

#endif

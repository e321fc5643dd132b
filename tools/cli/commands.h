/* The subcommands of gompd.  Each gets the arguments from its own name on, and
   returns the exit status.  */

#ifndef COMMANDS_H
#define COMMANDS_H

#define EXIT_DEADLOCK 3
#define EXIT_STATUS_HELP                                                      \
  "The exit status is 0 after a report, 3 if that proves a deadlock, and 1 "  \
  "if there was nothing to report on."

int run_command (int argc, char **argv);
int gdb_command (int argc, char **argv);
int lldb_command (int argc, char **argv);
int stack_command (int argc, char **argv);
int merge_command (int argc, char **argv);

#endif

/* The subcommands of gompd.  Each gets the arguments from its own name on, and
   returns the exit status.  */

#ifndef COMMANDS_H
#define COMMANDS_H

enum
{
  EXIT_DEADLOCK = 3
};

int run_command (int argc, char **argv);
int gdb_command (int argc, char **argv);
int lldb_command (int argc, char **argv);
int stack_command (int argc, char **argv);
int merge_command (int argc, char **argv);

#endif

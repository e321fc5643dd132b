/* The subcommands that start a program on our runtime.  Each gets the
   arguments from its own name on, and returns only on failure.  */

#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

int run_command (int argc, char **argv);
int gdb_command (int argc, char **argv);
int lldb_command (int argc, char **argv);

/* Return the real path of what is installed at RELATIVE from our directory. */
char *installed (const char *relative);

#endif

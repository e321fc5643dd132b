/* Starting the program, and standing in for it towards our parent.  */

#ifndef WATCH_CHILD_H
#define WATCH_CHILD_H

#include <signal.h>
#include <stdbool.h>

struct child
{
  pid_t pid;
  int start_fd;  /* See let_child_start.  */
  pid_t witness; /* See child.c.  */
  int witness_fd;
};

/* Fork a child that will execute WORDS, with the signal state that we were
   given.  Block all our own signals.  Return false with errno set on failure.
 */
bool prepare_child (struct child *, char **words);
/* Let it go ahead, and close all of our files but standard error and KEPT.  If
   we exit without this, so does the child.  */
void let_child_start (struct child *, int kept);

/* Leave no process of our own behind.  */
void dismiss_witness (const struct child *);

/* We have got the signal INFO.  Pass it on, unless the child has it too.  */
void pass_signal_on (const struct child *, const siginfo_t *info);
/* Take the default action of the blocked SIGNAL: stop until we are continued,
   or die, though without a core.  */
void obey_signal (int signal);

#endif

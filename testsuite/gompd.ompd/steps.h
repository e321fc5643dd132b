/* What invariants.c knows of steps.c.  */

#ifndef STEPS_H
#define STEPS_H

/* No body is longer.  */
#define BODY_SIZE 2048

/* How many tasks the only taskloop has.  */
#define TASKLOOP_TASKS 36

#endif

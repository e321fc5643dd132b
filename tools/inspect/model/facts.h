/* What the kernel knows of the process as a whole.  A core has none of it.  */

#ifndef FACTS_H
#define FACTS_H

#include "inspect/model/target.h"

struct child
{
  uint64_t pid;       /* As the front end sees it.  */
  uint64_t inner_pid; /* As its parent does.  */
  const char *name;   /* May be null.  */
};

struct process_facts
{
  struct list children;
};

const struct process_facts *process_facts (struct inspect_target *);

/* The signals that have a handler.  Bit 0 is signal 1.  */
uint64_t caught_signals (struct inspect_target *);

#endif

/* The diagnosis of a whole process, for the gompd command.  This adds to
   inspect.h what is not made for ctypes, and is only in the static library.

   Text and arrays last until inspect_forget_state.  */

#ifndef INSPECT_REPORT_H
#define INSPECT_REPORT_H

#include "inspect/inspect.h"
#include "inspect/text.h"

/* A front end need not supply more than this.  The tests lower the first.  */
#ifndef MAX_THREADS
#define MAX_THREADS ((size_t)1 << 20)
#endif
#define MAX_FRAMES 10000

/* Whether PATH is a part of the C library, or the kernel's vDSO.  This needs
   no target, so a callback may use it.  */
bool inspect_is_system_file (const char *path);

/* Read all that the calls below need of memory, registers and stacks, so that
   the process can run again before any symbol is looked up for them.  Unless
   WITH_STACKS, only as many frames are read as it takes to place a thread.  */
void inspect_capture (struct inspect_target *, bool with_stacks);

/* A sentence on why the rest may not be the whole truth, or null.  */
const char *inspect_caveat (struct inspect_target *);

/* Counts of work that only rise while the same runtimes are loaded.  */
struct inspect_progress
{
  uint64_t regions, barriers, tasks, chunks;
};

/* As inspect_capture found them.  Return false unless there is a runtime, and
   every one counts its work.  */
bool inspect_progress (struct inspect_target *,
                       struct inspect_progress *result);

/* Findings.  */

enum inspect_verdict
{
  INSPECT_CRASH = 1,
  INSPECT_DEADLOCK = 2, /* Proven.  */
  INSPECT_LIKELY_DEADLOCK = 4
};

/* All of those that hold.  */
int inspect_verdict (struct inspect_target *);

struct inspect_lwps
{
  uint64_t *items;
  size_t count;
};

struct inspect_finding
{
  const char *kind, *cause; /* As in JSON.  */
  const char *message;
  const char *advice; /* Sentences on what to do, or null.  */
  struct inspect_lwps threads, waiters;
  struct table details; /* What a thread does, and where.  */
};

/* Fill in RESULT, unless there are no more than INDEX findings.  The most
   important come first.  */
bool inspect_finding (struct inspect_target *, size_t index,
                      struct inspect_finding *result);

/* What a finding's KIND and CAUSE stand for.  They may be from a dump of a
   later release, and CAUSE may be null.  */
struct inspect_heading
{
  const char *title; /* "Deadlock".  */
  int verdict;       /* One of enum inspect_verdict, or 0.  */
  int rank;          /* The lower, the more important.  */
};

struct inspect_heading inspect_heading (const char *kind, const char *cause);

/* Threads.  */

struct inspect_line
{
  const char *function, *file; /* The file may be null.  */
  int line;
  const char *kind; /* As in JSON.  */
};

struct inspect_stack
{
  struct inspect_line *items;
  size_t count;
};

/* Strings that do not apply are null.  */
struct inspect_activity
{
  uint64_t id, lwp;
  const char *name;  /* "thread 1.2", or "LWP 4711".  */
  const char *state; /* OMPD's name.  */

  bool in_team, idle; /* The next four need IN_TEAM.  */
  uint32_t thread_num, level, team_size;
  const char *region; /* "parallel at bank.c:40 in settle", if LEVEL > 0.  */
  const char *path;   /* "1.2".  */

  const char *summary, *details;
  const char *where; /* "transfer at bank.c:21", or "".  */
  const char *call;  /* The library function that it has called from there. */

  bool blocked;
  bool asleep; /* That, or in any other call that blocks, such as a sleep.  */
  /* The threads that hold it up.  Equal waits share one of these.  */
  const struct inspect_lwps *waits_for;
  const char *wait_kind, *wait_object; /* "mutex", and "mutex cache_lock".  */
  uint64_t wait_address;
  uint64_t child; /* The process that it waits for, or 0.  */
};

/* Fill in RESULT, unless there are no more than INDEX threads.  */
bool inspect_activity (struct inspect_target *, size_t index,
                       struct inspect_activity *result);
/* The stack of that thread, across threads.  Equal stacks are one pointer.  */
const struct inspect_stack *inspect_stack (struct inspect_target *,
                                           size_t index);

/* Text.  */

/* The findings, and then the stacks by region.  */
void inspect_print_report (FILE *, struct inspect_target *, bool color);
/* The nodes and edges of the wait-for graph, for Graphviz.  Their names
   include NUMBER, so that one graph can hold several processes.  */
void inspect_print_graph (FILE *, struct inspect_target *, size_t number);
/* "label=" and TEXT in quotes, for the same.  */
void inspect_print_label (FILE *, const char *text);

void inspect_print_headline (FILE *, const char *title, const char *subject,
                             const char *message, bool color);
/* In these two, equal strings of a stack must be equal pointers.  */
void inspect_print_stack (FILE *, const struct inspect_stack *,
                          const char *indent);
/* Return the group in GROUPS, which lies in ARENA, for stacks equal to STACK
   and with the same TAG.  Its data is a copy of the stack.  */
struct group *inspect_group_stack (struct arena *arena, struct groups *groups,
                                   const struct inspect_stack *stack,
                                   const void *tag);

#endif

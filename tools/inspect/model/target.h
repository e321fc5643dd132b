/* A target, and what is cached of it.  */

#ifndef TARGET_H
#define TARGET_H

#include "inspect/model/memory.h"
#include "inspect/model/runtimes.h"
#include "inspect/model/symbols.h"
#include "inspect/text.h"

/* What holds as long as the same files are loaded.  */
struct symbols
{
  struct arena arena;
  bool searched;
  enum inspect_status status;
  const char *complaint; /* Why STATUS is not INSPECT_READY.  */
  struct list runtimes;  /* Those that libgompd can read.  */
  struct map calls;      /* See stacks/calls.h.  */
  struct map code, data, modules;
  struct groups strings, addresses;
  bool files_listed;
  struct list files;
  struct system_symbols *system; /* What waits/system/ keeps.  */
};

/* What holds until the process runs.  */
struct state
{
  struct arena arena;
  struct page **pages;
  bool threads_listed;
  struct list threads;
  struct map threads_by_id, threads_by_lwp, threads_by_pthread;
  bool pthreads_derived;
  struct groups stacks; /* The distinct ones that reports have shown.  */
  struct process_facts *facts;
  uint64_t caught_signals;
  struct system_state *system; /* What waits/system/ keeps.  */
  struct snapshot *snapshot;
  bool ambiguous;     /* A path through the nest may name several threads.  */
  const char *damage; /* The first thing that could not be read, or null.  */
  unsigned stamp;     /* For marking what one walk has seen.  */
};

struct inspect_target
{
  struct inspect_callbacks callbacks;
  void *context;
  uint64_t pid;
  const char *name;
  int machine, pointer_size;
  bool big_endian;

  struct arena arena; /* For the target's whole life.  */
  struct symbols symbols;
  struct state state;
  struct arena scratch; /* For one call.  */
  const char *error;
  void *reply; /* Where the answer to the current callback goes.  */
};

/* Format text that lasts as long as the state.  */
#define SAY(target, ...) arena_format (&(target)->state.arena, __VA_ARGS__)

/* Start a call from the front end.  Return whether there is a runtime that we
   can read; if not, the error says why.  */
bool begin_call (struct inspect_target *);
/* Set the error message, and return -1.  */
#define FAIL(target, ...)                                                     \
  ((target)->error = arena_format (&(target)->scratch, __VA_ARGS__), -1)

#endif

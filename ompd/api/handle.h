/* What the thread, parallel and task handles are, and what all exported
   routines have in common.  */

#ifndef OMPD_API_HANDLE_H
#define OMPD_API_HANDLE_H

#include "ompd/cycle.h"
#include "ompd/reader.h"

/* Start an exported routine.  ARGUMENTS says whether its other pointers are
   there.  */
#define CHECK_CALL(handle, arguments)                                         \
  REQUIRE (tool.read_memory, ompd_rc_callback_error);                         \
  REQUIRE (handle, ompd_rc_stale_handle);                                     \
  REQUIRE (arguments, ompd_rc_bad_input)

/* Call the routine NAME of the reader of SPACE.  */
#define ASK(space, name, ...) (space)->reader->name (space, __VA_ARGS__)

struct handle
{
  ompd_scope_t scope;
  space_t *space;
  /* Covers the handles that led to this one.  Damaged links that form a cycle
     thus end in an error, and not in a tool that follows them for ever.  */
  struct cycle_check chain;
};

struct _ompd_thread_handle
{
  struct handle base;
  struct thread_facts facts;
};

struct _ompd_parallel_handle
{
  struct handle base;
  struct region_facts facts;
};

struct _ompd_task_handle
{
  struct handle base;
  struct task_facts facts;
};

/* PREVIOUS is the handle of the same kind that led to the new one, or null. */
ompd_rc_t new_thread_handle (space_t *space, const struct thread_facts *facts,
                             ompd_thread_handle_t **result);
ompd_rc_t new_parallel_handle (space_t *space,
                               const struct region_facts *facts,
                               const struct handle *previous,
                               ompd_parallel_handle_t **result);
ompd_rc_t new_task_handle (space_t *space, const struct task_facts *facts,
                           const struct handle *previous,
                           ompd_task_handle_t **result);

ompd_rc_t compare_handles (const struct handle *first_handle,
                           struct identity first,
                           const struct handle *second_handle,
                           struct identity second, int *result);
ompd_rc_t release_handle (void *handle);

#endif

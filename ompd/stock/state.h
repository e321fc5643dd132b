/* What the reader of GCC's libgomp keeps for a target.

   libgomp's records say little by themselves: an idle worker's still names its
   last team, and a task's names neither its team nor its thread.  So the
   reader builds a model of those that it can prove to be in use.  The model
   holds only while the target stays stopped, and lasts for one routine or one
   snapshot. */

#ifndef OMPD_STOCK_STATE_H
#define OMPD_STOCK_STATE_H

#include "directory.h"
#include "ompd/stock/code/identify.h"
#include "ompd/reader.h"

/* Starts as zeros.  The maps lead from an id to what teams.h or census.h keeps
   for it.  */
struct model
{
  struct block *blocks;
  bool has_tls_offset;
  uint64_t tls_offset; /* 0 until the library has been relocated.  */
  struct map threads, regions;
  struct map pool_owners; /* To a thread's id, or to 0.  */
  /* From each implicit task of those regions to its region, and from each task
     on top of a stack to its thread.  */
  struct map implicit_tasks, running_threads;
  bool has_all_threads;

  bool has_census;
  ompd_rc_t census_result;
  struct map tasks, taskgroups;
  struct map tasks_by_record; /* The same, but for an initial task.  */
  struct task *first_task, *last_task;
  /* From a task, taskgroup or region to an unfinished task that it waits for.
   */
  struct map unfinished;
};

struct stock
{
  struct build build;
  struct directory directory;
  struct model model;
  unsigned depth; /* Of calls, as a visitor may call again.  */

  /* What the tool has supplied, and an index by LWP into that, plus one.  */
  gompd_position_t *positions;
  size_t position_count, position_capacity;
  struct map positions_by_lwp;

  /* Guesses, which spare a tool that takes no snapshots a search through all
     threads in each call.  */
  gompd_id_t last_thread, last_pool_owner;
};

/* Start each of the reader's routines that uses the model with this.  */
#define USE_MODEL(space)                                                      \
  __attribute__ ((cleanup (leave_model), unused)) space_t *in_model_          \
      = enter_model (space)

space_t *enter_model (space_t *space);
void leave_model (space_t *const *space);
void forget_model (space_t *space);

/* Forget the model and all that the tool has supplied, unless a routine is
   still using them.  */
void forget_stop (space_t *space);

/* Store at RESULT the address of SIZE zeros that last as long as the model. */
ompd_rc_t keep (space_t *space, size_t size, void *result);

/* What MAP, which is one of the model's, has for ID; or null.  */
void *kept (const struct map *map, gompd_id_t id);

/* Whether RC says no more than that the target's data makes no sense.  */
static inline bool
is_bad_data (ompd_rc_t rc)
{
  return rc == ompd_rc_error || rc == ompd_rc_device_read_error
         || rc == ompd_rc_unavailable;
}

#endif

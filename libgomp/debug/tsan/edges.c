/* The edges that need more than the address of a record.

   An edge is a release of a key and a later acquire of it; see interface.h.  A
   missing edge gives a false report, and a needless one hides a race.  */

#include "debug/tsan/edges.h"
#include "base/self.h"
#include "debug/tsan/interface.h"

enum
{
  KEY_BITS = 16,
  /* Purposes of a key, besides the kinds of dependence.  */
  CHILDREN = -1,
  GROUP = -2,
  EVENT = -3,
  LOCK = -4
};

/* Records are reused, and would bring the releases of their last use with
   them.  The queues of dependences are even gone before a later task needs
   their edges.  So such keys are picked from a table, by a hash of what they
   stand for.  That bounds ThreadSanitizer's memory however many tasks there
   are, and a collision can only add an edge.  */
static gomp_u64 *
hashed_key (const void *owner, uint32_t serial, const void *object,
            unsigned purpose)
{
  static gomp_u64 keys[1 << KEY_BITS];
  uint64_t use = gomp_hash ((uintptr_t)owner ^ (uint64_t)serial << 32, 32);
  return &keys[(gomp_hash ((uintptr_t)object ^ use << 32, KEY_BITS) + purpose)
               % COUNT_OF (keys)];
}

static const void *
task_key (const struct gomp_task *task, const void *object, int purpose)
{
  return hashed_key (task, task->generation, object, purpose);
}

/* Regions and barriers.  */

void
gomp_edge_to_workers (const struct gomp_team *team)
{
  __tsan_release (&team->fn);
}

void
gomp_edge_from_primary (const struct gomp_team *team)
{
  __tsan_acquire (&team->fn);
}

/* The key of the barrier that MEMBER is at or will reach, be that the end of
   the region.  Two take turns: with one, a thread that is slow to leave would
   take in what the others have done up to their next arrival.  */
static const void *
barrier_key (const struct gomp_member *member)
{
  uint32_t passed = member->inner_phase / (GOMP_BARRIER_ARRIVALS + 1);
  return &member->team->barrier_sites[passed % 2];
}

void
gomp_edge_to_barrier (const struct gomp_member *member)
{
  __tsan_release (barrier_key (member));
}

void
gomp_edge_from_barrier (const struct gomp_member *member)
{
  __tsan_acquire (barrier_key (member));
}

/* After a cancellation the members need not agree on the phase.  */
void
gomp_edge_from_join (const struct gomp_team *team)
{
  __tsan_acquire (&team->barrier_sites[0]);
  __tsan_acquire (&team->barrier_sites[1]);
}

/* Locks and critical constructs do not exclude the other teams of a league.
   On the host they happen to, so we only insist in a target region, where a
   device would not.  */
static const void *
lock_key (const uint32_t *mutex)
{
  const struct gomp_member *member = gomp_current_member ();
  const struct gomp_team *team = member ? member->team->initial : NULL;
  if (team && team->team_num
      && team->encountering->member->team->generator == GOMP_GENERATOR_TARGET)
    return hashed_key (NULL, team->team_num, mutex, LOCK);
  return mutex;
}

void
gomp_edge_to_lock (const uint32_t *mutex)
{
  __tsan_release (lock_key (mutex));
}

void
gomp_edge_from_lock (const uint32_t *mutex)
{
  __tsan_acquire (lock_key (mutex));
}

/* Doacross loops.  A member may be far past the iteration that another waits
   for, so each iteration has a key, which says in itself whose it is.  Where
   that fails, because the iteration never posted or its key was taken over, a
   key for all that a member has posted stands in.  */

static gomp_u64 *
source_key (const struct gomp_member *member, uint64_t iteration,
            uint64_t *mark)
{
  uint32_t serial = member->workshare_serial;
  uint32_t loop = gomp_hash ((uintptr_t)member->workshare + serial, 32);
  *mark = ~(iteration + ((uint64_t)loop << 32));
  return hashed_key (member->workshare, serial, NULL, iteration);
}

void
gomp_edge_to_sinks (const struct gomp_member *member, uint64_t iteration)
{
  uint64_t mark;
  gomp_u64 *key = source_key (member, iteration, &mark);
  __tsan_release (member->loop.progress);
  __tsan_release (key);
  store_release (key, mark);
}

void
gomp_edge_from_source (const struct gomp_member *member, uint64_t iteration)
{
  uint64_t mark;
  const gomp_u64 *key = source_key (member, iteration, &mark);
  if (load_acquire (key) == mark)
    __tsan_acquire (key);
  else
    for (uint32_t i = 0; i < member->team->size; i++)
      __tsan_acquire (&member->workshare->progress[i]);
}

/* Tasks.  Siblings share a key for each address and kind of dependence.  A
   task releases that of its own kind, and acquires those that conflict with
   it.  No later sibling that conflicts can have ended by then.  */

static uint32_t
link_count (const struct gomp_task *task)
{
  return task->extra ? task->extra->link_count : 0;
}

/* The tasks of a mutexinoutset run one by one, like those that write.  */
static int
kind_of (const struct gomp_depend_link *link)
{
  return link->kind == GOMP_DEPEND_MUTEXINOUTSET ? GOMP_DEPEND_OUT
                                                 : link->kind;
}

void
gomp_edges_from_siblings (const struct gomp_task *task)
{
  static const int kinds[]
      = { GOMP_DEPEND_OUT, GOMP_DEPEND_IN, GOMP_DEPEND_INOUTSET };
  for (uint32_t i = 0; i < link_count (task); i++)
    {
      const struct gomp_depend_link *link = &task->extra->links[i];
      for (size_t k = 0; k < COUNT_OF (kinds); k++)
        if (kinds[k] == GOMP_DEPEND_OUT || kinds[k] != kind_of (link))
          __tsan_acquire (
              task_key (task->parent, link->queue->address, kinds[k]));
    }
}

/* Whether WAITER runs on another thread, and so needs an edge at all.  */
static bool
is_elsewhere (const struct gomp_task *waiter)
{
  return load_relaxed (&waiter->member->thread) != gomp_self_if_any ();
}

void
gomp_edges_to_waiters (const struct gomp_task *task)
{
  for (uint32_t i = 0; i < link_count (task); i++)
    {
      const struct gomp_depend_link *link = &task->extra->links[i];
      __tsan_release (
          task_key (task->parent, link->queue->address, kind_of (link)));
    }
  if (is_elsewhere (task->parent))
    __tsan_release (task_key (task->parent, NULL, CHILDREN));

  /* The outer groups get this from the innermost one's owner.  */
  const struct gomp_taskgroup *group = task->group;
  if (group && group->owner && is_elsewhere (group->owner))
    __tsan_release (task_key (group->owner, group, GROUP));

  /* A member that has yet to arrive at the barrier takes this along.  */
  const struct gomp_member *member = gomp_current_member ();
  if (!member || member->team != task->parent->member->team)
    gomp_edge_to_barrier (task->parent->member);
  else if (gomp_is_barrier_wait (member->task.wait))
    gomp_edge_to_barrier (member);
}

/* A task with an event ends in two halves, and each tells the waiters.  */
void
gomp_edges_from_fulfiller (const struct gomp_task *task)
{
  gomp_edges_to_waiters (task);
  __tsan_release (task_key (task, NULL, EVENT));
}

void
gomp_edge_from_event (const struct gomp_task *task)
{
  __tsan_acquire (task_key (task, NULL, EVENT));
}

void
gomp_edge_from_children (const struct gomp_task *task)
{
  __tsan_acquire (task_key (task, NULL, CHILDREN));
}

void
gomp_edge_from_group (const struct gomp_taskgroup *group)
{
  __tsan_acquire (task_key (group->owner, group, GROUP));
}

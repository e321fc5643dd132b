/* Beginning and ending a region of any kind on a team.  */

#ifndef GOMP_REGION_H
#define GOMP_REGION_H

#include "records.h"
#include "sync/barrier.h"
#include "team/places.h"
#include "team/pool.h"
#include "team/team.h"
#include "team/workshare.h"

/* Leave a field that other threads have cached alone if it is right.  */
#define GOMP_UPDATE(field, value)                                             \
  do                                                                          \
    {                                                                         \
      __typeof (field) wanted_ = (value);                                     \
      if (unlikely ((field) != wanted_))                                      \
        store_relaxed (&(field), wanted_);                                    \
    }                                                                         \
  while (0)

#pragma GCC visibility push(hidden)

/* Put the new initial thread SELF in its own implicit region.  */
void gomp_begin_program_region (struct gomp_thread *self);

/* Ready TEAM as a fresh contention group, with the ICVs of start-up.  */
void gomp_prepare_initial (struct gomp_thread *self, struct gomp_team *team,
                           enum gomp_generator generator, void (*fn) (void *),
                           void *data);

/* Clear what a cancelled region, or one whose members did not all meet the
   same constructs, has left in TEAM.  */
void gomp_recover_team (struct gomp_team *team);

#pragma GCC visibility pop

/* Ready the idle TEAM for a region that SELF meets, and that runs FN (DATA).
   Workers that are late to notice may still read HAS_TASKS.  */
INLINE void
gomp_prepare_team (struct gomp_thread *self, struct gomp_team *team,
                   void (*fn) (void *), void *data)
{
  struct gomp_member *primary = team->members[0];
  if (unlikely (team->cancelled || gomp_workshare_used_ahead (primary)))
    gomp_recover_team (team);
  GOMP_UPDATE (team->last_workshare, primary->workshare);
  GOMP_UPDATE (team->last_serial, primary->workshare_serial);
  GOMP_UPDATE (team->fn, fn);
  GOMP_UPDATE (team->data, data);
  GOMP_UPDATE (team->singles, 0);
  GOMP_UPDATE (team->has_tasks, false);
  GOMP_UPDATE (team->cancelled_loop, 0);
  GOMP_UPDATE (team->divergence_count, 0);
  GOMP_UPDATE (primary->thread, self);
  team->resume.pc = NULL;
}

/* Make TEAM's region known to a debugger.  Return its phase.  */
INLINE uint32_t
gomp_publish_team (struct gomp_team *team)
{
  uint32_t phase = gomp_next_phase (team);
  in_program_order ();
  team->generation = phase | GOMP_GENERATION_LIVE;
  in_program_order ();
  return phase;
}

INLINE void
gomp_retract_team (struct gomp_team *team)
{
  in_program_order ();
  team->generation &= ~GOMP_GENERATION_LIVE;
  in_program_order ();
}

/* Make TASK the current task of SELF, in another region than the last.  */
INLINE void
gomp_switch_region (struct gomp_thread *self, struct gomp_task *task)
{
  in_program_order ();
  self->task = task;
  self->num = task->member->num;
  in_program_order ();
}

/* Each thread sets up its own implicit task, for the region of PHASE, and
   makes it current.  */
INLINE void
gomp_set_up_member (struct gomp_thread *self, struct gomp_member *member,
                    uint32_t phase)
{
  struct gomp_team *team = member->team;
  struct gomp_task *task = &member->task;

  gomp_drop_spare_children (self, task);
  store_relaxed (&task->wait, GOMP_WAIT_NONE);
  /* At level 0 no barrier is sure to come and run what is queued.  */
  task->queue_limit = team->level ? GOMP_TASKS_PER_THREAD * team->size : -1u;
  task->icvs = team->icvs;
  task->group = team->group;
  member->allocator = team->allocator;
  member->partition = team->partition;
  member->singles = 0;
  member->inner_phase = gomp_phase_of (load_relaxed (&team->inner_barrier));
  member->workshare = team->last_workshare;
  store_relaxed (&member->workshare_serial, team->last_serial);
  member->loop.kind = GOMP_LOOP_NONE;
  member->loop.is_plain = false;
  in_program_order ();
  task->generation = phase | GOMP_GENERATION_LIVE;
  gomp_switch_region (self, task);

  if (unlikely (gomp_settings.num_places || gomp_settings.display_affinity)
      && team->generator == GOMP_GENERATOR_PARALLEL)
    gomp_place_member (self, member);
}

#endif

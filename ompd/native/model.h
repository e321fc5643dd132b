/* How the runtime's records make up threads, regions and tasks.

   The routines give ompd_rc_unavailable for what is not in use: a region that
   has ended, the task of an idle worker, or a free task record.  */

#ifndef OMPD_NATIVE_MODEL_H
#define OMPD_NATIVE_MODEL_H

#include "records.h"

/* A task with its member and team.  An implicit task that its thread has not
   SET_UP yet has been made to look like one that has yet to start.  */
struct view
{
  struct task_record task;
  struct member_record member;
  struct team_record team;
  bool set_up;
};

/* The task on top of a thread's stack, with just enough of its member and team
   to tell the thread's state.  It takes fewer reads than a view.  */
struct running_task
{
  struct task_record task;
  struct membership membership;
  bool set_up, in_parallel;
};

ompd_rc_t load_team (space_t *space, ompd_addr_t address,
                     struct team_record *team);
ompd_rc_t load_member (space_t *space, const struct team_record *team,
                       uint64_t num, struct member_record *member);
ompd_rc_t view_task (space_t *space, ompd_addr_t address, struct view *view);
ompd_rc_t load_running_task (space_t *space,
                             const struct thread_record *thread,
                             struct running_task *running);

/* The status of an explicit task, counting one as finished as soon as its body
   has returned and its event is fulfilled.  */
ompd_rc_t find_status (const space_t *space, const struct task_record *task,
                       uint64_t *status);

/* Visit the implicit task of each member.  */
ompd_rc_t walk_members (space_t *space, const struct team_record *team,
                        ompd_rc_t (*visit) (space_t *, const struct view *,
                                            void *),
                        void *data);

/* Find the facts of the task at ADDRESS, and unless TEAM is null its team.  */
ompd_rc_t identify_task (space_t *space, ompd_addr_t address,
                         struct task_facts *facts, struct team_record *team);
ompd_rc_t identify_region (space_t *space, const struct team_record *team,
                           struct region_facts *facts);
ompd_rc_t recall_region (space_t *space, struct identity region,
                         struct region_facts *facts);
struct task_facts implicit_facts (ompd_addr_t task,
                                  const struct team_record *team);

/* These give ompd_rc_stale_handle if the thread, region or task has ended.  */
ompd_rc_t reread_thread (space_t *space, const struct thread_facts *facts,
                         struct thread_record *thread);
ompd_rc_t reread_team (space_t *space, struct identity region,
                       struct team_record *team);
ompd_rc_t reread_view (space_t *space, const struct task_facts *facts,
                       struct view *view);
/* This one also gives ompd_rc_bad_input if the team has no member NUM.  */
ompd_rc_t reread_member (space_t *space, const struct region_facts *region,
                         int64_t num, struct team_record *team,
                         struct member_record *member);

#endif

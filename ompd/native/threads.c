/* Finding, listing and describing threads.  */

#include "threads.h"
#include "model.h"
#include "registry.h"
#include "wait.h"

static struct thread_facts
facts_of (const struct thread_record *thread)
{
  return (struct thread_facts){ { thread->address, thread->generation },
                                thread->lwp,
                                thread->pthread };
}

ompd_rc_t
native_find_thread (space_t *space, ompd_thread_id_t kind, uint64_t id,
                    struct thread_facts *facts)
{
  struct thread_record thread;
  TRY (find_thread (space, kind, id, &thread));
  *facts = facts_of (&thread);
  return ompd_rc_ok;
}

ompd_rc_t
native_open_thread (space_t *space, gompd_id_t id, struct thread_facts *facts)
{
  struct thread_record thread;
  REQUIRE (id, ompd_rc_unavailable);
  TRY (read_thread (&space->target, id, &thread));
  REQUIRE (is_live (thread.generation), ompd_rc_unavailable);
  *facts = facts_of (&thread);
  return ompd_rc_ok;
}

ompd_rc_t
native_member_thread (space_t *space, const struct region_facts *region,
                      int64_t num, struct thread_facts *facts)
{
  struct team_record team;
  struct member_record member;
  TRY (reread_member (space, region, num, &team, &member));
  return native_open_thread (space, member.thread, facts);
}

ompd_rc_t
native_check_thread (space_t *space, const struct thread_facts *facts)
{
  struct thread_record thread;
  return reread_thread (space, facts, &thread);
}

/* Set the members of INFO from STATE to THREAD_NUM, which start as 0.  */
static ompd_rc_t
find_state (space_t *space, const struct thread_record *thread,
            gompd_thread_info_t *info)
{
  struct running_task top;
  ompd_rc_t rc = load_running_task (space, thread, &top);
  if (rc == ompd_rc_unavailable)
    {
      info->state = thread->is_worker ? ompt_state_idle : ompt_state_overhead;
      return ompd_rc_ok;
    }
  TRY (rc);

  info->task = top.task.address;
  info->parallel = top.membership.team;
  info->thread_num = top.membership.num;
  if (top.task.wait != GOMP_WAIT_NONE)
    {
      info->state = state_in_wait (top.task.wait);
      info->wait_id = top.task.wait_object;
    }
  else if (top.task.enter_frame || !top.set_up)
    info->state = ompt_state_overhead;
  else
    info->state
        = top.in_parallel ? ompt_state_work_parallel : ompt_state_work_serial;
  return ompd_rc_ok;
}

ompd_rc_t
native_get_state (space_t *space, const struct thread_facts *facts,
                  ompt_state_t *state, ompd_wait_id_t *wait_id)
{
  struct thread_record thread;
  gompd_thread_info_t info = { 0 };
  TRY (reread_thread (space, facts, &thread));
  TRY (find_state (space, &thread, &info));
  *state = info.state;
  *wait_id = info.wait_id;
  return ompd_rc_ok;
}

static ompd_rc_t
describe_thread (space_t *space, const struct thread_record *thread,
                 gompd_thread_info_t *result)
{
  gompd_thread_info_t info = { .id = thread->address,
                               .lwp = (int64_t)thread->lwp,
                               .pthread = thread->pthread,
                               .holder_id = thread->holder_id,
                               .is_worker = thread->is_worker };
  TRY (find_state (space, thread, &info));
  if (thread->is_worker)
    {
      struct worker_record worker;
      TRY (read_worker (&space->target, thread->address, &worker));
      info.root_pc = worker.root_pc;
      info.root_sp = worker.root_sp;
      info.stack_size = worker.stack_size;
    }
  *result = info;
  return ompd_rc_ok;
}

ompd_rc_t
native_get_thread_info (space_t *space, gompd_id_t thread,
                        gompd_thread_info_t *info)
{
  struct thread_record record;
  TRY (read_thread (&space->target, thread, &record));
  REQUIRE (is_live (record.generation), ompd_rc_unavailable);
  return describe_thread (space, &record, info);
}

struct visitor
{
  gompd_thread_visitor_t visit;
  void *data;
};

static ompd_rc_t
visit_thread (space_t *space, const struct thread_record *thread, void *data)
{
  const struct visitor *visitor = data;
  gompd_thread_info_t info;
  TRY (describe_thread (space, thread, &info));
  return visitor->visit (&info, visitor->data);
}

ompd_rc_t
native_for_each_thread (space_t *space, gompd_thread_visitor_t visit,
                        void *data)
{
  return walk_threads (space, visit_thread, &(struct visitor){ visit, data });
}

/* Ends the walk with ompd_rc_incomplete at the first worker.  */
static ompd_rc_t
note_root_pc (space_t *space, const struct thread_record *thread, void *unused)
{
  (void)unused;
  struct worker_record worker = { 0 };
  if (thread->is_worker)
    TRY (read_worker (&space->target, thread->address, &worker));
  space->native->cache.worker_root_pc = worker.root_pc;
  return worker.root_pc ? ompd_rc_incomplete : ompd_rc_ok;
}

ompd_rc_t
native_get_worker_root_pc (space_t *space, ompd_addr_t *pc)
{
  if (!space->native->cache.worker_root_pc)
    {
      ompd_rc_t rc = walk_threads (space, note_root_pc, NULL);
      REQUIRE (rc != ompd_rc_ok, ompd_rc_unavailable);
      REQUIRE (rc == ompd_rc_incomplete, rc);
    }
  *pc = space->native->cache.worker_root_pc;
  return ompd_rc_ok;
}

static ompd_rc_t
add_work (space_t *space, ompd_addr_t address, gompd_progress_t *sum)
{
  struct work_record work;
  TRY (read_work (&space->target, address, &work));
  sum->regions += work.regions;
  sum->barriers += work.barriers;
  sum->tasks += work.tasks;
  sum->chunks += work.chunks;
  return ompd_rc_ok;
}

static ompd_rc_t
add_thread_work (space_t *space, const struct thread_record *thread, void *sum)
{
  return add_work (space, thread->work, sum);
}

ompd_rc_t
native_get_progress (space_t *space, gompd_progress_t *progress)
{
  struct roots_record roots;
  *progress = (gompd_progress_t){ 0 };
  TRY (load_roots (space, &roots));
  TRY (add_work (space, roots.ended_work, progress));
  return walk_threads (space, add_thread_work, progress);
}

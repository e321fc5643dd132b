/* Listing and describing threads.  */

#include "space.h"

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
gompd_get_thread_info (ompd_address_space_handle_t *space, gompd_id_t thread,
                       gompd_thread_info_t *info)
{
  CHECK_CALL (space, thread && info);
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
gompd_for_each_thread (ompd_address_space_handle_t *space,
                       gompd_thread_visitor_t visit, void *data)
{
  CHECK_CALL (space, visit);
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
  space->memo.worker_root_pc = worker.root_pc;
  return worker.root_pc ? ompd_rc_incomplete : ompd_rc_ok;
}

ompd_rc_t
gompd_get_worker_root_pc (ompd_address_space_handle_t *space, ompd_addr_t *pc)
{
  CHECK_CALL (space, pc);
  if (!space->memo.worker_root_pc)
    {
      ompd_rc_t rc = walk_threads (space, note_root_pc, NULL);
      REQUIRE (rc != ompd_rc_ok, ompd_rc_unavailable);
      REQUIRE (rc == ompd_rc_incomplete, rc);
    }
  *pc = space->memo.worker_root_pc;
  return ompd_rc_ok;
}

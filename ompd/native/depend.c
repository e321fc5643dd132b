/* The dependences between tasks.  */

#include "depend.h"
#include "ompd/cycle.h"
#include "records.h"

static const gompd_depend_kind_t kinds[] = {
  [GOMP_DEPEND_IN] = gompd_depend_in,
  [GOMP_DEPEND_OUT] = gompd_depend_out,
  [GOMP_DEPEND_INOUT] = gompd_depend_out,
  [GOMP_DEPEND_MUTEXINOUTSET] = gompd_depend_mutexinoutset,
  [GOMP_DEPEND_INOUTSET] = gompd_depend_inoutset,
};

/* Set *TASK to the one whose array of links has LINK.  */
static ompd_rc_t
find_owner (const struct target *target, const struct link_record *link,
            gompd_id_t *task)
{
  struct extra_record extra;
  TRY (read_extra (target,
                   link->address - link->index * SIZE_OF (target, link)
                       - OFFSET_OF (target, extra, links),
                   &extra));
  EXPECT (extra.task && link->index < extra.link_count);
  *task = extra.task;
  return ompd_rc_ok;
}

/* Whether a thread is at work on the queues of TASK and its siblings.  */
static ompd_rc_t
is_changing (const struct target *target, ompd_addr_t task, bool *changing)
{
  struct task_record record;
  struct table_record table;
  TRY (read_task (target, task, &record));
  TRY (read_task (target, record.parent, &record));
  TRY (read_table (target, record.child_dependences, &table));
  *changing = table.lock != 0;
  return ompd_rc_ok;
}

static ompd_rc_t
find_blocker (const struct target *target, const struct link_record *link,
              const struct queue_record *queue, gompd_dependence_t *result)
{
  if (link->granted)
    {
      if (link->kind == GOMP_DEPEND_MUTEXINOUTSET
          && queue->exclusive != result->task)
        result->blocker = queue->exclusive;
      return ompd_rc_ok;
    }
  /* Links are granted one by one, so LINK may be about to join the head.  */
  struct link_record head;
  bool changing = false;
  TRY (read_link (target, queue->first, &head));
  if (!head.granted)
    return ompd_rc_ok;
  if (head.kind == link->kind && link->kind != GOMP_DEPEND_OUT)
    TRY (is_changing (target, result->task, &changing));
  return changing ? ompd_rc_ok : find_owner (target, &head, &result->blocker);
}

static ompd_rc_t
visit_link (const struct target *target, const struct link_record *link,
            gompd_id_t task, const struct queue_record *queue,
            gompd_dependence_visitor_t visit, void *data)
{
  EXPECT (link->kind >= GOMP_DEPEND_IN && link->kind < COUNT_OF (kinds));
  gompd_dependence_t dependence = { .task = task,
                                    .queue = queue->address,
                                    .address = queue->location,
                                    .kind = kinds[link->kind],
                                    .granted = link->granted };
  TRY (find_blocker (target, link, queue, &dependence));
  return visit (&dependence, data);
}

ompd_rc_t
native_for_each_dependence (space_t *space, gompd_id_t task,
                            gompd_dependence_visitor_t visit, void *data)
{
  const struct target *target = &space->target;
  struct task_record record;
  TRY (read_task (target, task, &record));
  if (is_implicit (&record) || record.status == GOMP_TASK_FINISHED)
    return ompd_rc_ok;
  REQUIRE (record.status != GOMP_TASK_FREE, ompd_rc_unavailable);
  if (!record.extra)
    return ompd_rc_ok;

  struct extra_record extra;
  TRY (read_extra (target, record.extra, &extra));
  EXPECT (extra.task == task && extra.link_count <= MAX_LIST_LENGTH);
  SCOPED_CURSOR struct cursor links
      = open_link_array (target, extra.links, extra.link_count);
  while (links.left)
    {
      struct link_record link;
      struct queue_record queue;
      TRY (next_link (&links, &link));
      TRY (read_queue (target, link.queue, &queue));
      /* Every task reads all memory, but the program did not say so.  */
      if (queue.location || link.kind != GOMP_DEPEND_IN || !link.granted)
        TRY (visit_link (target, &link, task, &queue, visit, data));
    }
  return ompd_rc_ok;
}

ompd_rc_t
native_for_each_in_queue (space_t *space, gompd_id_t queue,
                          gompd_dependence_visitor_t visit, void *data)
{
  const struct target *target = &space->target;
  struct queue_record record;
  gompd_id_t task;
  TRY (read_queue (target, queue, &record));

  struct cycle_check chain = { 0 };
  for (struct link_record link = { .next = record.first }; link.next;)
    {
      TRY (follow (&chain, link.next));
      TRY (read_link (target, link.next, &link));
      TRY (find_owner (target, &link, &task));
      TRY (visit_link (target, &link, task, &record, visit, data));
    }
  return ompd_rc_ok;
}

/* Dependences.  The siblings that name an address form a queue, which works
   like a fair reader-writer lock.  Every task also reads "all memory", so that
   writing it orders a task against all others.  A finished task leaves its
   queues, and an empty queue its table.

   The tasks of a mutexinoutset run in the order of their creation, as they do
   on libgomp, so that a sum which they add to is rounded the same way.  */

#include <string.h>

#include "task/depend.h"
#include "base/memory.h"
#include "base/error.h"
#include "sync/spinlock.h"
#include "task/scheduler.h"
#include "team/pool.h"

enum
{
  FIRST_BITS = 4,
  /* A table that has grown beyond this shrinks again once it is empty.  */
  KEPT_BITS = 10
};

/* The compiler's list is either { N, outs, N addresses } or { 0, N, outs,
   mutexinoutsets, ins, N items }.  The addresses come in that order; any items
   after them point to an address and its kind.  */
struct depend_list
{
  size_t count, outs, mutexes, ins;
  void **items;
};

static struct depend_list
decode_list (void **depend)
{
  uintptr_t first = (uintptr_t)depend[0], second = (uintptr_t)depend[1];
  if (first || !second)
    return (struct depend_list){ first, second, 0, first - second,
                                 depend + 2 };
  return (struct depend_list){ second, (uintptr_t)depend[2],
                               (uintptr_t)depend[3], (uintptr_t)depend[4],
                               depend + 5 };
}

static enum gomp_depend_kind
decode_item (const struct depend_list *list, size_t i, void **address)
{
  *address = list->items[i];
  if (i < list->outs)
    return GOMP_DEPEND_OUT;
  if (i < list->outs + list->mutexes)
    return GOMP_DEPEND_MUTEXINOUTSET;
  if (i < list->outs + list->mutexes + list->ins)
    return GOMP_DEPEND_IN;

  void **object = list->items[i];
  uintptr_t kind = (uintptr_t)object[1];
  if (kind < GOMP_DEPEND_IN || kind > GOMP_DEPEND_INOUTSET)
    gomp_fatal ("a depend object is not initialized, or is destroyed");
  *address = object[0];
  return kind == GOMP_DEPEND_INOUT ? GOMP_DEPEND_OUT : kind;
}

size_t
gomp_count_links (void **depend)
{
  return decode_list (depend).count + 1;
}

static size_t
buckets_size (unsigned bits)
{
  return sizeof (struct gomp_depend_queue *) << bits;
}

static struct gomp_depend_queue **
bucket_of (const struct gomp_depend_table *table, const void *address)
{
  return &table->buckets[gomp_hash ((uintptr_t)address, table->bits)];
}

static void
rehash (struct gomp_thread *self, struct gomp_depend_table *table,
        unsigned bits)
{
  struct gomp_depend_queue **old = table->buckets;
  unsigned old_bits = table->bits;
  table->bits = bits;
  table->buckets = memset (gomp_block_take (self, buckets_size (bits)), 0,
                           buckets_size (bits));
  if (!old)
    return;
  for (size_t i = 0; i < (size_t)1 << old_bits; i++)
    for (struct gomp_depend_queue *queue = old[i], *next; queue; queue = next)
      {
        struct gomp_depend_queue **bucket = bucket_of (table, queue->address);
        next = queue->next_in_bucket;
        queue->next_in_bucket = *bucket;
        *bucket = queue;
      }
  gomp_discard_pages (old, buckets_size (old_bits));
  gomp_block_give (self, old, buckets_size (old_bits));
}

static struct gomp_depend_table *
table_of (struct gomp_thread *self, struct gomp_task *parent)
{
  if (!parent->child_dependences)
    {
      struct gomp_depend_table *table = gomp_block_take (self, sizeof *table);
      *table = (struct gomp_depend_table){ .owner = parent->member };
      rehash (self, table, FIRST_BITS);
      parent->child_dependences = table;
    }
  return parent->child_dependences;
}

void
gomp_free_dependences (struct gomp_thread *self, struct gomp_task *parent)
{
  struct gomp_depend_table *table = parent->child_dependences;
  parent->child_dependences = NULL;
  gomp_block_give (self, table->buckets, buckets_size (table->bits));
  gomp_block_give (self, table, sizeof *table);
}

static struct gomp_depend_queue *
find_queue (struct gomp_thread *self, struct gomp_depend_table *table,
            void *address)
{
  if (!address)
    return &table->all_memory;
  struct gomp_depend_queue **bucket = bucket_of (table, address), *queue;
  for (queue = *bucket; queue; queue = queue->next_in_bucket)
    if (queue->address == address)
      return queue;

  queue = gomp_block_take (self, sizeof *queue);
  *queue = (struct gomp_depend_queue){ .address = address,
                                       .next_in_bucket = *bucket };
  *bucket = queue;
  if (++table->queues > 1u << table->bits)
    rehash (self, table, table->bits + 1);
  return queue;
}

static void
drop_queue (struct gomp_thread *self, struct gomp_depend_table *table,
            struct gomp_depend_queue *queue)
{
  struct gomp_depend_queue **link = bucket_of (table, queue->address);
  while (*link != queue)
    link = &(*link)->next_in_bucket;
  *link = queue->next_in_bucket;
  gomp_block_give (self, queue, sizeof *queue);
  if (--table->queues == 0 && table->bits > KEPT_BITS)
    rehash (self, table, FIRST_BITS);
}

static struct gomp_task_extra *
extra_of (struct gomp_depend_link *link)
{
  return (void *)((char *)(link - link->index)
                  - offsetof (struct gomp_task_extra, links));
}

/* Whether the tasks of two links in one queue may run at the same time.  */
static bool
are_compatible (const struct gomp_depend_link *a,
                const struct gomp_depend_link *b)
{
  return a->kind == b->kind
         && (a->kind == GOMP_DEPEND_IN || a->kind == GOMP_DEPEND_INOUTSET);
}

static bool
may_be_granted (const struct gomp_depend_link *link)
{
  const struct gomp_depend_link *previous = link->previous;
  return !previous || (previous->granted && are_compatible (previous, link));
}

static void
add_link (struct gomp_task_extra *extra, struct gomp_depend_queue *queue,
          enum gomp_depend_kind kind)
{
  struct gomp_depend_link *link = queue->last;
  if (link && link >= extra->links && link < extra->links + extra->link_count)
    {
      /* Named twice.  Two different kinds exclude all that "out" does.  */
      extra->unmet -= !link->granted;
      if (link->kind != kind)
        link->kind = GOMP_DEPEND_OUT;
    }
  else
    {
      link = &extra->links[extra->link_count];
      *link = (struct gomp_depend_link){ .previous = queue->last,
                                         .queue = queue,
                                         .index = extra->link_count++,
                                         .kind = kind };
      *(queue->last ? &queue->last->next : &queue->first) = link;
      queue->last = link;
    }
  link->granted = may_be_granted (link);
  extra->unmet += !link->granted;
}

#define FOR_EACH_LINK(link, extra)                                            \
  for (struct gomp_depend_link *link = (extra)->links;                        \
       link < (extra)->links + (extra)->link_count; link++)

/* Mark the siblings that the undeferred TASK must wait for, so that its parent
   can run those first.  */
static void
mark_awaited (const struct gomp_task *task)
{
  FOR_EACH_LINK (link, task->extra)
    for (struct gomp_depend_link *earlier = link->previous;
         earlier && !link->granted; earlier = earlier->previous)
      if (!are_compatible (earlier, link))
        store_relaxed (&extra_of (earlier)->awaited, true);
}

/* Keep the count of blocked tasks in TASK's group.  The table is locked.  */
static void
count_blocked (const struct gomp_task *task, int change)
{
  if (task->flags & GOMP_TASK_IN_GROUP)
    store_relaxed (&task->group->blocked, task->group->blocked + change);
}

bool
gomp_add_dependences (struct gomp_thread *self, struct gomp_task *task,
                      void **depend)
{
  struct gomp_depend_table *table = table_of (self, task->parent);
  struct depend_list list = decode_list (depend);

  gomp_spinlock_lock (&table->lock);
  add_link (task->extra, &table->all_memory, GOMP_DEPEND_IN);
  for (size_t i = 0; i < list.count; i++)
    {
      void *address;
      enum gomp_depend_kind kind = decode_item (&list, i, &address);
      add_link (task->extra, find_queue (self, table, address), kind);
    }
  bool ready = !task->extra->unmet;
  task->stamp = table->created++;
  if (!ready)
    count_blocked (task, 1);
  if (!ready && task->flags & GOMP_TASK_UNDEFERRED)
    mark_awaited (task);
  store_relaxed (&table->tasks, table->tasks + 1);
  in_program_order ();
  store_relaxed (&task->status, ready ? GOMP_TASK_QUEUED : GOMP_TASK_BLOCKED);
  gomp_spinlock_unlock (&table->lock);
  return ready;
}

/* What one task's end sets free.  */
struct release
{
  struct gomp_depend_table *table;
  struct gomp_task *ready;
  size_t count; /* Of READY.  */
  bool wake_parent;
};

static void
release_task (struct release *release, struct gomp_task *task)
{
  count_blocked (task, -1);
  if (task->flags & GOMP_TASK_UNDEFERRED)
    {
      release->wake_parent = true;
      /* Sequentially consistent: the parent watches this, and may sleep.  */
      store_seq_cst (&task->status, GOMP_TASK_QUEUED);
      return;
    }
  task->next = release->ready;
  release->ready = task;
  release->count++;
  store_relaxed (&task->status, GOMP_TASK_QUEUED);
}

static void
remove_link (struct gomp_thread *self, struct release *release,
             struct gomp_depend_link *link)
{
  struct gomp_depend_queue *queue = link->queue;
  *(link->previous ? &link->previous->next : &queue->first) = link->next;
  *(link->next ? &link->next->previous : &queue->last) = link->previous;

  if (!link->previous)
    for (link = link->next; link && !link->granted && may_be_granted (link);
         link = link->next)
      {
        link->granted = true;
        if (!--extra_of (link)->unmet)
          release_task (release, extra_of (link)->task);
      }
  if (!queue->first && queue->address)
    drop_queue (self, release->table, queue);
}

/* Take the first COUNT tasks from *LIST, and return them in order of creation,
   which is how libgomp queues them.  This is a merge sort.  */
static struct gomp_task *
sort_by_age (struct gomp_task **list, size_t count)
{
  struct gomp_task *sorted = *list, **end = &sorted;
  if (count == 1)
    {
      *list = sorted->next;
      sorted->next = NULL;
      return sorted;
    }
  struct gomp_task *a = sort_by_age (list, count / 2);
  struct gomp_task *b = sort_by_age (list, count - count / 2);
  while (a && b)
    {
      struct gomp_task **older = a->stamp < b->stamp ? &a : &b;
      *end = *older;
      end = &(*older)->next;
      *older = *end;
    }
  *end = a ? a : b;
  return sorted;
}

struct gomp_task *
gomp_remove_dependences (struct gomp_thread *self, struct gomp_task *task)
{
  struct gomp_depend_table *table = task->parent->child_dependences;
  struct release release = { .table = table };
  gomp_spinlock_lock (&table->lock);
  FOR_EACH_LINK (link, task->extra)
    remove_link (self, &release, link);
  /* Release: pairs with gomp_dependent_count.  */
  store_release (&table->tasks, table->tasks - 1);
  gomp_spinlock_unlock (&table->lock);
  if (release.wake_parent)
    gomp_wake_member (table->owner);
  return release.count > 1 ? sort_by_age (&release.ready, release.count)
                           : release.ready;
}

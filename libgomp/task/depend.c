/* Dependences.  The siblings that name an address form a queue, which works
   like a fair reader-writer lock.  Every task also reads "all memory", so that
   writing it orders a task against all others.  A finished task leaves its
   queues, and an empty queue its table.  */

#include <string.h>

#include "task/depend-table.h"
#include "task/depend.h"
#include "sync/mutex.h"
#include "sync/pool.h"
#include "task/scheduler.h"

enum
{
  FIRST_BITS = 4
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

bool
gomp_has_dependents (const struct gomp_task *parent)
{
  /* Acquire: pairs with gomp_remove_dependences.  */
  return parent->child_dependences
         && load_acquire (&parent->child_dependences->tasks);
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
  table->queues--;
  gomp_block_give (self, queue, sizeof *queue);
}

static struct gomp_task_extra *
extra_of (struct gomp_depend_link *link)
{
  return (void *)((char *)(link - link->index)
                  - offsetof (struct gomp_task_extra, links));
}

/* Whether LINK can be granted along with PREVIOUS, which may be null.  */
static bool
may_follow (const struct gomp_depend_link *previous,
            const struct gomp_depend_link *link)
{
  return !previous
         || (previous->granted && previous->kind == link->kind
             && link->kind != GOMP_DEPEND_OUT);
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
  link->granted = may_follow (link->previous, link);
  extra->unmet += !link->granted;
  extra->has_mutex |= kind == GOMP_DEPEND_MUTEXINOUTSET;
}

#define FOR_EACH_LINK(link, extra)                                            \
  for (struct gomp_depend_link *link = (extra)->links;                        \
       link < (extra)->links + (extra)->link_count; link++)

/* All of TASK's links are granted.  Take every mutexinoutset that it is in, or
   none and wait for one.  */
static bool
take_mutexes (struct gomp_task *task)
{
  if (!task->extra->has_mutex)
    return true;
  FOR_EACH_LINK (link, task->extra)
    if (link->queue->exclusive)
      {
        task->next = link->queue->contenders;
        link->queue->contenders = task;
        return false;
      }
  FOR_EACH_LINK (link, task->extra)
    if (link->kind == GOMP_DEPEND_MUTEXINOUTSET)
      link->queue->exclusive = task;
  return true;
}

static void
add_to (uint32_t *counter, int amount)
{
  store_release (counter, *counter + amount);
}

bool
gomp_add_dependences (struct gomp_thread *self, struct gomp_task *task,
                      void **depend)
{
  struct gomp_depend_table *table = table_of (self, task->parent);
  struct depend_list list = decode_list (depend);

  gomp_mutex_lock (&table->lock);
  add_link (task->extra, &table->all_memory, GOMP_DEPEND_IN);
  for (size_t i = 0; i < list.count; i++)
    {
      void *address;
      enum gomp_depend_kind kind = decode_item (&list, i, &address);
      add_link (task->extra, find_queue (self, table, address), kind);
    }
  bool ready = !task->extra->unmet && take_mutexes (task);
  add_to (&table->tasks, 1);
  add_to (&table->runnable, ready);
  in_program_order ();
  store_relaxed (&task->status, ready ? GOMP_TASK_QUEUED : GOMP_TASK_BLOCKED);
  gomp_mutex_unlock (&table->lock);
  return ready;
}

/* What one task's end sets free.  */
struct release
{
  struct gomp_depend_table *table;
  struct gomp_task *ready;
  bool wake_parent;
};

static void
release_task (struct release *release, struct gomp_task *task)
{
  if (!take_mutexes (task))
    return;
  add_to (&release->table->runnable, 1);
  if (task->flags & GOMP_TASK_UNDEFERRED)
    release->wake_parent = true;
  else
    {
      task->next = release->ready;
      release->ready = task;
    }
  /* Release: the parent of an undeferred task watches this.  */
  store_release (&task->status, GOMP_TASK_QUEUED);
}

static void
remove_link (struct gomp_thread *self, struct release *release,
             struct gomp_depend_link *link)
{
  struct gomp_depend_queue *queue = link->queue;
  *(link->previous ? &link->previous->next : &queue->first) = link->next;
  *(link->next ? &link->next->previous : &queue->last) = link->previous;

  while (queue->contenders && !queue->exclusive)
    {
      struct gomp_task *task = queue->contenders;
      queue->contenders = task->next;
      release_task (release, task);
    }
  if (!link->previous)
    for (link = link->next;
         link && !link->granted && may_follow (link->previous, link);
         link = link->next)
      {
        link->granted = true;
        if (!--extra_of (link)->unmet)
          release_task (release, extra_of (link)->task);
      }
  if (!queue->first && queue->address)
    drop_queue (self, release->table, queue);
}

static void
unlock_and_wake (struct gomp_depend_table *table, bool wake_parent)
{
  struct gomp_member *owner = table->owner;
  uint32_t wake_at = load_relaxed (&table->wake_at);
  wake_parent |= wake_at && (table->tasks <= wake_at || !table->runnable);
  gomp_mutex_unlock (&table->lock);
  if (wake_parent)
    {
      /* An update that changes nothing orders our stores for gomp_notify.  */
      fetch_add (&owner->team->wakeups.sleepers, 0, SEQ_CST);
      gomp_notify (&owner->team->wakeups, gomp_member_wake_mask (owner->num));
    }
}

void
gomp_dependent_detached (struct gomp_task *task)
{
  struct gomp_depend_table *table = task->parent->child_dependences;
  gomp_mutex_lock (&table->lock);
  add_to (&table->runnable, -1);
  unlock_and_wake (table, false);
}

struct gomp_task *
gomp_remove_dependences (struct gomp_thread *self, struct gomp_task *task,
                         const struct gomp_timing *timing)
{
  struct release release = { .table = task->parent->child_dependences };
  gomp_mutex_lock (&release.table->lock);
  if (task->extra->has_mutex)
    FOR_EACH_LINK (link, task->extra)
      if (link->queue->exclusive == task)
        link->queue->exclusive = NULL;
  FOR_EACH_LINK (link, task->extra)
    remove_link (self, &release, link);

  if (timing && task->fn)
    gomp_weigh_dependent (release.table, timing);
  if (!(task->flags & GOMP_TASK_HAS_EVENT))
    add_to (&release.table->runnable, -1);
  add_to (&release.table->tasks, -1);
  unlock_and_wake (release.table, release.wake_parent);
  return release.ready;
}

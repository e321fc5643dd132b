/* The registry of threads; see struct gomp_index.  */

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "debug/registry.h"
#include "base/memory.h"
#include "base/self.h"
#include "sync/mutex.h"

uint32_t gomp_registry_mutex;

/* How many threads have room reserved, but are not yet registered.  */
static uint32_t reservations;

static struct gomp_index_slot *
find_slot (struct gomp_index *index, uintptr_t key)
{
  uint32_t mask = (1u << index->bits) - 1, at = gomp_hash (key, index->bits);
  while (index->slots[at].key && index->slots[at].key != key)
    at = (at + 1) & mask;
  return &index->slots[at];
}

static void
insert (struct gomp_index *index, uintptr_t key, struct gomp_thread *thread)
{
  struct gomp_index_slot *slot = find_slot (index, key);
  index->used += !slot->key;
  slot->key = key;
  in_program_order ();
  slot->thread = thread;
}

/* Replace *ROOT by a table for all threads, with or without those it
   has.  It is at most a quarter full, so that rebuilding is rare.  */
static void
rebuild (struct gomp_index **root, bool keep)
{
  struct gomp_index *old = *root;
  unsigned bits = 4;
  while (1u << bits < 4 * gomp_thread_count)
    bits++;
  struct gomp_index *index
      = gomp_allocate (sizeof *index + (sizeof index->slots[0] << bits));
  index->bits = bits;
  for (uint32_t i = 0; old && i < 1u << old->bits; i++)
    if (old->slots[i].thread && keep)
      insert (index, old->slots[i].key, old->slots[i].thread);
  gomp_roots.stamp
      = (uint64_t)getpid () << 32 | (uint32_t)(gomp_roots.stamp + 1);
  in_program_order ();
  *root = index;
  in_program_order ();
  free (old);
}

static void
make_room (struct gomp_index **root)
{
  if (!*root || 2 * ((*root)->used + reservations) > 1u << (*root)->bits)
    rebuild (root, true);
}

void
gomp_registry_reserve (void)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  reservations++;
  store_relaxed (&gomp_thread_count, gomp_thread_count + 1);
  make_room (&gomp_roots.by_lwp);
  make_room (&gomp_roots.by_pthread);
  gomp_mutex_unlock (&gomp_registry_mutex);
}

void
gomp_registry_cancel (void)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  reservations--;
  store_relaxed (&gomp_thread_count, gomp_thread_count - 1);
  gomp_mutex_unlock (&gomp_registry_mutex);
}

static void
enter (struct gomp_thread *self)
{
  self->lwp = syscall (SYS_gettid);
  store_relaxed (&self->pthread, pthread_self ());
  insert (gomp_roots.by_lwp, self->lwp, self);
  insert (gomp_roots.by_pthread, (uintptr_t)self->pthread, self);
  in_program_order ();
  self->generation |= GOMP_GENERATION_LIVE;
}

void
gomp_register (struct gomp_thread *self)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  reservations--;
  enter (self);
  gomp_mutex_unlock (&gomp_registry_mutex);
}

/* A debugger sums the counts of all threads, and the sums must not fall.  */
static void
keep_work_counts (struct gomp_thread *self)
{
  struct gomp_work_counts *ended = &gomp_roots.ended_work;
  ended->regions += exchange (&self->work.regions, 0, RELAXED);
  ended->barriers += exchange (&self->work.barriers, 0, RELAXED);
  ended->tasks += exchange (&self->work.tasks, 0, RELAXED);
  ended->chunks += exchange (&self->work.chunks, 0, RELAXED);
}

void
gomp_unregister (struct gomp_thread *self)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  self->generation++;
  in_program_order ();
  find_slot (gomp_roots.by_lwp, self->lwp)->thread = NULL;
  find_slot (gomp_roots.by_pthread, (uintptr_t)self->pthread)->thread = NULL;
  store_relaxed (&gomp_thread_count, gomp_thread_count - 1);
  keep_work_counts (self);
  gomp_mutex_unlock (&gomp_registry_mutex);
}

void
gomp_registry_after_fork (struct gomp_thread *self)
{
  struct gomp_index *index = gomp_roots.by_lwp;
  for (uint32_t i = 0; index && i < 1u << index->bits; i++)
    if (index->slots[i].thread && index->slots[i].thread != self)
      index->slots[i].thread->generation++;

  reservations = 0;
  gomp_thread_count = self != NULL;
  rebuild (&gomp_roots.by_lwp, false);
  rebuild (&gomp_roots.by_pthread, false);
  if (self)
    enter (self);
}

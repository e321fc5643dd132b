/* The records of gompd's runtime, and what the reader keeps for a target.
   libgomp/records.h says what each field means.  */

#ifndef OMPD_NATIVE_RECORDS_H
#define OMPD_NATIVE_RECORDS_H

#include "libgomp/codes.h"
#include "ompd/layout.h"
#include "ompd/map.h"
#include "ompd/reader.h"

RECORDS (DEFINE_RECORD)

#define MAX_PATH_POINTERS 3

/* The way to an ICV.  Add the first offset to the address of its home.  Then,
   for each pointer, read it there and add the next offset.  */
struct path
{
  enum icv_home home;
  int8_t width; /* 0 if this runtime lacks the ICV.  */
  uint8_t pointers;
  uint16_t offsets[MAX_PATH_POINTERS + 1];
};

/* The fields of a member record that never change.  */
struct membership
{
  ompd_addr_t task, team; /* TASK is the implicit one.  */
  uint64_t num;
};

/* Facts already read.  They cannot go out of date while the target runs, so
   they spare reads without risking a stale answer.  A walk over all threads
   needs each of the three caches to keep its lead in bench/ompd-walk.sh.  */
#define MEMBERSHIP_CACHE_BITS 6
#define REGION_CACHE_SIZE 16
struct cache
{
  /* The roots' stamp when the cache was filled.  It changes when INDEX is
     replaced, and when a tool keeps its handle but reruns the program.  */
  uint64_t stamp;
  ompd_addr_t worker_root_pc;
  struct index_record index;
  struct membership memberships[1 << MEMBERSHIP_CACHE_BITS];
  struct region_facts regions[REGION_CACHE_SIZE];
  unsigned regions_added;
};

/* The results of search.c, which hold while the target stays stopped.  */
struct searches
{
  bool has_holders, has_unfinished;
  struct map holders; /* From holder id to thread.  */
  /* From a task, taskgroup or team to an unfinished task that it waits for. */
  struct map unfinished;
  /* From a barrier or workshare to the thread it waits for, or to 0.  */
  struct map awaited_members;
};

struct native
{
  /* From the descriptor.  */
  uint32_t layout_version;
  ompd_addr_t variables[VARIABLE_COUNT]; /* 0 for one that it lacks.  */
  struct shape shapes[RECORD_COUNT];
  struct path paths[PATH_COUNT];

  struct cache cache;
  struct searches searches;
};

static inline bool
is_live (uint64_t generation)
{
  return generation & GOMP_GENERATION_LIVE;
}

static inline bool
is_implicit (const struct task_record *task)
{
  return task->flags & GOMP_TASK_IMPLICIT;
}

/* Read the ICV that the path WHICH leads to, given the address of its home.
   ompd_rc_unavailable if this runtime lacks it.  */
ompd_rc_t read_path (const space_t *space, enum icv_path which,
                     ompd_addr_t home, uint64_t *value);

/* This also empties the cache if that has gone out of date.  */
ompd_rc_t load_roots (space_t *space, struct roots_record *roots);
ompd_rc_t load_settings (const space_t *space,
                         struct settings_record *settings);

#endif

/* Where the time of a process goes, by parallel region.  */

#include "report/profile.h"

#include <stdlib.h>

#define MAX_REGIONS_SHOWN 5
#define MIN_SHARE_SHOWN 0.02
/* If a team works for more than this part of its time, its waits are of no
   interest.  */
#define GOOD_BALANCE 0.9

#define SERIAL "outside parallel regions"

/* Ways to say what a team waits for, the most precise first.  */
enum wording
{
  THREAD_AND_POSITION,
  THREAD_ONLY,
  POSITION_ONLY,
  WAIT_ONLY,
  WORDINGS
};

struct region_time
{
  const char *name;
  size_t samples, last_sample;
  double threads, working;         /* Summed over the samples.  */
  struct groups awaited[WORDINGS]; /* Each with its weight.  */
  struct groups positions;         /* Of the working threads; likewise.  */
};

bool
is_waiting (const struct inspect_activity *thread)
{
  return thread->blocked || thread->asleep || thread->idle
         || starts_with (thread->state, "ompt_state_wait");
}

const char *
position_of (struct arena *arena, const struct inspect_activity *thread)
{
  if (!thread->call)
    return thread->where;
  return *thread->where ? arena_format (arena, "%s, called from %s",
                                        thread->call, thread->where)
                        : thread->call;
}

static void
add_weight (struct profile *profile, struct groups *groups, const char *text,
            double weight)
{
  struct group *group = group_for_text (&profile->arena, groups, text);
  if (!group->data)
    group->data = NEW (&profile->arena, double);
  *(double *)group->data += weight;
}

/* Return the text in GROUPS that has more than half of TOTAL, or null.  */
static const char *
majority (const struct groups *groups, double total)
{
  FOR_EACH (struct group, group, groups->all)
    if (*(double *)group->data > total / 2)
      return group->key;
  return NULL;
}

/* Count the region called NAME as under way in the latest sample.  */
static struct region_time *
note_region (struct profile *profile, const char *name)
{
  struct group *group
      = group_for_text (&profile->arena, &profile->regions, name);
  if (!group->data)
    group->data = NEW (&profile->arena, struct region_time);
  struct region_time *region = group->data;
  region->name = group->key;
  region->samples += region->last_sample != profile->samples;
  region->last_sample = profile->samples;
  return region;
}

/* Threads of one region that wait for the same others.  */
struct waiters
{
  struct region_time *region;
  const struct inspect_lwps *awaited;
};

/* Share the time of COUNT WAITERS among those that they wait for.  */
static void
blame (struct profile *profile, const struct waiters *waiters, size_t count,
       const struct map *threads, struct arena *scratch)
{
  struct groups *awaited = waiters->region->awaited;
  double weight = (double)count / waiters->awaited->count;
  for (size_t i = 0; i < waiters->awaited->count; i++)
    {
      const struct inspect_activity *thread
          = map_get (threads, waiters->awaited->items[i]);
      if (!thread)
        continue;
      add_weight (profile, &awaited[THREAD_ONLY],
                  arena_format (scratch, "the others mostly wait for %s",
                                thread->name),
                  weight);
      if (!*thread->where)
        continue;
      add_weight (profile, &awaited[THREAD_AND_POSITION],
                  arena_format (scratch,
                                "the others mostly wait for %s, in %s",
                                thread->name, thread->where),
                  weight);
      add_weight (profile, &awaited[POSITION_ONLY],
                  arena_format (scratch,
                                "the others mostly wait for a thread in %s",
                                thread->where),
                  weight);
    }
}

static void
add_thread (struct profile *profile, struct region_time *region,
            const struct inspect_activity *thread, struct arena *scratch)
{
  region->threads++;
  if (!is_waiting (thread))
    {
      region->working++;
      if (*thread->where)
        add_weight (profile, &region->positions, thread->where, 1);
    }
  /* One that is about to go on has only the runtime's overhead to show.  */
  else if (!thread->blocked && starts_with (thread->state, "ompt_state_wait"))
    add_weight (profile, &region->awaited[WAIT_ONLY],
                "mostly in the runtime, between short pieces of work", 1);
  else if (thread->summary)
    add_weight (profile, &region->awaited[WAIT_ONLY],
                arena_format (scratch, "mostly %s%s%s", thread->summary,
                              *thread->where ? ", in " : "", thread->where),
                1);
}

/* Outside regions, count OpenMP's initial threads, or else the first thread,
   but not helpers that merely wait.  */
static bool
counts_as_serial (const struct activities *threads, size_t index)
{
  const struct inspect_activity *thread = &threads->items[index];
  return !thread->idle && (!index || thread->in_team || !is_waiting (thread));
}

void
profile_add (struct profile *profile, const struct activities *threads)
{
  struct arena scratch = { 0 };
  struct map by_lwp = { 0 };
  struct groups waits = { 0 };
  bool parallel = false;
  profile->samples++;
  for (size_t i = 0; i < threads->count; i++)
    {
      struct inspect_activity *thread = &threads->items[i];
      map_put (&scratch, &by_lwp, thread->lwp, thread);
      if (!thread->region)
        continue;
      parallel = true;
      struct waiters key
          = { note_region (profile, thread->region), thread->waits_for };
      add_thread (profile, key.region, thread, &scratch);
      if (!key.awaited->count)
        continue;
      struct group *group = group_for (&scratch, &waits, &key, sizeof key);
      PUSH (&scratch, group->members, thread);
    }
  FOR_EACH (struct group, group, waits.all)
    blame (profile, group->key, group->members.count, &by_lwp, &scratch);

  for (size_t i = 0; i < threads->count && !parallel; i++)
    if (counts_as_serial (threads, i))
      add_thread (profile, note_region (profile, SERIAL), &threads->items[i],
                  &scratch);
  arena_clear (&scratch);
}

/* What there is to say about REGION, or null.  */
static const char *
remark_on (struct profile *profile, const struct region_time *region)
{
  const char *text = NULL;
  for (int i = 0; i < WORDINGS && !text
                  && region->working < GOOD_BALANCE * region->threads;
       i++)
    text = majority (&region->awaited[i], region->threads - region->working);
  if (text)
    return text;
  text = majority (&region->positions, region->threads);
  return text ? arena_format (&profile->arena, "mostly in %s", text) : NULL;
}

static int
longest_first (const void *a, const void *b)
{
  const struct region_time *left = (*(struct group *const *)a)->data;
  const struct region_time *right = (*(struct group *const *)b)->data;
  return left->samples != right->samples
             ? COMPARE (right->samples, left->samples)
             : strcmp (left->name, right->name);
}

static json_t *
percent (double part, double whole)
{
  return json_integer ((json_int_t)(100 * part / whole + 0.5));
}

json_t *
profile_to_json (struct profile *profile)
{
  json_t *rows = json_array ();
  list_sort (&profile->regions.all, longest_first);
  FOR_EACH (struct group, group, profile->regions.all)
    {
      const struct region_time *region = group->data;
      if (json_array_size (rows) == MAX_REGIONS_SHOWN
          || (json_array_size (rows)
              && region->samples < MIN_SHARE_SHOWN * profile->samples))
        break;
      json_array_append_new (
          rows,
          json_pack ("{ss so so ss?}", "region", region->name, "share",
                     percent (region->samples, profile->samples), "working",
                     percent (region->working, region->threads), "remark",
                     remark_on (profile, region)));
    }
  return rows;
}

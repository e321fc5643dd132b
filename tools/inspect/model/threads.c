/* The front end's threads and frames, matched with the runtimes' threads.  */

#include "inspect/model/snapshot.h"

static uint64_t
own_lwp (const struct inspect_thread *ids)
{
  return ids->inner_lwp ? ids->inner_lwp : ids->lwp;
}

struct agent *
find_agent (struct runtime *runtime, const struct inspect_thread *ids)
{
  uint64_t key = ids->pthread ? ids->pthread : own_lwp (ids);
  ompd_thread_id_t kind
      = ids->pthread ? OMPD_THREAD_ID_PTHREAD : OMPD_THREAD_ID_LWP;
  ompd_thread_handle_t *handle;
  gompd_id_t id = 0;
  if (key
      && succeeded (runtime,
                    ompd_get_thread_handle (runtime->space, kind, sizeof key,
                                            &key, &handle),
                    "its threads"))
    {
      gompd_thread_id (handle, &id);
      ompd_rel_thread_handle (handle);
    }
  return get_agent (runtime, id);
}

/* A thread that several runtimes know can wait in only one of them.  */
static uint64_t
busyness (const struct agent *agent)
{
  return !agent || !agent->task ? agent != NULL
         : agent->wait.kind != gompd_wait_none
             ? UINT64_MAX
             : 2ULL + agent->region->info.level;
}

struct agent *
find_busy_agent (struct inspect_target *target,
                 const struct inspect_thread *ids)
{
  struct agent *best = NULL;
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      struct agent *agent = find_agent (runtime, ids);
      if (busyness (agent) > busyness (best))
        best = agent;
    }
  return best;
}

static struct thread *
add_thread (struct state *state, const struct inspect_thread *ids)
{
  struct thread *thread = NEW (&state->arena, struct thread);
  thread->ids = *ids;
  thread->order = state->threads.count;
  PUSH (&state->arena, state->threads, thread);
  if (ids->pthread)
    map_put (&state->arena, &state->threads_by_pthread, ids->pthread, thread);
  else
    map_put (&state->arena, &state->threads_by_lwp, own_lwp (ids), thread);
  return thread;
}

void
inspect_reply_thread (struct inspect_target *target,
                      const struct inspect_thread *ids, const char *label)
{
  struct state *state = &target->state;
  struct thread *thread = add_thread (state, ids);
  thread->label = escape (&state->arena, label);
  thread->listed = true;
  map_put (&state->arena, &state->threads_by_id, ids->id, thread);
}

const struct list *
all_threads (struct inspect_target *target)
{
  if (!target->state.threads_listed)
    target->callbacks.list_threads (target->context);
  target->state.threads_listed = true;
  return &target->state.threads;
}

struct thread *
thread_of (struct runtime *runtime, gompd_id_t id)
{
  struct agent *agent = get_agent (runtime, id);
  if (!agent || agent->thread)
    return agent ? agent->thread : NULL;

  struct state *state = &runtime->target->state;
  all_threads (runtime->target);
  struct thread *thread
      = map_get (&state->threads_by_pthread, agent->info.pthread);
  if (!thread)
    thread = map_get (&state->threads_by_lwp, agent->info.lwp);
  /* Only damage gives a thread two parts in one runtime.  */
  for (struct agent *other = thread ? thread->agent : NULL; other;
       other = other->next)
    if (other->runtime == runtime)
      thread = NULL;
  if (!thread)
    thread = add_thread (
        state, &(struct inspect_thread){ .lwp = agent->info.lwp,
                                         .pthread = agent->info.pthread });
  struct agent **link = &thread->agent;
  while (busyness (*link) >= busyness (agent))
    link = &(*link)->next;
  agent->next = *link;
  *link = agent;
  return agent->thread = thread;
}

struct thread *
find_thread (struct inspect_target *target, const struct inspect_thread *ids)
{
  all_threads (target);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      struct agent *agent = find_agent (runtime, ids);
      if (agent)
        thread_of (runtime, agent->info.id);
    }
  return map_get (&target->state.threads_by_id, ids->id);
}

static int
compare_threads (const void *a, const void *b)
{
  return COMPARE ((*(struct thread *const *)a)->order,
                  (*(struct thread *const *)b)->order);
}

void
sort_threads (struct list *threads)
{
  list_sort (threads, compare_threads);
  size_t kept = 0;
  for (size_t i = 0; i < threads->count; i++)
    if (!kept || threads->items[i] != threads->items[kept - 1])
      threads->items[kept++] = threads->items[i];
  threads->count = kept;
}

void
inspect_reply_frame (struct inspect_target *target, uint64_t pc, uint64_t sp,
                     uint64_t flags)
{
  struct thread *thread = target->reply;
  if (thread->frames.count < (size_t)thread->frame_limit)
    PUSH (&target->state.arena, thread->frames,
          (struct inspect_frame){ pc, sp, flags });
}

void
load_frames (struct inspect_target *target, struct thread *thread, int limit)
{
  if (!thread->listed || thread->ids.running || limit <= thread->frame_limit
      || thread->frames.count < (size_t)thread->frame_limit)
    return;
  thread->frames.items = NULL;
  thread->frames.count = 0;
  thread->frame_limit = limit;
  target->reply = thread;
  target->callbacks.list_frames (target->context, thread->ids.id, limit);
}

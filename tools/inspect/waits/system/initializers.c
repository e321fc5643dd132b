/* Waits for another thread to finish an initialization that runs only once:
   that of a C++ static variable, or the routine given to pthread_once.
   Neither records who runs it, but that thread's stack shows it.  */

#include "inspect/waits/system/initializers.h"

#include <linux/futex.h>

/* libstdc++'s guard has a byte each for "done", "begun" and "has waiters".  */
#define GUARD_AWAITED 0x10100

/* The low bits of a pthread_once_t.  The others count forks.  */
#define ONCE_STATE_MASK 3
#define ONCE_BEGUN 1

/* Code in the same small function is at most this far away.  */
#define NEARBY 512

enum fit
{
  NO_FIT,
  SAME_FUNCTION,
  SAME_GUARD
};

struct search
{
  struct inspect_target *target;
  uint64_t guard;
  uint64_t site; /* Where the waiter is, in the function that has the guard. */
  /* How well a frame fits the thread that runs the initialization.  */
  enum fit (*fit) (const struct search *, const struct thread *, size_t index);
};

/* Return the only thread that fits best, or null.  */
static struct thread *
search_stacks (const struct search *search)
{
  struct thread *found = NULL;
  enum fit best = NO_FIT;
  FOR_EACH (struct thread, thread, *all_threads (search->target))
    {
      load_frames (search->target, thread, SEARCHED_FRAMES);
      enum fit fit = NO_FIT;
      for (size_t i = 0; i < thread->frames.count && i < SEARCHED_FRAMES; i++)
        {
          enum fit frame_fit = search->fit (search, thread, i);
          fit = frame_fit > fit ? frame_fit : fit;
        }
      if (fit != NO_FIT && fit >= best)
        found = fit > best ? thread : NULL;
      best = fit > best ? fit : best;
    }
  return found;
}

static void
find_initializer (const struct search *search, struct wait *wait)
{
  struct arena *arena = &search->target->state.arena;
  struct map *known = &system_state (search->target)->initializers;
  struct thread **found = map_get (known, search->guard);
  if (!found && wait->held_up && search->site && known->count < MAX_SEARCHES)
    {
      found = NEW (arena, struct thread *);
      *found = search_stacks (search);
      map_put (arena, known, search->guard, found);
    }
  wait->holder = found && wait->held_up ? *found : NULL;
  wait->holder_status = wait->holder ? HOLDER_LIKELY : HOLDER_NOT_RECORDED;
}

static bool
waits_on (const struct search *search, const struct thread *thread)
{
  struct futex_wait futex;
  return futex_wait_of (search->target, (struct thread *)thread, &futex)
         && futex.address == search->guard;
}

/* The function with the variable may be inlined anywhere.  Its call of the
   constructor has the line of its call that waits.  */
static enum fit
fits_static (const struct search *search, const struct thread *thread,
             size_t index)
{
  struct inspect_target *target = search->target;
  uint64_t address = address_in_frame (thread, index);
  if (address == search->site || is_system_code (target, address)
      || (index
          && frame_matches (target, thread, index - 1, "cxa_guard_acquire*")
          && waits_on (search, thread)))
    return NO_FIT;
  const struct location *wanted = code_at (target, search->site)->items;
  bool follows = address - search->site < NEARBY;
  if (!wanted->symbol)
    return follows ? SAME_FUNCTION : NO_FIT;

  enum fit fit = NO_FIT;
  const struct code *code = code_at (target, address);
  for (size_t i = 0; i < code->count && fit != SAME_GUARD; i++)
    if (code->items[i].function == wanted->function)
      fit = (wanted->line ? code->items[i].line == wanted->line : follows)
                ? SAME_GUARD
                : SAME_FUNCTION;
  return fit;
}

static const char *
name_static (struct inspect_target *target, const struct wait *wait)
{
  static const char prefix[] = "guard variable for ";
  const char *guard = data_at (target, wait->object);
  const struct location *function
      = wait->detail ? code_at (target, wait->detail)->items : NULL;
  const char *where = function && function->symbol
                          ? SAY (target, " in %s", function->function)
                          : "";
  if (!starts_with (guard, prefix))
    return SAY (target, "the initialization of a static variable%s", where);
  const char *name = guard + strlen (prefix), *scope = strrchr (name, ':');
  return SAY (target, "the initialization of %s%s",
              scope && *where ? scope + 1 : name, where);
}

static const struct wait_kind static_variable
    = { "static_initializer", "for the initialization of a static variable",
        .name_object = name_static, "begun by" };

bool
find_static_wait (struct waiter *waiter, struct wait *wait)
{
  /* That value is all there is to go by if libstdc++ is linked in and
     stripped.  Its futex is not private, though no other process has it.  */
  if (waiter->futex.expected != GUARD_AWAITED || waiter->futex.is_private
      || waiter->futex.timed)
    return false;
  int acquire = find_caller (waiter, "cxa_guard_acquire*");
  if (acquire < 0 && is_libc_wait (waiter))
    return false;
  size_t caller = (acquire >= 0 ? (size_t)acquire : waiter->libc_frames) + 1;
  wait->kind = &static_variable;
  wait->detail = caller < waiter->thread->frames.count
                     ? address_in_frame (waiter->thread, caller)
                     : 0;
  set_local (waiter, wait);
  find_initializer (&(struct search){ waiter->target, wait->object,
                                      wait->detail, fits_static },
                    wait);
  return true;
}

/* The same function waits and runs the routine.  While it runs one, it keeps
   the guard's address, in most builds in its frame, to reset the guard if the
   thread is cancelled.  */
static enum fit
fits_once (const struct search *search, const struct thread *thread,
           size_t index)
{
  struct inspect_target *target = search->target;
  uint64_t address = address_in_frame (thread, index);
  if (address == search->site
      || address - search->site + NEARBY > (uint64_t)2 * NEARBY
      || symbol_start (target, address) != symbol_start (target, search->site))
    return NO_FIT;
  return span_has_pointer (target, frame_span (thread, index), search->guard)
             ? SAME_GUARD
             : SAME_FUNCTION;
}

static const char *
name_once (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "the one-time initialization under");
}

static const struct wait_kind once = { "once", "for a one-time initialization",
                                       .name_object = name_once, "begun by" };

bool
find_once_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  uint64_t operation = system_call_of (target, waiter->thread)->arguments[1];
  if ((waiter->futex.expected & ONCE_STATE_MASK) != ONCE_BEGUN
      || (uint32_t)operation != FUTEX_WAIT_PRIVATE || waiter->futex.timed)
    return false;
  if (!is_inside (waiter, "pthread_once*") && !is_unnamed_libc_wait (waiter))
    return false;
  wait->kind = &once;
  /* The function makes the call itself, on i386 through the vDSO.  */
  size_t frame = is_inside (waiter, "kernel_vsyscall");
  uint64_t site = frame < waiter->thread->frames.count
                      ? address_in_frame (waiter->thread, frame)
                      : 0;
  find_initializer (&(struct search){ target, wait->object, site, fits_once },
                    wait);
  return true;
}

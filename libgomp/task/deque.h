/* A member's queue of ready tasks, after Chase and Lev.  The owner pushes and
   pops at the bottom; thieves take from the top.  The indices only ever count
   on, and may wrap.  */

#ifndef GOMP_DEQUE_H
#define GOMP_DEQUE_H

#include "records.h"

struct gomp_deque_slots
{
  uint32_t mask;
  struct gomp_deque_slots *outgrown; /* A thief may still read it.  */
  struct gomp_task *tasks[];
};

#pragma GCC visibility push(hidden)

/* Make room for one more task in MEMBER's deque.  */
void gomp_deque_make_room (struct gomp_member *member);

#pragma GCC visibility pop

/* For the owner: whether at least COUNT tasks are queued.  */
INLINE bool
gomp_deque_holds (struct gomp_member *member, uint32_t count)
{
  uint32_t bottom = member->deque.bottom;
  if (bottom - member->known_top < count)
    return false;
  /* Acquire: the thieves have read the slots that this frees.  */
  member->known_top = load_acquire (&member->deque.top);
  return bottom - member->known_top >= count;
}

/* For the owner, who needs only an estimate.  */
INLINE uint32_t
gomp_deque_length (const struct gomp_deque *deque)
{
  uint32_t top = load_relaxed (&deque->top);
  return deque->bottom - top;
}

INLINE void
gomp_deque_push (struct gomp_member *member, struct gomp_task *task)
{
  struct gomp_deque *deque = &member->deque;
  uint32_t bottom = deque->bottom;
  if (unlikely (!deque->slots
                || bottom - member->known_top > deque->slots->mask))
    gomp_deque_make_room (member);
  store_relaxed (&deque->slots->tasks[bottom & deque->slots->mask], task);
  /* Release: publishes the task.  */
  store_release (&deque->bottom, bottom + 1);
}

/* For the owner: the newest task, or null.  */
INLINE struct gomp_task *
gomp_deque_pop (struct gomp_member *member)
{
  struct gomp_deque *deque = &member->deque;
  if (deque->bottom == member->known_top)
    return NULL;

  /* Sequentially consistent: we see a thief's claim, or it sees ours.  */
  uint32_t at = deque->bottom - 1;
  store_seq_cst (&deque->bottom, at);
  uint32_t top = member->known_top = load_seq_cst (&deque->top);
  struct gomp_task *task = deque->slots->tasks[at & deque->slots->mask];
  if (likely ((int32_t)(at - top) > 0))
    return task;

  /* It was the last, if any, and thieves compete for that one.  */
  if (top != at || !compare_exchange (&deque->top, &top, at + 1, SEQ_CST))
    task = NULL;
  store_relaxed (&deque->bottom, at + 1);
  member->known_top = at + 1;
  return task;
}

/* For a thief: the oldest task and in *AT its index, or null.  Until claimed,
   it may be run and reused at any moment.  */
INLINE struct gomp_task *
gomp_deque_peek (struct gomp_deque *deque, uint32_t *at)
{
  *at = load_seq_cst (&deque->top);
  if ((int32_t)(load_seq_cst (&deque->bottom) - *at) <= 0)
    return NULL;
  struct gomp_deque_slots *slots = load_acquire (&deque->slots);
  return load_relaxed (&slots->tasks[*at & slots->mask]);
}

INLINE bool
gomp_deque_claim (struct gomp_deque *deque, uint32_t at)
{
  return compare_exchange (&deque->top, &at, at + 1, SEQ_CST);
}

/* For the owner: the oldest task, or null.  */
INLINE struct gomp_task *
gomp_deque_shift (struct gomp_member *member)
{
  struct gomp_deque *deque = &member->deque;
  while (gomp_deque_holds (member, 1))
    {
      uint32_t at = member->known_top;
      if (gomp_deque_claim (deque, at))
        {
          member->known_top = at + 1;
          return deque->slots->tasks[at & deque->slots->mask];
        }
    }
  return NULL;
}

#endif

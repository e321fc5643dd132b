/* Waits for a read-write lock.  glibc records its writer, but no readers.  */

#include "inspect/waits/system/rwlock.h"

#define ANY_VALUE (-1)

/* The words that threads wait on.  glibc 2.25 changed the algorithm.  */
static const struct futex_word
{
  bool for_writer, is_old;
  int offset, expected;
} words[] = {
  { false, false, 8, 3 },        /* For the end of a write phase.  */
  { true, false, 8, 2 },         /* For the end of a read phase.  */
  { true, false, 12, 3 },        /* For another writer.  */
  { false, true, 8, ANY_VALUE }, /* The old words count wake-ups.  */
  { true, true, 12, ANY_VALUE },
  { false, false, 0, ANY_VALUE }, /* Behind a writer that has preference.  */
};

static bool
fits (struct inspect_target *target, const struct futex_word *word,
      uint64_t lock)
{
  /* The old lock starts with a mutex of one word, and counts the readers and
     the writers that wait.  The new one has padding in place of the counts. */
  if (word->is_old)
    {
      uint64_t waiting = int_at (target, lock + (word->for_writer ? 20 : 16));
      return int_at (target, lock) <= 2 && waiting && waiting <= MAX_TID;
    }
  return int_at (target, lock + 8) <= 3 && int_at (target, lock + 12) <= 3
         && int_at (target, lock + 16) == 0 && int_at (target, lock + 20) == 0;
}

static const char *
name_rwlock (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "read-write lock");
}

static const struct wait_kind rwlock
    = { "rwlock", "for a read-write lock", .name_object = name_rwlock,
        "held by", .is_lock = true };

bool
find_rwlock_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  const struct futex_wait *futex = &waiter->futex;
  bool is_writer = is_inside (waiter, "pthread_rwlock_*wrlock*");
  if (!is_writer && !is_inside (waiter, "pthread_rwlock_*rdlock*"))
    return false;
  wait->kind = &rwlock;
  wait->holder_status = HOLDER_NOT_RECORDED;

  for (size_t i = 0; i < LENGTH (words); i++)
    {
      const struct futex_word *word = &words[i];
      uint64_t lock = futex->address - word->offset;
      if (word->for_writer != is_writer || lock % target->pointer_size
          || (word->expected != ANY_VALUE
              && (uint32_t)word->expected != futex->expected)
          || !fits (target, word, lock))
        continue;
      wait->object = lock;
      uint64_t writer
          = int_at (target, lock + (target->pointer_size == 8 ? 24 : 28));
      if (writer > MAX_TID)
        wait->holder_status = HOLDER_INVALID;
      else if (futex->unchanged)
        set_holder (target, wait, writer, !futex->is_private);
      if (wait->holder)
        set_local (waiter, wait);
      break;
    }
  return true;
}

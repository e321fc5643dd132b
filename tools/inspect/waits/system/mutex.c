/* Waits for a pthread mutex, and for the locks that are made of one.  */

#include "inspect/waits/system/mutex.h"

#include <linux/futex.h>

#include "inspect/waits/system/fortran.h"

/* The bits of a mutex's kind.  */
enum
{
  TYPE_MASK = 3,
  RECURSIVE = 1,
  ERROR_CHECKING = 2,
  ROBUST = 16,
  PRIORITY_INHERITANCE = 32,
  PRIORITY_CEILING = 64,
  SHARED = 128,
  ELISION_FLAGS = 256 | 512,
  ALL_KIND_BITS = TYPE_MASK | ROBUST | PRIORITY_INHERITANCE | PRIORITY_CEILING
                  | SHARED | ELISION_FLAGS
};

/* A priority ceiling lies in the word, above these bits.  */
#define BELOW_CEILING 0x7ffff

struct mutex
{
  uint64_t address, word, users, kind;
  uint64_t owner; /* 0 for a moment while it is taken or released.  */
  bool valid;     /* It is as glibc could have left it.  */
};

static struct mutex
read_mutex (struct inspect_target *target, uint64_t address)
{
  bool wide = target->pointer_size == 8;
  struct mutex mutex = {
    .address = address,
    .word = int_at (target, address),
    .owner = int_at (target, address + 8),
    .users = int_at (target, address + (wide ? 12 : 16)),
    .kind = int_at (target, address + (wide ? 16 : 12)),
  };
  bool counts
      = (mutex.kind & TYPE_MASK) == RECURSIVE
        || mutex.kind & (ROBUST | PRIORITY_INHERITANCE | PRIORITY_CEILING);
  /* The kernel must be able to find the owner of these, so the word has it. */
  bool word_has_owner = mutex.kind & (ROBUST | PRIORITY_INHERITANCE);
  if (word_has_owner)
    mutex.owner = mutex.word & FUTEX_TID_MASK;
  /* Only a robust mutex is in a list.  On 32 bits, counters overlay that.  */
  mutex.valid
      = !(mutex.kind & ~(uint64_t)ALL_KIND_BITS) && mutex.owner <= MAX_TID
        && (word_has_owner || (mutex.word & BELOW_CEILING) <= CONTENDED)
        && (counts || int_at (target, address + 4) == 0)
        && (mutex.kind & ROBUST || !wide
            || pointer_at (target, address + 24) == 0);
  return mutex;
}

/* Whether glibc would wait for MUTEX by the call that FUTEX describes.  */
static bool
fits_call (const struct mutex *mutex, const struct futex_wait *futex)
{
  if (!mutex->valid || futex->is_pi != !!(mutex->kind & PRIORITY_INHERITANCE)
      || futex->is_private != !(mutex->kind & (SHARED | ROBUST)))
    return false;
  return futex->is_pi
         || (mutex->kind & ROBUST
                 ? futex->expected & FUTEX_WAITERS
                 : (futex->expected & BELOW_CEILING) == CONTENDED);
}

static const char *
name_mutex (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "mutex");
}

/* Nothing stops another thread from unlocking a mutex of the default type. */
static const struct wait_kind plain_mutex
    = { "mutex",   "for a mutex",   .name_object = name_mutex,
        "held by", .is_lock = true, .may_be_semaphore = true };
static const struct wait_kind checked_mutex
    = { "mutex", "for a mutex", .name_object = name_mutex, "held by",
        .is_lock = true };
static const struct wait_kind loader_lock
    = { "loader", "for the dynamic loader's lock", .held_by = "held by",
        .is_lock = true };

static bool
is_in_loader (struct inspect_target *target, uint64_t address)
{
  return is_system_code (target, address)
         && starts_with (file_name (module_at (target, address)), "ld");
}

static void
describe_mutex (struct waiter *waiter, const struct mutex *mutex,
                struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  int type = (int)(mutex->kind & TYPE_MASK);
  bool checked = type == RECURSIVE || type == ERROR_CHECKING
                 || mutex->kind & (ROBUST | PRIORITY_INHERITANCE);
  wait->object = mutex->address;
  if (!mutex->valid)
    {
      wait->kind = &plain_mutex;
      wait->holder_status = HOLDER_INVALID;
      return;
    }
  wait->kind = is_in_loader (target, mutex->address) ? &loader_lock
               : checked                             ? &checked_mutex
                                                     : &plain_mutex;
  if (!checked)
    describe_fortran_unit (waiter, wait);

  /* With priority inheritance, the kernel makes the waiter the owner before it
     wakes it.  A robust mutex goes to a waiter once its owner has ended.  */
  bool is_held
      = waiter->futex.is_pi ? waiter->futex.unchanged : mutex->word != 0;
  set_holder (target, wait, is_held ? mutex->owner : 0,
              mutex->kind & (SHARED | ROBUST));
  wait->held_up |= wait->holder || wait->holder_lwp;
  /* To lock a shared mutex twice may be to wait for another process.  */
  if (wait->holder && (checked || wait->holder != waiter->thread))
    set_local (waiter, wait);
}

static const struct wait_kind refused_mutex
    = { .name = "mutex", .summary = "for a mutex with priority inheritance" };

/* The kernel refuses a wait with priority inheritance that would close a
   cycle, or whose owner is gone.  glibc then forgets the mutex, and sleeps for
   ever on a word in its own frame.  */
static bool
was_refused (struct waiter *waiter)
{
  const struct futex_wait *futex = &waiter->futex;
  if (futex->expected || futex->timed
      || !(is_unnamed_libc_wait (waiter)
           || is_inside (waiter, "pthread_mutex_lock*")))
    return false;
  int named = find_frame (waiter, "pthread_mutex_lock*");
  size_t frame = named >= 0 ? (size_t)named : waiter->libc_frames - 1;
  struct span span = frame_span (waiter->thread, frame);
  return futex->address >= span.start && futex->address < span.end;
}

bool
find_mutex_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  const struct futex_wait *futex = &waiter->futex;
  if (was_refused (waiter))
    {
      wait->kind = &refused_mutex;
      wait->holder_status = HOLDER_REFUSED;
      set_local (waiter, wait);
      return true;
    }
  struct mutex mutex = read_mutex (target, futex->address);
  mutex.valid = fits_call (&mutex, futex);
  /* With a live owner the data alone is proof, as in a stripped static
     program.  The functions for the rarer kinds have no name.  */
  bool is_mutex
      = mutex.valid && mutex.owner && mutex.users
        && (thread_by_tid (target, mutex.owner) || is_libc_wait (waiter));
  if (!is_mutex
      && !((mutex.valid || futex->expected == CONTENDED)
           && is_inside (waiter, "pthread_mutex_*lock*")))
    return false;
  describe_mutex (waiter, &mutex, wait);
  return true;
}

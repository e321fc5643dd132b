/* Sleeping and waking, on futexes.  */

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sync/futex.h"

/* Return the result or the negated error, and leave the program's errno.  */
static long
futex (uint32_t *word, int operation, uint32_t value, const long *time,
       uint32_t wake_mask)
{
  int saved_errno = errno;
  long result = syscall (SYS_futex, word, operation | FUTEX_PRIVATE_FLAG,
                         value, time, NULL, wake_mask);
  if (result < 0)
    result = -errno;
  errno = saved_errno;
  return result;
}

bool
gomp_futex_wait (uint32_t *word, uint32_t expected, uint32_t wake_mask,
                 uint64_t deadline)
{
  /* The kernel's timespec for this call, whatever the size of time_t.  */
  long time[2] = { deadline / 1000000000, deadline % 1000000000 };
  return futex (word, FUTEX_WAIT_BITSET, expected, deadline ? time : NULL,
                wake_mask)
         != -ETIMEDOUT;
}

bool
gomp_futex_wake (uint32_t *word, int count, uint32_t wake_mask)
{
  return futex (word, FUTEX_WAKE_BITSET, count, NULL, wake_mask) > 0;
}

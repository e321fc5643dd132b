/* The critical construct, and atomics that the CPU cannot do.  */

#include "records.h"
#include "sync/mutex.h"
#include "team/thread.h"

EXPORT void
GOMP_critical_start (void)
{
  gomp_mutex_acquire (gomp_self (), &gomp_critical_mutex, GOMP_WAIT_CRITICAL);
}

EXPORT void
GOMP_critical_end (void)
{
  gomp_mutex_unlock (&gomp_critical_mutex);
}

/* The compiler provides a zeroed, pointer-sized variable for each name.  */
EXPORT void
GOMP_critical_name_start (uint32_t *mutex)
{
  gomp_mutex_acquire (gomp_self (), mutex, GOMP_WAIT_NAMED_CRITICAL);
}

EXPORT void
GOMP_critical_name_end (uint32_t *mutex)
{
  gomp_mutex_unlock (mutex);
}

EXPORT void
GOMP_atomic_start (void)
{
  gomp_mutex_acquire (gomp_self (), &gomp_atomic_mutex, GOMP_WAIT_ATOMIC);
}

EXPORT void
GOMP_atomic_end (void)
{
  gomp_mutex_unlock (&gomp_atomic_mutex);
}

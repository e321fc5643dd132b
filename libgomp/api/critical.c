/* The critical construct, and atomics that the CPU cannot do.  */

#include "debug/events.h"
#include "records.h"
#include "sync/mutex.h"
#include "team/thread.h"

EXPORT void
GOMP_critical_start (void)
{
  gomp_mutex_acquire (gomp_self (), &gomp_critical_mutex, GOMP_WAIT_CRITICAL);
  gomp_on_locked (&gomp_critical_mutex);
}

EXPORT void
GOMP_critical_end (void)
{
  gomp_on_unlock (&gomp_critical_mutex);
  gomp_mutex_unlock (&gomp_critical_mutex);
}

/* The compiler provides a zeroed, pointer-sized variable for each name.  */
EXPORT void
GOMP_critical_name_start (uint32_t *mutex)
{
  gomp_mutex_acquire (gomp_self (), mutex, GOMP_WAIT_NAMED_CRITICAL);
  gomp_on_locked (mutex);
}

EXPORT void
GOMP_critical_name_end (uint32_t *mutex)
{
  gomp_on_unlock (mutex);
  gomp_mutex_unlock (mutex);
}

EXPORT void
GOMP_atomic_start (void)
{
  gomp_mutex_acquire (gomp_self (), &gomp_atomic_mutex, GOMP_WAIT_ATOMIC);
  gomp_on_atomic_begin ();
}

EXPORT void
GOMP_atomic_end (void)
{
  gomp_on_atomic_end ();
  gomp_mutex_unlock (&gomp_atomic_mutex);
}

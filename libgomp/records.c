/* The variables from which a debugger finds the runtime's records.  */

#include "records.h"

struct gomp_roots gomp_roots __attribute__ ((used));

uint32_t gomp_critical_mutex OWN_LINE, gomp_atomic_mutex OWN_LINE;

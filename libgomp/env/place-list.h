/* Sets of CPUs, and the list of places.  */

#ifndef GOMP_PLACE_LIST_H
#define GOMP_PLACE_LIST_H

#include <sched.h>

#include "base/text.h"

/* The most CPUs that Linux can be configured for.  */
#define GOMP_MAX_CPUS 8192
#define GOMP_MAX_PLACES 8192

/* Room for any set.  Only the first gomp_cpu_set_size bytes are used.  */
typedef cpu_set_t gomp_cpus[GOMP_MAX_CPUS / CPU_SETSIZE];

#pragma GCC visibility push(hidden)

extern size_t gomp_cpu_set_size;

/* Note which CPUs the calling thread may use, and return how many.  Empties
   the place list.  Comes before all else here.  */
unsigned gomp_find_cpus (void);

/* Those that it may use now.  */
void gomp_current_cpus (gomp_cpus cpus);

/* The lowest member of SET from FIRST on, or -1.  */
int gomp_next_cpu (const cpu_set_t *set, unsigned first);

/* Put SET as "0-3,8", or with LENGTHS as "0:4,8".  */
void gomp_put_cpus (struct gomp_text *text, const cpu_set_t *set,
                    bool lengths);

/* PLACE is below gomp_settings.num_places.  */
cpu_set_t *gomp_place_cpus (unsigned place);

/* Make the place list from the value of OMP_PLACES or GOMP_CPU_AFFINITY.  If
   it is bad or names no usable CPU, leave the list empty and return false.  */
bool gomp_parse_places (const char *value);
bool gomp_parse_cpu_affinity (const char *value);

#pragma GCC visibility pop

#define FOR_EACH_CPU(cpu, set)                                                \
  for (int cpu = -1; (cpu = gomp_next_cpu (set, cpu + 1)) >= 0;)

#endif

/* Telling which release of GCC's libgomp a target has, and where its variables
   are, or why it cannot be read.  */

#ifndef OMPD_STOCK_IDENTIFY_H
#define OMPD_STOCK_IDENTIFY_H

#include "image.h"
#include "ompd/stock/layouts.h"

struct build
{
  struct image image;
  const struct layout *layout;
  struct shape shapes[RECORD_COUNT];
  /* Holds the distance from a thread's pointer to its record, once the dynamic
     linker has relocated the library.  */
  ompd_addr_t tls_slot;
  ompd_addr_t critical_mutex, atomic_mutex;
  ompd_addr_t default_icvs; /* Those of a thread that has no task.  */
};

/* Fill in BUILD and the rest of TARGET for the library that has code at
   ADDRESS.  If the result is ompd_rc_incompatible, *REASON is as for
   gompd_open_runtime.  */
ompd_rc_t identify_build (struct target *target, ompd_addr_t address,
                          struct build *build, const char **reason);

/* Set *ADDRESS to that of the variable that the exported function GETTER
   returns.  ompd_rc_unavailable if there is none, or it does anything else. */
ompd_rc_t find_variable (const struct target *target,
                         const struct build *build, const char *getter,
                         ompd_addr_t *address);

#endif

/* The OpenMP runtimes that a process has loaded.  */

#ifndef MODEL_RUNTIMES_H
#define MODEL_RUNTIMES_H

#include "gompd.h"
#include "inspect/containers.h"
#include "inspect/inspect.h"

/* A runtime that libgompd can read.  It is also libgompd's address space
 * context.  */
struct runtime
{
  struct inspect_target *target;
  uint64_t descriptor; /* The address of the symbol that it was found by.  */
  ompd_address_space_handle_t *space;
  gompd_process_info_t info;
  const char *module;
  bool stock;    /* It is GCC's own libgomp.  */
  bool embedded; /* It is linked statically, so MODULE holds other code too. */

  /* These go with the state.  */
  bool in_snapshot;
  bool has_threads, has_waits; /* See stock/stock.h.  */
  struct map omp_threads, regions, tasks, taskgroups;
};

/* Fill in the runtimes, the status and the complaint of the target's symbols.
 */
void find_runtimes (struct inspect_target *);

/* The address of the symbol NAME for libgompd, or 0.  Of the runtimes, it is
   shown only RUNTIME.  */
uint64_t runtime_symbol (struct runtime *, const char *name);

/* The module of LLVM's or Intel's runtime, or null if neither is loaded.  */
const char *foreign_runtime (struct inspect_target *);

/* Return whether RC is good.  If not, note that WHAT could not be read.  */
bool succeeded (struct runtime *, ompd_rc_t rc, const char *what);

#endif

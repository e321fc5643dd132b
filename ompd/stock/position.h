/* What the tool supplies: the threads, and where each of them is.  */

#ifndef OMPD_STOCK_POSITION_H
#define OMPD_STOCK_POSITION_H

#include "ompd/stock/code/spin.h"
#include "state.h"

struct position
{
  bool is_known, in_runtime;
  struct watch watch; /* What it sleeps or spins on in the runtime.  */
  /* Whether the tool has named the routine that the program called, and the
     wait that this makes: gompd_wait_none for any other routine of the
     runtime.  */
  bool has_routine;
  gompd_wait_kind_t routine;
};

/* POSITION starts as zeros.  */
ompd_rc_t find_position (space_t *space, int64_t lwp,
                         struct position *position);

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t stock_supply_threads (space_t *space,
                                const gompd_native_thread_t *threads,
                                size_t count);
ompd_rc_t stock_supply_position (space_t *space, int64_t lwp,
                                 const gompd_position_t *position);

#endif

/* The descriptor that glibc keeps for each thread.  A pthread_t is the address
   of one.  */

#ifndef NPTL_H
#define NPTL_H

#include "inspect/model/target.h"

/* The address of the descriptor's thread id, which is the LWP in the process's
   own PID namespace.  This is what locks record of their holders.  */
uint64_t tid_address (const struct inspect_target *, uint64_t pthread);

/* Set *TID to that id.  It is 0 or -1 once the thread has ended.  */
bool read_tid (struct inspect_target *, uint64_t pthread, uint64_t *tid);

/* Whether PTHREAD is the descriptor of a thread that has ended.  glibc keeps
   those in a list, until it reuses or frees their stacks.  */
bool is_ended_thread (struct inspect_target *, uint64_t pthread);

/* Set *OFFSET to how far the thread pointer lies above the descriptor.  */
bool thread_pointer_offset (struct inspect_target *, uint64_t *offset);

/* The descriptors in glibc's own lists, as far as they can be read.  That
   takes glibc 2.34.  The result lasts as long as the state.  */
struct addresses list_pthreads (struct inspect_target *);

#endif

/* What stepper.c, which runs a program, shares with invariants.c.  */

#ifndef STEPPER_H
#define STEPPER_H

#include <gompd.h>

#include "tool.h"

struct stepped_thread
{
  pid_t lwp;
  uint64_t pc, sp;
  /* Its top task when it was last seen, if that was held up.  */
  gompd_id_t held_task;
};

extern struct stepped_thread threads[16];
extern size_t thread_count;
extern ompd_address_space_handle_t *space;

bool is_program_code (uint64_t address);

/* Ask everything, and check that the answers can be true.  */
void check_invariants (void);

/* Print what the handles say at the breakpoint NAME in THREAD.  */
void print_event (const struct stepped_thread *thread, const char *name);

/* Release the handles that check_invariants keeps, and return how many it has
   seen go stale.  */
long release_kept_handles (void);

#endif

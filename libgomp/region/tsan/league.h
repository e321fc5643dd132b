/* Spreading the teams of a league over threads, so that their races show.  */

#ifndef GOMP_TSAN_LEAGUE_H
#define GOMP_TSAN_LEAGUE_H

#include "records.h"

/* A teams construct.  */
struct gomp_league_spec
{
  void (*fn) (void *);
  void *data;
  unsigned size, thread_limit;
  bool in_target; /* FN and DATA are then the target region's.  */
};

#pragma GCC visibility push(hidden)

/* SELF has met the construct SPEC.  Return its first team, once that may run.
   This sets the size in SPEC if another thread has decided it.  */
unsigned gomp_first_league_team (struct gomp_thread *self,
                                 struct gomp_league_spec *spec);

/* SELF has run team NUM.  Return its next one, once that may run, or else the
   league's size.  The thread that began the league waits for its end.  */
unsigned gomp_next_league_team (struct gomp_thread *self, unsigned num);

#pragma GCC visibility pop

#endif

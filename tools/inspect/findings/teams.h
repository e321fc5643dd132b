/* What the runtime has recorded of a team's past: why it is smaller than the
   program asked for, and where it fell out of step.  */

#ifndef FINDINGS_TEAMS_H
#define FINDINGS_TEAMS_H

#include "inspect/findings/findings.h"

/* This comes after the findings on hangs, and accounts for no thread.  */
void find_short_teams (struct inspect_target *);
wording say_short_team;

/* The barriers of REGION that its threads have reached by different calls.  */
const struct divergences *read_divergences (struct region *region);
/* A clause on the first of those that are on different lines, or "".  */
const char *say_divergence (struct region *region, const struct divergences *);

#endif

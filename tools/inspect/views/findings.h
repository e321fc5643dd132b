/* Findings as text: a headline, and rows on the threads.  */

#ifndef VIEWS_FINDINGS_H
#define VIEWS_FINDINGS_H

#include "inspect/findings/findings.h"

/* Rows that say what a thread does, and where.  Unless ALL_WAITERS, those that
   are only held up as a result are left out where the cause allows.  */
struct table finding_details (struct inspect_target *, const struct finding *,
                              bool all_waiters);

/* Print all findings, or that there are none.  */
void print_findings (FILE *, struct inspect_target *, bool all_waiters,
                     bool color);

#endif

/* Standard output and standard error, as places for reports.  */

#ifndef REPORT_H
#define REPORT_H

#include <stdbool.h>
#include <stddef.h>

#include "report/dot.h"
#include "report/json.h"

/* Whether FD is a terminal that wants colour.  */
bool wants_color (int fd);
/* Flush standard output, and return the exit status.  */
int finish_output (size_t processes, bool deadlock);

#endif

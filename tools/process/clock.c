/* Time in seconds.  */

#include "process/clock.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BLANKS " \t\r\n"
/* About 30 years.  A longer time is as good as this, which fits any time_t. */
#define MAX_SECONDS 1e9

double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

void
sleep_for (double seconds)
{
  time_t whole = seconds;
  if (seconds > 0)
    nanosleep (&(struct timespec){ whole, (seconds - whole) * 1e9 }, NULL);
}

bool
parse_time (const char *text, double *seconds)
{
  static const char units[] = "smhd";
  static const int unit_seconds[] = { 1, 60, 60 * 60, 24 * 60 * 60 };
  char *end;
  double value = strtod (text, &end);
  /* The comparison is false for NaN too.  */
  if (end == text || !(value >= 0))
    return false;
  end += strspn (end, BLANKS);
  const char *unit
      = *end ? strchr (units, tolower ((unsigned char)*end)) : NULL;
  if (unit)
    {
      value *= unit_seconds[unit - units];
      end++;
    }
  *seconds = value < MAX_SECONDS ? value : MAX_SECONDS;
  return !end[strspn (end, BLANKS)];
}

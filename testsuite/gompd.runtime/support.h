/* What the runtime's tests share.  */

#ifndef SUPPORT_H
#define SUPPORT_H

#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define PRAGMA(...) _Pragma (#__VA_ARGS__)
#define COUNT_OF(array) ((int)(sizeof (array) / sizeof (array)[0]))

/* Wait until CONDITION holds.  If it never does, the harness ends the test. */
#define AWAIT(condition)                                                      \
  while (!(condition))                                                        \
  sched_yield ()

static inline int
peek (const int *counter)
{
  return __atomic_load_n (counter, __ATOMIC_SEQ_CST);
}

/* Add one to COUNTER, and return what it was.  */
static inline int
bump (int *counter)
{
  return __atomic_fetch_add (counter, 1, __ATOMIC_SEQ_CST);
}

/* Return once COUNT callers are here at the same time.  */
static inline void
meet (int *arrivals, int count)
{
  bump (arrivals);
  AWAIT (peek (arrivals) >= count);
}

/* Check that each of COUNT MARKS is 1, and clear it.  */
static inline void
check_each_once (int *marks, int count)
{
  for (int i = 0; i < count; i++)
    {
      CHECK (marks[i] == 1);
      marks[i] = 0;
    }
}

/* How many threads run a region that asks for SIZE.  */
static inline int
headcount (int size)
{
  int present = 0;
#pragma omp parallel num_threads(size)
  bump (&present);
  return present;
}

/* The number after FIELD, such as "Threads:", in the kernel's status file.  */
static inline long
process_status (const char *field)
{
  char line[256];
  long value = -1;
  FILE *file = fopen ("/proc/self/status", "r");
  CHECK (file);
  while (fgets (line, sizeof line, file))
    if (strncmp (line, field, strlen (field)) == 0)
      value = strtol (line + strlen (field), NULL, 10);
  fclose (file);
  CHECK (value >= 0);
  return value;
}

/* The kernel's state letter of THREAD.  */
static inline char
thread_state (pid_t thread)
{
  char path[64], state = 0;
  snprintf (path, sizeof path, "/proc/self/task/%d/stat", thread);
  FILE *file = fopen (path, "r");
  CHECK (file && fscanf (file, "%*d (%*[^)]) %c", &state) == 1);
  fclose (file);
  return state;
}

struct scenario
{
  const char *name;
  void (*run) (void);
};

/* The main function of a program whose argument picks one of SCENARIOS.  */
#define RUN_SCENARIO(scenarios)                                               \
  int main (int argc, char **argv)                                            \
  {                                                                           \
    for (int i = 0; i < COUNT_OF (scenarios); i++)                            \
      if (argc == 2 && strcmp (argv[1], scenarios[i].name) == 0)              \
        return scenarios[i].run (), 0;                                        \
    return 2;                                                                 \
  }

#endif

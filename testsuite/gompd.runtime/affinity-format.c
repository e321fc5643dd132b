/* Expanding affinity formats.  */

#include <pthread.h>

#include "support.h"

static void
expect (const char *format, const char *expected)
{
  char text[300];
  CHECK (omp_capture_affinity (text, sizeof text, format)
         == strlen (expected));
  CHECK (strcmp (text, expected) == 0);
}

int
main (void)
{
  char text[300], host[100];
  expect ("%t/%T %L %n/%N %a 100%%", "0/1 0 0/1 -1 100%");
  expect ("%4a|%.4a|%0.4a|%0.3N|%1a", "-1  |  -1|-001|001|-1");
  CHECK (gethostname (host, sizeof host) == 0);
  snprintf (text, sizeof text, "%s %d 0x%018lx", host, getpid (),
            (unsigned long)pthread_self ());
  expect ("%H %P %0.20i", text);
  expect ("%{host} %{process_id} %0.20{native_thread_id}", text);

  omp_set_affinity_format ("%{thread_num} of %{num_threads}");
  CHECK (omp_get_affinity_format (text, 5) == 31 && !strcmp (text, "%{th"));
  CHECK (omp_get_affinity_format (NULL, 0) == 31);
  CHECK (omp_capture_affinity (text, 3, NULL) == 6 && !strcmp (text, "0 "));
  CHECK (omp_capture_affinity (NULL, 0, "%5000n") == 5000);

#pragma omp teams num_teams(2)
#pragma omp parallel num_threads(3)
  if (omp_get_team_num () == 1 && omp_get_thread_num () == 2)
    {
      expect ("", "2 of 3");
#pragma omp parallel
      expect ("%{team_num} %{num_teams} %{nesting_level} %{ancestor_tnum}",
              "1 2 2 2");
    }

  cpu_set_t one;
  int cpu = sched_getcpu ();
  CPU_ZERO (&one);
  CPU_SET (cpu, &one);
  CHECK (sched_setaffinity (0, sizeof one, &one) == 0);
  CHECK (omp_get_num_procs () == 1);
  snprintf (text, sizeof text, "%d %4d", cpu, cpu);
  expect ("%A %0.4{thread_affinity}", text);
  return 0;
}

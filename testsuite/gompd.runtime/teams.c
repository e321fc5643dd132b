/* Leagues of teams, on their own and in target regions.  */

#include <limits.h>

#include "support.h"

static int marks[100];

static void
check_team (int teams, int limit)
{
  int team = omp_get_team_num ();
  CHECK (omp_get_num_teams () == teams && omp_get_thread_limit () == limit);
  CHECK (omp_get_level () == 1 && omp_get_num_threads () == limit);
  bump (&marks[team * limit + omp_get_thread_num ()]);
#pragma omp parallel
#pragma omp task
  CHECK (omp_get_team_num () == team && omp_get_num_threads () == 1);
}

int
main (void)
{
  omp_set_max_active_levels (2);
#pragma omp teams num_teams(5) thread_limit(3)
#pragma omp parallel num_threads(8)
  check_team (5, 3);
  check_each_once (marks, 15);

#pragma omp target teams num_teams(4) thread_limit(2)
#pragma omp parallel num_threads(8)
  check_team (4, 2);
  check_each_once (marks, 8);
  CHECK (omp_get_num_teams () == 1 && omp_get_team_num () == 0);
  CHECK (omp_get_thread_limit () == INT_MAX);

  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
#pragma omp teams distribute num_teams(2 : 7) reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  CHECK (sum == 9900);

  CHECK (omp_get_max_teams () == 0 && omp_get_teams_thread_limit () == 0);
  omp_set_num_teams (6);
  omp_set_teams_thread_limit (2);
  CHECK (omp_get_max_teams () == 6 && omp_get_teams_thread_limit () == 2);
#pragma omp teams
#pragma omp parallel num_threads(8)
  check_team (6, 2);
  check_each_once (marks, 12);
  return 0;
}

/* Races that show only if the runtime gives two pieces of work to different
   threads.  Nothing here forces it to.  */

#include "twins.h"

static long items[2];

/* Piece I of two, whose variable is the other's too if racy.  */
static void
piece (int i)
{
  items[safe ? i : 0]++;
}

TWIN (sibling_tasks)
{
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 2; i++)
#pragma omp task
    piece (i);
}

TWIN (awaited_siblings)
{
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < 5; i++)
#pragma omp task
      if (i < 2)
        piece (i);
#pragma omp taskwait
  }
}

TWIN (task_and_creator)
{
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    use (data);
#pragma omp taskwait
#pragma omp task
    piece (0);
    piece (1);
#pragma omp taskwait
  }
}

TWIN (released_tasks)
{
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(out : data)
    data++;
    for (int i = 0; i < 2; i++)
#pragma omp task depend(in : data)
      piece (i);
  }
}

TWIN (taskloop)
{
#pragma omp parallel
#pragma omp single
#pragma omp taskloop num_tasks(2)
  for (int i = 0; i < 2; i++)
    piece (i);
}

TWIN (sections)
{
#pragma omp parallel sections
  {
    piece (0);
#pragma omp section
    piece (1);
  }
}

TWIN (singles)
{
#pragma omp parallel
  for (int i = 0; i < 2; i++)
#pragma omp single nowait
    piece (i);
}

TWIN (single_and_masked)
{
#pragma omp parallel
  {
#pragma omp masked
    piece (0);
#pragma omp single
    piece (1);
  }
}

TWIN (dynamic_chunks)
{
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 20; i++)
    if (i == 10 || i == 11)
      piece (i - 10);
}

TWIN (guided_chunks)
{
#pragma omp parallel for schedule(guided)
  for (int i = 0; i < 1000; i++)
    if (i == 0 || i == 1000 / omp_get_num_threads ())
      piece (i > 0);
}

TWIN (host_teams)
{
#pragma omp teams num_teams(9)
  if (omp_get_team_num () >= 7)
    piece (omp_get_team_num () - 7);
  use (items[0] + items[1]);
}

TWIN (target_teams)
{
  long *pointer = items, stride = safe;
#pragma omp target teams distribute is_device_ptr(pointer)
  for (int i = 0; i < 2; i++)
    pointer[i * stride]++;
  use (items[0] + items[1]);
}

/* A critical construct excludes only within a team, but we tell so only in a
   target region.  */
TWIN (critical_across_teams)
{
  long count = 0;
#pragma omp teams num_teams(2)
#pragma omp parallel
#pragma omp critical
  count++;
#pragma omp target teams num_teams(safe ? 1 : 2) map(count)
#pragma omp parallel
#pragma omp critical
  count++;
}

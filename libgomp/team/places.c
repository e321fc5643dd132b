/* Binding threads to places, and the routines that ask about it.  */

#include <errno.h>
#include <string.h>
#include <sys/sysinfo.h>

#include "team/places.h"
#include "base/error.h"
#include "base/iterations.h"
#include "base/self.h"
#include "env/place-list.h"
#include "team/affinity.h"
#include "team/thread.h"

static void
bind_thread (struct gomp_thread *self, unsigned place)
{
  static bool warned;
  if (self->place == (int)place)
    return;
  self->place = place;
  if (sched_setaffinity (0, gomp_cpu_set_size, gomp_place_cpus (place)) != 0
      && !exchange (&warned, true, RELAXED))
    gomp_warn ("cannot bind a thread to place %u: %s", place,
               strerror (errno));
}

void
gomp_place_initial_thread (struct gomp_thread *self)
{
  bind_thread (self, self->task->member->partition.first);
}

/* How many places after the primary's thread NUM of SIZE goes, when they are
   packed into COUNT places.  As in GCC's runtime, each place gets an equal run
   of threads, and the rest go round again.  */
static unsigned
close_distance (unsigned num, unsigned size, unsigned count)
{
  unsigned run = size / count;
  return num < run * count ? num / run : num - run * count;
}

/* Cut WHOLE into SIZE parts, the longer ones first.  Return the one that is
   NUM parts after that which holds the place at OFFSET.  */
static struct gomp_partition
spread_part (struct gomp_partition whole, unsigned offset, unsigned num,
             unsigned size)
{
  unsigned part = (gomp_even_part (whole.count, size, offset) + num) % size;
  unsigned start = gomp_even_split (whole.count, size, part);
  unsigned end = gomp_even_split (whole.count, size, part + 1);
  return (struct gomp_partition){ whole.first + start, end - start };
}

/* Narrow MEMBER's partition, and return its place.  */
static unsigned
assign_place (struct gomp_member *member)
{
  const struct gomp_team *team = member->team;
  struct gomp_partition whole = team->partition;
  /* The encountering task may have been moved out of its partition.  */
  unsigned offset = team->primary_place - whole.first;
  if (offset >= whole.count)
    offset = 0;

  if (team->bind == GOMP_BIND_SPREAD && team->size <= whole.count)
    {
      member->partition = spread_part (whole, offset, member->num, team->size);
      return member->partition.first;
    }
  if (team->bind != GOMP_BIND_PRIMARY)
    offset += close_distance (member->num, team->size, whole.count);
  unsigned place = whole.first + offset % whole.count;
  if (team->bind == GOMP_BIND_SPREAD)
    member->partition = (struct gomp_partition){ place, 1 };
  return place;
}

void
gomp_place_member (struct gomp_thread *self, struct gomp_member *member)
{
  if (gomp_settings.num_places)
    {
      unsigned place = assign_place (member);
      if (member->num != 0)
        bind_thread (self, place);
    }
  if (gomp_settings.display_affinity && member->team->size > 1)
    gomp_display_new_affinity (self);
}

unsigned
gomp_dynamic_team_size (unsigned nthreads)
{
  unsigned long cpus = omp_get_num_procs (), busy = 0;
  struct sysinfo system;
  if (sysinfo (&system) == 0)
    busy = (system.loads[2] + (1 << SI_LOAD_SHIFT) / 10) >> SI_LOAD_SHIFT;
  if (cpus > nthreads)
    cpus = nthreads;
  return busy < cpus ? cpus - busy : 1;
}

int
omp_get_num_procs (void)
{
  /* With places, the caller's own CPUs are only those that it is bound to.  */
  if (gomp_settings.num_places)
    return gomp_settings.num_procs;
  gomp_cpus cpus;
  gomp_current_cpus (cpus);
  return CPU_COUNT_S (gomp_cpu_set_size, cpus);
}

int
omp_get_num_places (void)
{
  return gomp_settings.num_places;
}

int
omp_get_place_num_procs (int place)
{
  if ((unsigned)place >= gomp_settings.num_places)
    return 0;
  return CPU_COUNT_S (gomp_cpu_set_size, gomp_place_cpus (place));
}

void
omp_get_place_proc_ids (int place, int *ids)
{
  if ((unsigned)place < gomp_settings.num_places)
    FOR_EACH_CPU (cpu, gomp_place_cpus (place))
      *ids++ = cpu;
}

int
omp_get_place_num (void)
{
  if (!gomp_settings.num_places)
    return -1;
  /* An initial thread is bound only once that can be noticed.  */
  struct gomp_thread *self = gomp_self ();
  if (self->place < 0)
    gomp_place_initial_thread (self);
  return self->place;
}

static struct gomp_partition
current_partition (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->partition
                : (struct gomp_partition){ 0, gomp_settings.num_places };
}

int
omp_get_partition_num_places (void)
{
  return current_partition ().count;
}

void
omp_get_partition_place_nums (int *places)
{
  struct gomp_partition partition = current_partition ();
  for (unsigned i = 0; i < partition.count; i++)
    places[i] = partition.first + i;
}

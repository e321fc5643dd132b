/* Print the places and the binding of threads on a made-up machine, which has
   two sockets, each with two caches, each with two cores.  Core N has the CPUs
   N and N + 8, and each pair of cores N and N + 4 is a NUMA domain.  The
   process may use all CPUs but 15.  The arguments are the sizes of nested
   teams.  Link with -rdynamic.  */

#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <sys/mman.h>

#include "support.h"

static __thread unsigned allowed = 0x7fff;

int
sched_getaffinity (pid_t pid __attribute__ ((unused)), size_t size,
                   cpu_set_t *set)
{
  CPU_ZERO_S (size, set);
  for (int cpu = 0; cpu < 16; cpu++)
    if (allowed >> cpu & 1)
      CPU_SET_S (cpu, size, set);
  return 0;
}

int
sched_setaffinity (pid_t pid __attribute__ ((unused)), size_t size,
                   const cpu_set_t *set)
{
  allowed = 0;
  for (int cpu = 0; cpu < 16; cpu++)
    allowed |= CPU_ISSET_S (cpu, size, set) << cpu;
  return 0;
}

int
open (const char *path, int flags, ...)
{
  int number;
  char name[64];
  if (strncmp (path, "/sys/devices/system/", 20) != 0)
    return openat (AT_FDCWD, path, flags);
  if (getenv ("NO_TOPOLOGY") || strstr (path, "/index7/"))
    return -1;

  int file = memfd_create ("topology", 0);
  if (sscanf (path + 20, "cpu/cpu%d/%63s", &number, name) == 2)
    {
      int cores = strstr (name, "thread_") ? 1
                  : strstr (name, "core_") ? 4
                                           : 2;
      int first = number % 8 / cores * cores, last = first + cores - 1;
      dprintf (file, "%d-%d,%d-%d\n", first, last, first + 8, last + 8);
    }
  else if (sscanf (path + 20, "node/node%d", &number) == 1)
    dprintf (file, "%d,%d,%d,%d\n", number, number + 4, number + 8,
             number + 12);
  else
    dprintf (file, "0-3\n");
  lseek (file, 0, SEEK_SET);
  return file;
}

/* Print PLACE's CPUs if asked, and return them as bits.  */
static unsigned
place_cpus (int place, bool print)
{
  int ids[16];
  unsigned bits = 0;
  omp_get_place_proc_ids (place, ids);
  for (int i = 0; i < omp_get_place_num_procs (place); i++)
    {
      if (print)
        printf ("%c%d", i ? ',' : ' ', ids[i]);
      bits |= 1u << ids[i];
    }
  return bits;
}

/* Print "PLACE/FIRST-LAST" for each innermost thread, with its partition.  */
static void
print_team (char **sizes)
{
  int partition[16], count = omp_get_partition_num_places ();
  if (*sizes)
#pragma omp parallel for ordered schedule(static, 1) num_threads(atoi(*sizes))
    for (int i = 0; i < atoi (*sizes); i++)
#pragma omp ordered
      print_team (sizes + 1);
  else
    {
      int place = omp_get_place_num ();
      CHECK (allowed == place_cpus (place, false));
      omp_get_partition_place_nums (partition);
      printf (" %d/%d-%d", place, partition[0], partition[count - 1]);
    }
}

int
main (int argc __attribute__ ((unused)), char **argv)
{
  CHECK (allowed == 0x7fff && omp_get_max_threads () == 15);
  CHECK (omp_get_place_num_procs (-1) == 0);
  CHECK (omp_get_place_num_procs (omp_get_num_places ()) == 0);
  printf ("places:");
  for (int place = 0; place < omp_get_num_places (); place++)
    place_cpus (place, true);
  omp_set_max_active_levels (2);
  for (int round = 0; round < 2; round++)
    {
      printf ("\nthreads:");
      print_team (argv + 1);
    }
  printf ("\n");
  CHECK (omp_get_num_procs () == 15);
  return 0;
}

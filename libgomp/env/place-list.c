/* Making the list of places, from its description or the machine's topology.
 */

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "env/place-list.h"
#include "base/error.h"
#include "base/text.h"
#include "settings.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu/cpu%d/"
#define NODE_DIRECTORY "/sys/devices/system/node/"

size_t gomp_cpu_set_size = sizeof (cpu_set_t);

static gomp_cpus usable;
static struct gomp_text places; /* One set after another.  */

static unsigned
cpu_limit (void)
{
  return gomp_cpu_set_size * CHAR_BIT;
}

static void
clear_cpus (cpu_set_t *set)
{
  memset (set, 0, gomp_cpu_set_size);
}

static void
only_cpu (cpu_set_t *set, unsigned cpu)
{
  clear_cpus (set);
  CPU_SET_S (cpu, gomp_cpu_set_size, set);
}

unsigned
gomp_find_cpus (void)
{
  gomp_settings.num_places = 0;
  /* The kernel refuses a set that is smaller than its own.  */
  while (sched_getaffinity (0, gomp_cpu_set_size, usable) != 0)
    if (errno == EINVAL && gomp_cpu_set_size < sizeof usable)
      gomp_cpu_set_size *= 2;
    else
      {
        /* A sandbox forbids the call.  */
        CPU_SET_S (0, gomp_cpu_set_size, usable);
        for (long cpu = sysconf (_SC_NPROCESSORS_ONLN) - 1; cpu > 0; cpu--)
          CPU_SET_S (cpu, gomp_cpu_set_size, usable);
        break;
      }
  return CPU_COUNT_S (gomp_cpu_set_size, usable);
}

void
gomp_current_cpus (gomp_cpus cpus)
{
  if (sched_getaffinity (0, gomp_cpu_set_size, cpus) != 0)
    memcpy (cpus, usable, gomp_cpu_set_size);
}

int
gomp_next_cpu (const cpu_set_t *set, unsigned first)
{
  for (unsigned cpu = first; cpu < cpu_limit (); cpu++)
    if (CPU_ISSET_S (cpu, gomp_cpu_set_size, set))
      return cpu;
  return -1;
}

void
gomp_put_cpus (struct gomp_text *text, const cpu_set_t *set, bool lengths)
{
  const char *separator = "";
  FOR_EACH_CPU (cpu, set)
    {
      int first = cpu;
      while (CPU_ISSET_S (cpu + 1, gomp_cpu_set_size, set))
        cpu++;
      gomp_put (text, separator);
      separator = ",";
      gomp_put_number (text, first);
      if (cpu > first)
        {
          gomp_put (text, lengths ? ":" : "-");
          gomp_put_number (text, lengths ? cpu - first + 1 : cpu);
        }
    }
}

cpu_set_t *
gomp_place_cpus (unsigned place)
{
  return (cpu_set_t *)(places.data + place * gomp_cpu_set_size);
}

static bool
add_place (const cpu_set_t *set)
{
  if (gomp_settings.num_places == GOMP_MAX_PLACES)
    return false;
  places.length = gomp_settings.num_places++ * gomp_cpu_set_size;
  gomp_put_bytes (&places, (const char *)set, gomp_cpu_set_size);
  return true;
}

static bool
remove_place (const cpu_set_t *set)
{
  for (unsigned i = 0; i < gomp_settings.num_places; i++)
    if (CPU_EQUAL_S (gomp_cpu_set_size, set, gomp_place_cpus (i)))
      {
        memmove (gomp_place_cpus (i), gomp_place_cpus (i + 1),
                 (--gomp_settings.num_places - i) * gomp_cpu_set_size);
        return true;
      }
  return false;
}

/* Scan a list like "0 2-5,8-14:2" into SET, or if that is null, into a place
   for each CPU.  */
static bool
scan_cpu_list (const char *at, cpu_set_t *set)
{
  do
    {
      uint64_t first, last, stride = 1;
      if (!gomp_scan_number (&at, 0, cpu_limit () - 1, &first))
        return false;
      last = first;
      if (gomp_scan_char (&at, '-')
          && (!gomp_scan_number (&at, first, cpu_limit () - 1, &last)
              || (gomp_scan_char (&at, ':')
                  && !gomp_scan_number (&at, 1, INT_MAX, &stride))))
        return false;
      for (uint64_t cpu = first; cpu <= last; cpu += stride)
        {
          gomp_cpus one;
          only_cpu (one, cpu);
          if (set)
            CPU_SET_S (cpu, gomp_cpu_set_size, set);
          else if (!add_place (one))
            return false;
        }
    }
  while (gomp_scan_char (&at, ',') || !gomp_at_end (at));
  return true;
}

/* Read the list in the file that FORMAT names.  */
static bool __attribute__ ((format (printf, 2, 3)))
read_cpu_list (cpu_set_t *set, const char *format, ...)
{
  char path[96], list[4096];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (path, sizeof path, format, arguments);
  va_end (arguments);
  if (!*gomp_read_file (path, list, sizeof list))
    return false;
  clear_cpus (set);
  return scan_cpu_list (list, set);
}

enum unit
{
  THREADS,
  CORES,
  SOCKETS,
  LL_CACHES,
  NUMA_DOMAINS
};

static const char *const unit_names[]
    = { "threads", "cores", "sockets", "ll_caches", "numa_domains" };

/* Find the CPUs that are in the same UNIT as CPU.  */
static bool
read_siblings (enum unit unit, int cpu, cpu_set_t *set)
{
  switch (unit)
    {
    case CORES:
    case SOCKETS:
      return read_cpu_list (set, CPU_DIRECTORY "topology/%s_siblings_list",
                            cpu, unit == CORES ? "thread" : "core");
    case LL_CACHES:
      /* The kernel numbers the caches from the innermost out.  */
      for (int index = 7; index >= 0; index--)
        if (read_cpu_list (set, CPU_DIRECTORY "cache/index%d/shared_cpu_list",
                           cpu, index))
          return true;
      return false;
    case NUMA_DOMAINS:
      {
        gomp_cpus nodes;
        if (read_cpu_list (nodes, NODE_DIRECTORY "online"))
          FOR_EACH_CPU (node, nodes)
            if (read_cpu_list (set, NODE_DIRECTORY "node%d/cpulist", node)
                && CPU_ISSET_S (cpu, gomp_cpu_set_size, set))
              return true;
        return false;
      }
    default:
      return false;
    }
}

/* Add a place for each WANTED unit in WITHIN.  Go down from the units of kind
   UNIT, so that neighbours in the machine are neighbours in the list.  */
static void
add_units (enum unit wanted, enum unit unit, const cpu_set_t *within)
{
  gomp_cpus left, group;
  memcpy (left, within, gomp_cpu_set_size);
  FOR_EACH_CPU (cpu, left)
    {
      if (!read_siblings (unit, cpu, group))
        memset (group, unit > CORES ? 0xff : 0, gomp_cpu_set_size);
      CPU_SET_S (cpu, gomp_cpu_set_size, group);
      CPU_AND_S (gomp_cpu_set_size, group, group, left);
      CPU_XOR_S (gomp_cpu_set_size, left, left, group);
      if (unit == wanted)
        add_place (group);
      else
        add_units (wanted, unit - 1, group);
    }
}

/* Scan what follows an abstract name: perhaps "(COUNT)".  */
static bool
scan_units (const char **at, enum unit unit)
{
  uint64_t count = UINT64_MAX;
  if (gomp_scan_char (at, '(')
      && !(gomp_scan_number (at, 1, UINT64_MAX, &count)
           && gomp_scan_char (at, ')')))
    return false;
  add_units (unit, unit < SOCKETS ? SOCKETS : unit, usable);
  if (gomp_settings.num_places > count)
    gomp_settings.num_places = count;
  return true;
}

/* Scan "[:LENGTH[:STRIDE]]".  */
static bool
scan_interval (const char **at, int *length, int *stride)
{
  uint64_t count = 1, step = 1;
  bool down = false;
  if (gomp_scan_char (at, ':'))
    {
      if (!gomp_scan_number (at, 1, GOMP_MAX_PLACES, &count))
        return false;
      if (gomp_scan_char (at, ':'))
        {
          down = gomp_scan_char (at, '-');
          if (!gomp_scan_number (at, 0, GOMP_MAX_CPUS, &step))
            return false;
        }
    }
  *length = count;
  *stride = down ? -(int)step : (int)step;
  return true;
}

static bool
add_cpu (cpu_set_t *set, int cpu)
{
  CPU_SET_S (cpu, gomp_cpu_set_size, set);
  return (unsigned)cpu < cpu_limit ();
}

/* Scan a CPU number, or intervals and exclusions in braces.  */
static bool
scan_place (const char **at, cpu_set_t *set)
{
  uint64_t cpu;
  clear_cpus (set);
  if (!gomp_scan_char (at, '{'))
    return gomp_scan_number (at, 0, GOMP_MAX_CPUS, &cpu) && add_cpu (set, cpu);

  gomp_cpus excluded;
  clear_cpus (excluded);
  do
    {
      int length = 1, stride = 0;
      bool exclude = gomp_scan_char (at, '!');
      if (!gomp_scan_number (at, 0, GOMP_MAX_CPUS, &cpu)
          || (!exclude && !scan_interval (at, &length, &stride)))
        return false;
      for (int i = 0; i < length; i++)
        if (!add_cpu (exclude ? excluded : set, (int)cpu + i * stride))
          return false;
    }
  while (gomp_scan_char (at, ','));
  CPU_AND_S (gomp_cpu_set_size, excluded, excluded, set);
  CPU_XOR_S (gomp_cpu_set_size, set, set, excluded);
  return gomp_scan_char (at, '}');
}

/* Scan and apply one item of a list of places.  */
static bool
scan_place_interval (const char **at)
{
  gomp_cpus first, moved;
  int length, stride;
  if (gomp_scan_char (at, '!'))
    return scan_place (at, first) && remove_place (first);
  if (!scan_place (at, first) || !scan_interval (at, &length, &stride))
    return false;
  for (int i = 0; i < length; i++)
    {
      clear_cpus (moved);
      FOR_EACH_CPU (cpu, first)
        if (!add_cpu (moved, cpu + i * stride))
          return false;
      if (!add_place (moved))
        return false;
    }
  return true;
}

/* Keep what is usable of the list that VARIABLE gave, if it was VALID.  */
static bool
finish_list (const char *variable, bool valid)
{
  unsigned given = valid ? gomp_settings.num_places : 0, kept = 0;
  for (unsigned i = 0; i < given; i++)
    {
      cpu_set_t *set = gomp_place_cpus (kept);
      CPU_AND_S (gomp_cpu_set_size, set, gomp_place_cpus (i), usable);
      kept += CPU_COUNT_S (gomp_cpu_set_size, set) > 0;
    }
  if (kept > 0 && kept < given)
    gomp_warn ("%s: dropped %u of %u places, which have no CPU that this "
               "process may use",
               variable, given - kept, given);
  gomp_settings.num_places = kept;
  return kept > 0;
}

bool
gomp_parse_places (const char *value)
{
  bool valid;
  int unit = SCAN_CHOICE (&value, unit_names);
  if (unit >= 0)
    valid = scan_units (&value, unit);
  else
    do
      valid = scan_place_interval (&value);
    while (valid && gomp_scan_char (&value, ','));
  return finish_list ("OMP_PLACES", valid && gomp_at_end (value));
}

bool
gomp_parse_cpu_affinity (const char *value)
{
  return finish_list ("GOMP_CPU_AFFINITY", scan_cpu_list (value, NULL));
}

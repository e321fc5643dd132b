/* What each environment variable means.  */

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "env/variables.h"
#include "base/memory.h"
#include "base/text.h"
#include "env/affinity-format.h"
#include "env/allocator.h"
#include "env/place-list.h"
#include "settings.h"

#define DEFAULT_AFFINITY_FORMAT "level %L thread %i affinity %A"

/* For workers, if the stack is unlimited; glibc would give them less.  */
#define DEFAULT_STACK_SIZE (8 << 20)

#define TLS_GRAIN ((size_t)64 << 10)

/* What the variables read so far mean for the others.  */
static struct
{
  bool levels, bind, device;
  const char *allocator, *cpu_affinity;
} given;

static const char *const booleans[3] = { "FALSE", "TRUE" };
static const char *const debug_words[3] = { "DISABLED", "ENABLED" };
static const char *const display_words[3] = { "FALSE", "TRUE", "VERBOSE" };
static const char *const wait_words[3] = { NULL, "ACTIVE", "PASSIVE" };
static const char *const offload_words[3]
    = { "DEFAULT", "MANDATORY", "DISABLED" };
static const char *const schedule_words[]
    = { NULL, "STATIC", "DYNAMIC", "GUIDED", "AUTO" };
static const char *const bind_words[]
    = { "FALSE", "TRUE", "MASTER", "CLOSE", "SPREAD" };

static bool
only_number (const char *value, uint64_t least, uint64_t most,
             uint64_t *number)
{
  return gomp_scan_number (&value, least, most, number) && gomp_at_end (value);
}

static bool
parse_word (const struct gomp_variable *variable, const char *value)
{
  int index = gomp_scan_choice (&value, variable->words, 3);
  if (index < 0 || !gomp_at_end (value))
    return false;
  *(uint8_t *)variable->setting = index;
  return true;
}

static void
show_word (const struct gomp_variable *variable, struct gomp_text *text)
{
  /* An unset wait policy has no word of its own.  */
  const char *word = variable->words[*(uint8_t *)variable->setting];
  gomp_put (text, word ? word : wait_words[GOMP_POLICY_PASSIVE]);
}

static bool
parse_count (const struct gomp_variable *variable, const char *value)
{
  uint64_t count;
  if (!only_number (value, !(variable->flags & ZERO_TOO), INT_MAX, &count))
    return false;
  *(int32_t *)variable->setting = count;
  given.device |= variable->setting == &gomp_settings.initial.default_device;
  return true;
}

static void
show_count (const struct gomp_variable *variable, struct gomp_text *text)
{
  gomp_put_signed (text, *(int32_t *)variable->setting);
}

static bool
parse_thread_limit (const struct gomp_variable *variable UNUSED,
                    const char *value)
{
  uint64_t limit;
  if (!only_number (value, 1, UINT64_MAX, &limit))
    return false;
  gomp_settings.initial.thread_limit
      = limit < GOMP_NO_THREAD_LIMIT ? limit : GOMP_NO_THREAD_LIMIT;
  return true;
}

static void
set_levels (uint64_t levels)
{
  gomp_settings.initial.max_active_levels
      = levels < GOMP_SUPPORTED_ACTIVE_LEVELS ? levels
                                              : GOMP_SUPPORTED_ACTIVE_LEVELS;
  given.levels = true;
}

static bool
parse_nested (const struct gomp_variable *variable UNUSED, const char *value)
{
  int nested = SCAN_CHOICE (&value, booleans);
  if (nested < 0 || !gomp_at_end (value))
    return false;
  set_levels (nested ? GOMP_SUPPORTED_ACTIVE_LEVELS : 1);
  return true;
}

static void
show_nested (const struct gomp_variable *variable UNUSED,
             struct gomp_text *text)
{
  gomp_put (text, booleans[gomp_settings.initial.max_active_levels > 1]);
}

static bool
parse_levels (const struct gomp_variable *variable UNUSED, const char *value)
{
  uint64_t levels;
  if (!only_number (value, 0, UINT64_MAX, &levels))
    return false;
  set_levels (levels);
  return true;
}

static void
show_levels (const struct gomp_variable *variable UNUSED,
             struct gomp_text *text)
{
  gomp_put_number (text, gomp_settings.initial.max_active_levels);
}

/* Parse items with commas between.  SCAN_ITEM gives -1 for a bad one.  */
static bool
parse_list (const char *value, int (*scan_item) (const char **),
            uint32_t **list, uint32_t *count)
{
  uint32_t *items = gomp_allocate ((strlen (value) / 2 + 1) * sizeof *items);
  uint32_t length = 0;
  int item;
  do
    items[length++] = item = scan_item (&value);
  while (item >= 0 && gomp_scan_char (&value, ','));
  if (item < 0 || !gomp_at_end (value))
    {
      free (items);
      return false;
    }
  *list = items;
  *count = length;
  return true;
}

static int
scan_team_size (const char **at)
{
  uint64_t size;
  return gomp_scan_number (at, 1, INT_MAX, &size) ? (int)size : -1;
}

static bool
parse_nthreads (const struct gomp_variable *variable UNUSED, const char *value)
{
  if (!parse_list (value, scan_team_size, &gomp_settings.nthreads_list,
                   &gomp_settings.nthreads_count))
    return false;
  gomp_settings.initial.nthreads = gomp_settings.nthreads_list[0];
  return true;
}

static void
show_nthreads (const struct gomp_variable *variable UNUSED,
               struct gomp_text *text)
{
  gomp_put_number (text, gomp_settings.initial.nthreads);
  for (unsigned i = 1; i < gomp_settings.nthreads_count; i++)
    {
      gomp_put (text, ",");
      gomp_put_number (text, gomp_settings.nthreads_list[i]);
    }
}

static int
scan_policy (const char **at)
{
  int policy = gomp_scan_word (at, "primary") ? GOMP_BIND_PRIMARY
                                              : SCAN_CHOICE (at, bind_words);
  return policy >= GOMP_BIND_PRIMARY ? policy : -1;
}

static bool
parse_bind (const struct gomp_variable *variable UNUSED, const char *value)
{
  int first = SCAN_CHOICE (&value, booleans);
  if (first < 0
      && parse_list (value, scan_policy, &gomp_settings.bind_list,
                     &gomp_settings.bind_count))
    first = gomp_settings.bind_list[0];
  else if (first < 0 || !gomp_at_end (value))
    return false;
  gomp_settings.initial.bind = first;
  given.bind = true;
  return true;
}

static void
show_bind (const struct gomp_variable *variable UNUSED, struct gomp_text *text)
{
  gomp_put (text, bind_words[gomp_settings.initial.bind]);
  for (unsigned i = 1; i < gomp_settings.bind_count; i++)
    {
      gomp_put (text, ",");
      gomp_put (text, bind_words[gomp_settings.bind_list[i]]);
    }
}

static bool
parse_schedule (const struct gomp_variable *variable UNUSED, const char *value)
{
  static const char *const modifiers[] = { "nonmonotonic", "monotonic" };
  int monotonic = SCAN_CHOICE (&value, modifiers);
  if (monotonic >= 0 && !gomp_scan_char (&value, ':'))
    return false;
  int kind = SCAN_CHOICE (&value, schedule_words);
  uint64_t chunk = 0;
  if (kind < 0
      || (gomp_scan_char (&value, ',')
          && !gomp_scan_number (&value, 0, INT_MAX, &chunk))
      || !gomp_at_end (value))
    return false;
  bool is_static = kind == GOMP_SCHEDULE_STATIC;
  if (monotonic < 0 ? is_static : monotonic)
    kind |= GOMP_SCHEDULE_MONOTONIC;
  gomp_settings.initial.run_sched = kind;
  gomp_settings.initial.run_sched_chunk = chunk ? chunk : !is_static;
  return true;
}

static void
show_schedule (const struct gomp_variable *variable UNUSED,
               struct gomp_text *text)
{
  const struct gomp_icvs *icvs = &gomp_settings.initial;
  unsigned kind = icvs->run_sched & ~GOMP_SCHEDULE_MONOTONIC;
  bool monotonic = kind != icvs->run_sched;
  bool is_static = kind == GOMP_SCHEDULE_STATIC;
  if (monotonic != is_static)
    gomp_put (text, monotonic ? "MONOTONIC:" : "NONMONOTONIC:");
  gomp_put (text, schedule_words[kind]);
  if (kind != GOMP_SCHEDULE_AUTO && icvs->run_sched_chunk != !is_static)
    {
      gomp_put (text, ",");
      gomp_put_number (text, icvs->run_sched_chunk);
    }
}

static bool
parse_places (const struct gomp_variable *variable UNUSED, const char *value)
{
  return gomp_parse_places (value);
}

static void
show_places (const struct gomp_variable *variable UNUSED,
             struct gomp_text *text)
{
  for (unsigned i = 0; i < gomp_settings.num_places; i++)
    {
      gomp_put (text, i ? ",{" : "{");
      gomp_put_cpus (text, gomp_place_cpus (i), true);
      gomp_put (text, "}");
    }
}

/* OMP_PLACES wins.  */
static bool
parse_cpu_affinity (const struct gomp_variable *variable UNUSED,
                    const char *value)
{
  if (!gomp_settings.num_places && gomp_parse_cpu_affinity (value))
    given.cpu_affinity = value;
  return gomp_settings.num_places;
}

static void
show_text (const struct gomp_variable *variable, struct gomp_text *text)
{
  const char *value = *(const char **)variable->setting;
  gomp_put (text, value ? value : "");
}

/* Parse a number and perhaps one of UNITS, each STEP times the one before.  */
static bool
parse_amount (const char *value, const char *const units[5], unsigned step,
              int default_unit, uint64_t *amount)
{
  if (!gomp_scan_number (&value, 0, UINT64_MAX, amount))
    return false;
  int unit = gomp_scan_choice (&value, units, 5);
  for (unit = unit < 0 ? default_unit : unit; unit > 0; unit--)
    if (__builtin_mul_overflow (*amount, step, amount))
      *amount = UINT64_MAX;
  return gomp_at_end (value);
}

/* The first variable to give one wins.  */
static bool
parse_stack_size (const struct gomp_variable *variable UNUSED,
                  const char *value)
{
  static const char *const units[5] = { "b", "k", "m", "g" };
  uint64_t size;
  if (!parse_amount (value, units, 1024, 1, &size)
      || size < (uint64_t)PTHREAD_STACK_MIN || size > SIZE_MAX / 2)
    return false;
  if (!gomp_settings.has_stack_size)
    gomp_settings.stack_size = size;
  gomp_settings.has_stack_size = true;
  return true;
}

static void
show_stack_size (const struct gomp_variable *variable UNUSED,
                 struct gomp_text *text)
{
  gomp_put_number (text, gomp_settings.stack_size);
}

static bool
parse_spin_count (const struct gomp_variable *variable UNUSED,
                  const char *value)
{
  static const char *const endless[] = { "infinite", "infinity" };
  static const char *const units[5] = { NULL, "k", "m", "g", "t" };
  uint64_t count = UINT64_MAX;
  if (SCAN_CHOICE (&value, endless) >= 0
          ? !gomp_at_end (value)
          : !parse_amount (value, units, 1000, 0, &count))
    return false;
  gomp_settings.spin_count = count;
  gomp_settings.has_spin_count = true;
  return true;
}

static void
show_spin_count (const struct gomp_variable *variable UNUSED,
                 struct gomp_text *text)
{
  if (gomp_settings.has_spin_count)
    gomp_put_number (text, gomp_settings.spin_count);
}

static bool
parse_format (const struct gomp_variable *variable UNUSED, const char *value)
{
  if (!gomp_valid_affinity_format (value, strlen (value)))
    return false;
  gomp_set_affinity_format (value, strlen (value));
  return true;
}

static bool
parse_allocator (const struct gomp_variable *variable UNUSED,
                 const char *value)
{
  uintptr_t allocator = gomp_parse_allocator (value);
  if (!allocator)
    return false;
  gomp_settings.default_allocator = allocator;
  given.allocator = value;
  return true;
}

#define BOOLEAN "true or false"
#define POSITIVE "a positive integer"
#define NATURAL "an integer from 0 up"
#define STACK_SIZE "a size such as 64M, no less than the system's minimum"

const struct gomp_variable gomp_variables[] = {
  { "OMP_DYNAMIC", parse_word, show_word, BOOLEAN, ALL_FORM,
    &gomp_settings.initial.dynamic, booleans },
  { "OMP_NESTED", parse_nested, show_nested, BOOLEAN, 0, NULL, NULL },
  { "OMP_NUM_THREADS", parse_nthreads, show_nthreads,
    "positive integers, with commas between", ALL_FORM, NULL, NULL },
  { "OMP_SCHEDULE", parse_schedule, show_schedule,
    "[monotonic:|nonmonotonic:]static|dynamic|guided|auto[,CHUNK]", ALL_FORM,
    NULL, NULL },
  { "OMP_PROC_BIND", parse_bind, show_bind,
    "true, false, or a list of primary, close and spread", ALL_FORM, NULL,
    NULL },
  { "OMP_PLACES", parse_places, show_places,
    "threads, cores, ll_caches, numa_domains, sockets, or a list such as "
    "{0:2},{2:2} with a CPU that this process may use",
    0, NULL, NULL },
  { "OMP_STACKSIZE", parse_stack_size, show_stack_size, STACK_SIZE, ALL_FORM,
    NULL, NULL },
  { "OMP_WAIT_POLICY", parse_word, show_word, "active or passive", ALL_FORM,
    &gomp_settings.wait_policy, wait_words },
  { "OMP_THREAD_LIMIT", parse_thread_limit, show_count, POSITIVE, ALL_FORM,
    &gomp_settings.initial.thread_limit, NULL },
  { "OMP_MAX_ACTIVE_LEVELS", parse_levels, show_levels, NATURAL, ALL_FORM,
    NULL, NULL },
  { "OMP_NUM_TEAMS", parse_count, show_count, POSITIVE, ALL_FORM,
    &gomp_settings.num_teams, NULL },
  { "OMP_TEAMS_THREAD_LIMIT", parse_count, show_count, POSITIVE, ALL_FORM,
    &gomp_settings.teams_thread_limit, NULL },
  { "OMP_CANCELLATION", parse_word, show_word, BOOLEAN, GLOBAL,
    &gomp_settings.cancellation, booleans },
  { "OMP_DEFAULT_DEVICE", parse_count, show_count, NATURAL,
    GLOBAL | ALL_FORM | ZERO_TOO, &gomp_settings.initial.default_device,
    NULL },
  { "OMP_MAX_TASK_PRIORITY", parse_count, show_count, NATURAL,
    GLOBAL | ZERO_TOO, &gomp_settings.max_task_priority, NULL },
  { "OMP_DISPLAY_AFFINITY", parse_word, show_word, BOOLEAN, GLOBAL,
    &gomp_settings.display_affinity, booleans },
  { "OMP_AFFINITY_FORMAT", parse_format, show_text,
    "text with fields such as %n, %.8A or %{host}", 0,
    &gomp_settings.affinity_format, NULL },
  { "OMP_ALLOCATOR", parse_allocator, show_text,
    "a predefined allocator, or MEMORY_SPACE[:TRAIT=VALUE,...]", ALL_FORM,
    &given.allocator, NULL },
  { "OMP_TARGET_OFFLOAD", parse_word, show_word,
    "default, mandatory or disabled", GLOBAL, &gomp_settings.target_offload,
    offload_words },
  { "OMP_DEBUG", parse_word, show_word, "enabled or disabled", GLOBAL,
    &gompd_enabled, debug_words },
  { "GOMP_CPU_AFFINITY", parse_cpu_affinity, show_text,
    "a list such as 0,2-6:2 with a CPU that this process may use", VERBOSE,
    &given.cpu_affinity, NULL },
  { "GOMP_STACKSIZE", parse_stack_size, show_stack_size, STACK_SIZE, VERBOSE,
    NULL, NULL },
  { "GOMP_SPINCOUNT", parse_spin_count, show_spin_count,
    "a count such as 300k, or infinite", VERBOSE, NULL, NULL },
  { "OMP_DISPLAY_ENV", parse_word, NULL, "true, false or verbose", 0,
    &gomp_settings.display_env, display_words },
  { 0 }
};

static size_t
default_stack_size (void)
{
  struct rlimit limit;
  if (getrlimit (RLIMIT_STACK, &limit) != 0 || limit.rlim_cur > SIZE_MAX / 2)
    return DEFAULT_STACK_SIZE;
  size_t least = PTHREAD_STACK_MIN;
  return limit.rlim_cur > least ? limit.rlim_cur : least;
}

/* Small amounts are left out, so that most stacks have the size asked for. */
static int
add_tls_size (struct dl_phdr_info *module, size_t size UNUSED, void *total)
{
  for (unsigned i = 0; i < module->dlpi_phnum; i++)
    if (module->dlpi_phdr[i].p_type == PT_TLS)
      *(size_t *)total += module->dlpi_phdr[i].p_memsz & -TLS_GRAIN;
  return 0;
}

void
gomp_set_defaults (void)
{
  memset (&given, 0, sizeof given);
  given.allocator = "omp_default_mem_alloc";
  unsigned cpus = gomp_find_cpus ();
  gomp_settings = (struct gomp_settings){
    .initial = { .nthreads = cpus,
                 .thread_limit = GOMP_NO_THREAD_LIMIT,
                 .run_sched = GOMP_SCHEDULE_DYNAMIC,
                 .run_sched_chunk = 1,
                 .max_active_levels = 1 },
    .default_allocator = GOMP_DEFAULT_MEM_ALLOC,
    .stack_size = default_stack_size (),
    .num_procs = cpus,
    .affinity_format = DEFAULT_AFFINITY_FORMAT,
    .affinity_format_length = sizeof DEFAULT_AFFINITY_FORMAT - 1
  };
  dl_iterate_phdr (add_tls_size, &gomp_settings.tls_size);
}

void
gomp_derive_settings (void)
{
  struct gomp_icvs *icvs = &gomp_settings.initial;
  if (!given.levels
      && (gomp_settings.nthreads_count > 1 || gomp_settings.bind_count > 1))
    set_levels (GOMP_SUPPORTED_ACTIVE_LEVELS);
  if (!given.device && gomp_settings.target_offload == GOMP_OFFLOAD_MANDATORY)
    icvs->default_device = GOMP_INVALID_DEVICE;
  if (!given.bind && gomp_settings.num_places)
    icvs->bind = GOMP_BIND_TRUE;
  if (icvs->bind == GOMP_BIND_FALSE)
    gomp_settings.num_places = 0;
  else if (!gomp_settings.num_places)
    gomp_parse_places ("threads");
}

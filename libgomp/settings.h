/* The internal control variables.  */

#ifndef GOMP_SETTINGS_H
#define GOMP_SETTINGS_H

#include "base.h"
#include "codes.h"

/* The values of omp_proc_bind_t.  */
enum gomp_bind
{
  GOMP_BIND_FALSE,
  GOMP_BIND_TRUE,
  GOMP_BIND_PRIMARY,
  GOMP_BIND_CLOSE,
  GOMP_BIND_SPREAD
};

enum gomp_offload
{
  GOMP_OFFLOAD_DEFAULT,
  GOMP_OFFLOAD_MANDATORY,
  GOMP_OFFLOAD_DISABLED
};

/* Device numbers.  The host is the only device.  */
enum
{
  GOMP_HOST_DEVICE = 0,
  GOMP_INITIAL_DEVICE = -1,
  GOMP_INVALID_DEVICE = -4,
  GOMP_DEFAULT_DEVICE = -5
};

/* How many unfinished tasks a team queues for each thread, as libgomp does. */
#define GOMP_TASKS_PER_THREAD 64

#define GOMP_NO_THREAD_LIMIT INT32_MAX
#define GOMP_SUPPORTED_ACTIVE_LEVELS 255

/* The ICVs of a data environment.  Every task copies them, so they are small,
   and they have no padding, so that memcmp compares them.  */
struct gomp_icvs
{
  /* NTHREADS and BIND are the first items of their lists.  For a task at level
     L the rest are the items after index L of the lists in gomp_settings.  */
  uint32_t nthreads;
  uint32_t thread_limit;
  int32_t run_sched_chunk;
  int32_t default_device;
  uint8_t run_sched;
  uint8_t dynamic;
  uint8_t max_active_levels;
  uint8_t bind; /* An enum gomp_bind.  */
};

/* The global and device ICVs.  */
struct gomp_settings
{
  /* What every initial task starts with.  */
  struct gomp_icvs initial;
  uintptr_t default_allocator;

  uint32_t *nthreads_list, *bind_list;
  uint32_t nthreads_count, bind_count;

  size_t stack_size;  /* Of a worker, in bytes; never 0.  */
  size_t tls_size;    /* What the C library takes from each stack for TLS.  */
  uint32_t num_procs; /* In the affinity mask at start-up.  */
  uint32_t num_places;
  int32_t max_task_priority;
  int32_t num_teams, teams_thread_limit; /* 0 if unset.  */
  uint8_t cancellation;
  uint8_t display_affinity;
  uint8_t display_env;    /* False 0, true 1, verbose 2.  */
  uint8_t target_offload; /* An enum gomp_offload.  */
  uint8_t wait_policy;
  bool has_stack_size; /* Whether the environment gave STACK_SIZE.  */
  bool has_spin_count; /* Whether GOMP_SPINCOUNT was given.  */
  uint64_t spin_count;

  /* Texts come with their length, which a debugger needs.  */
  const char *affinity_format;
  size_t affinity_format_length;
  /* "NAME=VALUE\0" for each variable, with its value at start-up.  */
  const char *control_vars;
  size_t control_vars_length;
};

#pragma GCC visibility push(hidden)

extern struct gomp_settings gomp_settings;

/* debug-var: whether to pass the ompd_bp_* functions.  A debugger may set it
   at any time.  */
extern uint8_t gompd_enabled;

#pragma GCC visibility pop

#endif

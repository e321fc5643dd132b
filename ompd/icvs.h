/* The internal control variables.  */

#ifndef OMPD_ICVS_H
#define OMPD_ICVS_H

/* ICV (KEY, NAME, SCOPE, FORM): readers know it as ICV_KEY, and tools by NAME.
   ALIAS gives another name to an earlier KEY.  api/icv.c defines the scopes.
   The FORM is NUMBER, which may also be a list of numbers, or TEXT.

   An ICV's id is its position plus one.  Tools have built in the first 30 ids
   and their scopes from LLVM's library, and some stop at the first later ICV
   that is no integer.  */
#define ICVS(ICV, ALIAS)                                                      \
  ICV (dyn, "dyn-var", THREAD, NUMBER)                                        \
  ICV (run_sched, "run-sched-var", TASK, TEXT)                                \
  ICV (stack_size, "stacksize-var", DEVICE, NUMBER)                           \
  ICV (cancel, "cancel-var", GLOBAL, NUMBER)                                  \
  ICV (max_task_priority, "max-task-priority-var", GLOBAL, NUMBER)            \
  ICV (debug, "debug-var", GLOBAL, NUMBER)                                    \
  ICV (nthreads, "nthreads-var", THREAD, NUMBER)                              \
  ICV (display_affinity, "display-affinity-var", GLOBAL, NUMBER)              \
  ICV (affinity_format, "affinity-format-var", DEVICE, TEXT)                  \
  ICV (default_device, "default-device-var", THREAD, NUMBER)                  \
  ICV (tool, "tool-var", GLOBAL, NUMBER)                                      \
  ICV (tool_libraries, "tool-libraries-var", GLOBAL, TEXT)                    \
  ICV (tool_verbose_init, "tool-verbose-init-var", GLOBAL, TEXT)              \
  ICV (levels, "levels-var", REGION, NUMBER)                                  \
  ICV (active_levels, "active-levels-var", REGION, NUMBER)                    \
  ICV (thread_limit, "thread-limit-var", TASK, NUMBER)                        \
  ICV (max_active_levels, "max-active-levels-var", TASK, NUMBER)              \
  ICV (bind, "bind-var", TASK, NUMBER)                                        \
  ICV (num_procs, "num-procs-var", DEVICE, NUMBER)                            \
  ALIAS (num_procs, "ompd-num-procs-var", DEVICE, NUMBER)                     \
  ICV (thread_num, "thread-num-var", THREAD, NUMBER)                          \
  ALIAS (thread_num, "ompd-thread-num-var", THREAD, NUMBER)                   \
  ICV (final_task, "final-task-var", TASK, NUMBER)                            \
  ALIAS (final_task, "ompd-final-var", TASK, NUMBER)                          \
  ALIAS (final_task, "ompd-final-task-var", TASK, NUMBER)                     \
  ICV (implicit_task, "implicit-task-var", TASK, NUMBER)                      \
  ALIAS (implicit_task, "ompd-implicit-var", TASK, NUMBER)                    \
  ALIAS (implicit_task, "ompd-implicit-task-var", TASK, NUMBER)               \
  ICV (team_size, "team-size-var", REGION, NUMBER)                            \
  ALIAS (team_size, "ompd-team-size-var", REGION, NUMBER)                     \
  ICV (explicit_task, "explicit-task-var", TASK, NUMBER)                      \
  ALIAS (explicit_task, "ompd-explicit-task-var", TASK, NUMBER)               \
  ICV (wait_policy, "wait-policy-var", DEVICE, NUMBER)                        \
  ICV (target_offload, "target-offload-var", GLOBAL, NUMBER)                  \
  ICV (nteams, "nteams-var", DEVICE, NUMBER)                                  \
  ICV (teams_thread_limit, "teams-thread-limit-var", DEVICE, NUMBER)          \
  ICV (allocator, "def-allocator-var", IMPLICIT, NUMBER)                      \
  ICV (default_schedule, "def-sched-var", DEVICE, NUMBER)                     \
  ICV (device_num, "device-num-var", GLOBAL, NUMBER)                          \
  ICV (num_devices, "num-devices-var", GLOBAL, NUMBER)                        \
  ICV (league_size, "league-size-var", TASK, NUMBER)                          \
  ICV (team_num, "team-num-var", TASK, NUMBER)                                \
  ICV (generator, "team-generator-var", TASK, NUMBER)                         \
  ICV (free_agent, "free-agent-var", TASK, NUMBER)                            \
  ICV (free_agent_limit, "free-agent-thread-limit-var", TASK, NUMBER)         \
  ALIAS (thread_limit, "structured-thread-limit-var", TASK, NUMBER)           \
  ICV (place_partition, "place-partition-var", IMPLICIT, TEXT)                \
  ICV (place_assignment, "place-assignment-var", IMPLICIT, TEXT)              \
  ICV (available_devices, "available-devices-var", GLOBAL, TEXT)

#define AS_ICV_KEY(key, name, scope, form) ICV_##key,
#define AS_NOTHING(...)
enum icv
{
  ICVS (AS_ICV_KEY, AS_NOTHING)
  /* Readers give ICV_run_sched as an omp_sched_t, and this as its chunk.  */
  ICV_run_sched_chunk,
  ICV_COUNT
};

#define SCHEDULE_MONOTONIC 0x80000000u /* omp_sched_monotonic.  */

#endif

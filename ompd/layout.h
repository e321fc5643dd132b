/* All that libgompd knows of the runtime's layout.  descriptor.c expands these
   tables into the runtime's descriptor, and libgompd into the means to read
   it.  doc/descriptor.md has the encoding.

   A row's position is its identity, so every table is append only.  An
   older runtime lacks the newer rows, and libgompd reads it all the same: a
   missing field or variable reads as 0 (HAS_FIELD tells the difference), and a
   missing record or ICV as ompd_rc_unavailable.  */

#ifndef OMPD_LAYOUT_H
#define OMPD_LAYOUT_H

#define DESCRIPTOR_SYMBOL "GOMP_library_description"
#define DESCRIPTOR_MAGIC 0x474f4d50

/* Rises only when a meaning changes, not when fields move or are added.  */
#define LAYOUT_VERSION 2

/* The header's 32-bit words.  */
enum header_word
{
  HEADER_MAGIC,
  HEADER_VERSION,
  HEADER_OPENMP,
  HEADER_SIZE,
  HEADER_POINTER_SIZE,
  HEADER_ADDRESS_FORM,
  HEADER_ADDRESS_COUNT,
  HEADER_ADDRESS_TABLE,
  HEADER_WORDS
};

enum address_form
{
  FORM_OFFSETS,
  FORM_POINTERS
};

/* An entry's tag is one of these plus a position in RECORDS or ICV_PATHS.  */
enum entry_tag
{
  TAG_END = 0,
  TAG_RECORD = 1,
  TAG_ICV = 64
};

/* The width of a retired field.  */
#define WIDTH_RETIRED 127

/* X (NAME, SYMBOL): the runtime's variables.  */
#define VARIABLES(X)                                                          \
  X (roots, gomp_roots)                                                       \
  X (settings, gomp_settings)                                                 \
  X (enabled, gompd_enabled)                                                  \
  X (critical_mutex, gomp_critical_mutex)                                     \
  X (atomic_mutex, gomp_atomic_mutex)                                         \
  X (unwind_bridge, gomp_unwind_bridge)

/* X (NAME, TYPE): the records.  Each is read with one callback, so a large
   structure has several, for different questions.  NAME_FIELDS (V, P) lists
   its fields as V (NAME, MEMBER) for an integer or pointer, or as
   P (NAME, MEMBER) if only the member's position matters.  */
#define RECORDS(X)                                                            \
  X (roots, struct gomp_roots)                                                \
  X (index, struct gomp_index)                                                \
  X (slot, struct gomp_index_slot)                                            \
  X (thread, struct gomp_thread)                                              \
  X (worker, struct gomp_thread)                                              \
  X (task, struct gomp_task)                                                  \
  X (member, struct gomp_member)                                              \
  X (member_state, struct gomp_member)                                        \
  X (loop, struct gomp_member)                                                \
  X (team, struct gomp_team)                                                  \
  X (team_state, struct gomp_team)                                            \
  X (workshare, struct gomp_workshare)                                        \
  X (progress, struct gomp_doacross_progress)                                 \
  X (slab, struct gomp_slab)                                                  \
  X (taskgroup, struct gomp_taskgroup)                                        \
  X (extra, struct gomp_task_extra)                                           \
  X (link, struct gomp_depend_link)                                           \
  X (queue, struct gomp_depend_queue)                                         \
  X (table, struct gomp_depend_table)                                         \
  X (settings, struct gomp_settings)                                          \
  X (range, struct gomp_task_range)                                           \
  X (work, struct gomp_work_counts)                                           \
  X (request, struct gomp_team)                                               \
  X (divergences, struct gomp_team)                                           \
  X (divergence, struct gomp_divergence)

/* A field that only older layouts have.  It keeps its row, for their sake.  */
#define RETIRED(V, name) V (name, none)

#define roots_FIELDS(V, P)                                                    \
  V (by_lwp, by_lwp)                                                          \
  V (by_pthread, by_pthread)                                                  \
  V (task_slabs, task_slabs)                                                  \
  V (stamp, stamp)                                                            \
  V (last_inherited, last_inherited)                                          \
  V (last_holder_id, last_holder_id)                                          \
  P (ended_work, ended_work)

#define index_FIELDS(V, P)                                                    \
  V (bits, bits)                                                              \
  P (slots, slots)

#define slot_FIELDS(V, P)                                                     \
  V (key, key)                                                                \
  V (thread, thread)

#define thread_FIELDS(V, P)                                                   \
  V (task, task)                                                              \
  V (announced_team, announced_team)                                          \
  V (holder_id, holder_id)                                                    \
  V (generation, generation)                                                  \
  V (lwp, lwp)                                                                \
  V (pthread, pthread)                                                        \
  V (is_worker, is_worker)                                                    \
  V (place, place)                                                            \
  V (own_member, own_member)                                                  \
  V (own_team, own_team)                                                      \
  V (own_num, own_num)                                                        \
  P (work, work)

#define worker_FIELDS(V, P)                                                   \
  V (root_pc, root_pc)                                                        \
  V (root_sp, root_sp)                                                        \
  V (stack_size, stack_size)

#define task_FIELDS(V, P)                                                     \
  V (generation, generation)                                                  \
  V (status, status)                                                          \
  V (flags, flags)                                                            \
  V (wait, wait)                                                              \
  V (wait_own, wait_own)                                                      \
  V (function, fn)                                                            \
  V (parent, parent)                                                          \
  V (member, member)                                                          \
  V (scheduler, scheduler)                                                    \
  V (exit_frame, exit_frame)                                                  \
  V (enter_frame, enter_frame)                                                \
  V (enter_site, enter_site)                                                  \
  V (site, site)                                                              \
  V (wait_object, wait_object)                                                \
  V (group, group)                                                            \
  V (child_dependences, child_dependences)                                    \
  V (extra, extra)                                                            \
  P (icvs, icvs)

#define member_FIELDS(V, P)                                                   \
  V (team, team)                                                              \
  V (thread, thread)                                                          \
  V (num, num)                                                                \
  P (task, task)

#define member_state_FIELDS(V, P)                                             \
  V (inner_phase, inner_phase)                                                \
  V (allocator, allocator)                                                    \
  V (first_place, partition.first)                                            \
  V (place_count, partition.count)

#define loop_FIELDS(V, P)                                                     \
  V (workshare, workshare)                                                    \
  V (serial, workshare_serial)                                                \
  V (kind, loop.kind)                                                         \
  V (ordered, loop.ordered)                                                   \
  V (doacross, loop.doacross)                                                 \
  V (start, loop.start)                                                       \
  V (step, loop.step)                                                         \
  V (count, loop.count)                                                       \
  V (chunk, loop.chunk)                                                       \
  V (first, loop.first)                                                       \
  V (last, loop.last)                                                         \
  V (round, loop.round)                                                       \
  V (holds_turn, loop.holds_turn)                                             \
  RETIRED (V, chunks)                                                         \
  V (awaited, loop.awaited)                                                   \
  V (awaited_member, loop.awaited_member)

#define team_FIELDS(V, P)                                                     \
  V (generation, generation)                                                  \
  V (function, fn)                                                            \
  V (size, size)                                                              \
  V (level, level)                                                            \
  V (active_level, active_level)                                              \
  V (generator, generator)                                                    \
  V (members, members)                                                        \
  V (encountering, encountering)                                              \
  V (site, site)                                                              \
  V (forked, forked)                                                          \
  P (icvs, icvs)

#define team_state_FIELDS(V, P)                                               \
  V (inner_barrier, inner_barrier)                                            \
  V (cancelled, cancelled)                                                    \
  V (allocator, allocator)                                                    \
  V (resume_pc, resume.pc)                                                    \
  V (resume_sp, resume.sp)                                                    \
  V (resume_fp, resume.fp)                                                    \
  P (resume, resume)

#define workshare_FIELDS(V, P)                                                \
  V (next, next)                                                              \
  V (turn, turn)                                                              \
  RETIRED (V, final_taken)                                                    \
  V (progress, progress)

#define progress_FIELDS(V, P)                                                 \
  RETIRED (V, range)                                                          \
  V (posted, posted)                                                          \
  V (limit, limit)

#define slab_FIELDS(V, P)                                                     \
  V (next, next)                                                              \
  V (records, records)                                                        \
  V (used, used)

#define taskgroup_FIELDS(V, P)                                                \
  V (outer, outer)                                                            \
  V (owner, owner)                                                            \
  V (cancelled, cancelled)

#define extra_FIELDS(V, P)                                                    \
  V (task, task)                                                              \
  V (event_holds, event_holds)                                                \
  V (link_count, link_count)                                                  \
  V (has_range, has_range)                                                    \
  P (links, links)

#define link_FIELDS(V, P)                                                     \
  V (next, next)                                                              \
  V (queue, queue)                                                            \
  V (index, index)                                                            \
  V (kind, kind)                                                              \
  V (granted, granted)

#define queue_FIELDS(V, P)                                                    \
  V (location, address)                                                       \
  V (first, first)                                                            \
  RETIRED (V, exclusive)

#define table_FIELDS(V, P) V (lock, lock)

#define settings_FIELDS(V, P)                                                 \
  V (nthreads_list, nthreads_list)                                            \
  V (nthreads_count, nthreads_count)                                          \
  V (bind_list, bind_list)                                                    \
  V (bind_count, bind_count)                                                  \
  V (num_places, num_places)                                                  \
  V (affinity_format, affinity_format)                                        \
  V (affinity_format_length, affinity_format_length)                          \
  V (control_vars, control_vars)                                              \
  V (control_vars_length, control_vars_length)

#define range_FIELDS(V, P)                                                    \
  V (first, first)                                                            \
  V (last, last)

#define work_FIELDS(V, P)                                                     \
  V (regions, regions)                                                        \
  V (barriers, barriers)                                                      \
  V (tasks, tasks)                                                            \
  V (chunks, chunks)

#define request_FIELDS(V, P)                                                  \
  V (requested, requested)                                                    \
  V (by_clause, by_clause)                                                    \
  V (shortfall, shortfall)

#define divergences_FIELDS(V, P)                                              \
  V (count, divergence_count)                                                 \
  V (first, divergences)

#define divergence_FIELDS(V, P)                                               \
  V (site, site)                                                              \
  V (primary_site, primary_site)                                              \
  V (num, num)                                                                \
  V (count, count)

/* Where the path to an ICV starts.  */
enum icv_home
{
  HOME_settings, /* At these two variables.  */
  HOME_enabled,
  HOME_icvs, /* At the ICVS of a task, or of its team until it is set up.  */
  HOME_team,
  HOME_COUNT
};

/* The ICVs that are stored as they are.  D (NAME, HOME, MEMBER) lies directly
   in its home, and I (NAME, HOME, POINTER, MEMBER) behind a pointer.  */
#define ICV_PATHS(D, I)                                                       \
  D (debug, enabled, value)                                                   \
  D (stack_size, settings, stack_size)                                        \
  D (cancel, settings, cancellation)                                          \
  D (max_task_priority, settings, max_task_priority)                          \
  D (display_affinity, settings, display_affinity)                            \
  D (num_procs, settings, num_procs)                                          \
  D (wait_policy, settings, wait_policy)                                      \
  D (target_offload, settings, target_offload)                                \
  D (nteams, settings, num_teams)                                             \
  D (teams_thread_limit, settings, teams_thread_limit)                        \
  D (dyn, icvs, dynamic)                                                      \
  D (run_sched, icvs, run_sched)                                              \
  D (run_sched_chunk, icvs, run_sched_chunk)                                  \
  D (nthreads, icvs, nthreads)                                                \
  D (bind, icvs, bind)                                                        \
  D (default_device, icvs, default_device)                                    \
  D (thread_limit, icvs, thread_limit)                                        \
  D (max_active_levels, icvs, max_active_levels)                              \
  D (generator, team, generator)                                              \
  I (league_size, team, initial, league_size)                                 \
  I (team_num, team, initial, team_num)

#define AS_VARIABLE_ID(name, symbol) VARIABLE_##name,
enum variable
{
  VARIABLES (AS_VARIABLE_ID) VARIABLE_COUNT
};

#define AS_RECORD_ID(name, type) RECORD_##name,
enum record
{
  RECORDS (AS_RECORD_ID) RECORD_COUNT
};

#define AS_PATH_ID(name, ...) PATH_##name,
enum icv_path
{
  ICV_PATHS (AS_PATH_ID, AS_PATH_ID) PATH_COUNT
};

#define AS_COUNT(name, member) +1
#define FIELD_COUNT(record) (0 record##_FIELDS (AS_COUNT, AS_COUNT))

#endif

/* Telling ThreadSanitizer how OpenMP's constructs order threads.  The comments
   in debug/events.h say when each of these is called.  */

#ifndef GOMP_TSAN_EDGES_H
#define GOMP_TSAN_EDGES_H

#include "records.h"

#pragma GCC visibility push(hidden)

void gomp_edge_to_workers (const struct gomp_team *team);
void gomp_edge_from_primary (const struct gomp_team *team);

void gomp_edge_to_barrier (const struct gomp_member *member);
void gomp_edge_from_barrier (const struct gomp_member *member);
void gomp_edge_from_join (const struct gomp_team *team);

void gomp_edge_to_lock (const uint32_t *mutex);
void gomp_edge_from_lock (const uint32_t *mutex);

void gomp_edge_to_sinks (const struct gomp_member *member, uint64_t iteration);
void gomp_edge_from_source (const struct gomp_member *member,
                            uint64_t iteration);

void gomp_edges_from_siblings (const struct gomp_task *task);
void gomp_edges_to_waiters (const struct gomp_task *task);
void gomp_edges_from_fulfiller (const struct gomp_task *task);
void gomp_edge_from_event (const struct gomp_task *task);
void gomp_edge_from_children (const struct gomp_task *task);
void gomp_edge_from_group (const struct gomp_taskgroup *group);

#pragma GCC visibility pop

#endif

/* Finding and describing regions and their members.  */

#ifndef OMPD_NATIVE_REGIONS_H
#define OMPD_NATIVE_REGIONS_H

#include "model.h"

/* Tell which of its team's barriers MEMBER has reached, if any.  */
ompd_rc_t find_arrival (space_t *space, const struct view *member,
                        const struct team_state_record *team,
                        gompd_arrival_t *arrival);

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_open_region (space_t *space, gompd_id_t id,
                              struct region_facts *facts);
ompd_rc_t native_current_region (space_t *space,
                                 const struct thread_facts *thread,
                                 struct region_facts *facts);
ompd_rc_t native_task_region (space_t *space, const struct task_facts *task,
                              struct region_facts *facts);
ompd_rc_t native_check_region (space_t *space,
                               const struct region_facts *facts);
ompd_rc_t native_get_parallel_info (space_t *space, gompd_id_t parallel,
                                    gompd_parallel_info_t *info);
ompd_rc_t native_for_each_member (space_t *space, gompd_id_t parallel,
                                  gompd_member_visitor_t visit, void *data);
ompd_rc_t native_get_team_request (space_t *space, gompd_id_t parallel,
                                   gompd_team_request_t *request);
ompd_rc_t native_for_each_divergence (space_t *space, gompd_id_t parallel,
                                      gompd_divergence_visitor_t visit,
                                      void *data);

#endif

/* Searches through all threads, tasks or members of a team.  */

#ifndef OMPD_NATIVE_SEARCH_H
#define OMPD_NATIVE_SEARCH_H

#include "model.h"

/* Set *THREAD to the thread that has HOLDER_ID, or to 0.  */
ompd_rc_t find_holder (space_t *space, uint64_t holder_id, gompd_id_t *thread);

/* Set *TASK to an unfinished child of the task OWNER, or to an unfinished task
   of the taskgroup or team OWNER, or to 0.  */
ompd_rc_t find_unfinished (space_t *space, ompd_addr_t owner,
                           gompd_id_t *task);

/* Set *THREAD to that of the first member of TEAM that TEST accepts, or to 0.
   In a snapshot, the answer is remembered under KEY.  */
ompd_rc_t
find_awaited_member (space_t *space, const struct team_record *team,
                     ompd_addr_t key,
                     ompd_rc_t (*test) (space_t *, const struct view *,
                                        const void *data, bool *accepted),
                     const void *data, gompd_id_t *thread);

/* Call this at the end of a routine that has used those three, with its
   result RC.  It forgets the results unless a snapshot is open.  */
ompd_rc_t end_searches (space_t *space, ompd_rc_t rc);
void forget_searches (space_t *space);

#endif

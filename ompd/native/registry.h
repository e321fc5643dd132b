/* Finding threads in the runtime's two indexes.  */

#ifndef OMPD_NATIVE_REGISTRY_H
#define OMPD_NATIVE_REGISTRY_H

#include "records.h"

/* ompd_rc_unavailable if no live thread has that id.  */
ompd_rc_t find_thread (space_t *space, ompd_thread_id_t kind, uint64_t id,
                       struct thread_record *thread);

/* Visit every live thread.  */
ompd_rc_t walk_threads (space_t *space,
                        ompd_rc_t (*visit) (space_t *,
                                            const struct thread_record *,
                                            void *),
                        void *data);

#endif

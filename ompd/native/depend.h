/* The dependences between tasks.  */

#ifndef OMPD_NATIVE_DEPEND_H
#define OMPD_NATIVE_DEPEND_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_for_each_dependence (space_t *space, gompd_id_t task,
                                      gompd_dependence_visitor_t visit,
                                      void *data);
ompd_rc_t native_for_each_in_queue (space_t *space, gompd_id_t queue,
                                    gompd_dependence_visitor_t visit,
                                    void *data);

#endif

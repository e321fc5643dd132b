/* The interoperability routines that Fortran's entry points call.  */

#ifndef GOMP_INTEROP_H
#define GOMP_INTEROP_H

#include "base.h"

EXPORT const char *omp_get_interop_name (uintptr_t object, int property);
EXPORT const char *omp_get_interop_type_desc (uintptr_t object, int property);
EXPORT const char *omp_get_interop_rc_desc (uintptr_t object, int code);
EXPORT const char *omp_get_interop_str (uintptr_t object, int property,
                                        int *code);

#endif

/* Recognizing libgomp, and what an object needs of it.  */

#ifndef LAUNCH_ABI_H
#define LAUNCH_ABI_H

#include "launch/object.h"

/* Whether NAME is in one of libgomp's families of symbol versions.  */
bool is_libgomp_version (const char *name);
bool is_gcc_libgomp (const struct object *);
bool is_our_runtime (const struct object *);

/* What unmet_need returns if nothing but OpenACC is lacking.  */
extern const char openacc[];

/* Return the name of something that USER needs of libgomp and that our
   RUNTIME lacks, or null.  */
const char *unmet_need (const struct object *user,
                        const struct object *runtime);

#endif

/* Keeping calls between libraries fast under an old dynamic loader.  */

#ifndef LAUNCH_PLT_H
#define LAUNCH_PLT_H

#include "launch/object.h"

/* Have calls through the PLT of MAP bound as if nothing were audited.  The
   loader must not have relocated it yet.  */
void keep_plt_fast (const struct link_map *map);

#endif

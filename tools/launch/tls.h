/* Keeping the thread-local storage of a program's libraries static.  */

#ifndef LAUNCH_TLS_H
#define LAUNCH_TLS_H

#include "launch/object.h"

struct tls
{
  size_t size;      /* With room for padding; 0 if there is none.  */
  bool overaligned; /* It cannot be static in a process that is audited.  */
};

struct tls find_tls (const struct object *file);
/* Whether the loader will insist on static TLS for LIBRARY in PROGRAM.  */
bool needs_static_tls (const struct object *library,
                       const struct object *program);
/* Make it do so.  It must not have relocated LIBRARY yet.  */
void request_static_tls (const struct object *library);

#endif

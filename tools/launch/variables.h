/* The environment through which `gompd run' instructs the audit module.  */

#ifndef LAUNCH_VARIABLES_H
#define LAUNCH_VARIABLES_H

#include <stddef.h>

/* What follows the runtime's directory in LD_AUDIT.  The dynamic loader
   complains of a module for another word size, so x86-64 has one for 32-bit
   programs too, and the loader chooses by expanding $PLATFORM.  Programs take
   any file whose name starts with "libgomp" for a runtime.  */
#if defined __x86_64__ || defined FOR_32_BIT_CHILDREN
#define AUDIT_MODULE "/audit/$PLATFORM/gompd-audit.so"
#else
#define AUDIT_MODULE "/audit/gompd-audit.so"
#endif

/* If this is set, each process lets the user's others attach to it.  */
#define ALLOW_ATTACH_VARIABLE "GOMPD_ALLOW_ATTACH"

/* `gompd run' raises this tunable by the margin; see tls.c.  */
#define TLS_TUNABLE "glibc.rtld.optional_static_tls="
#define TLS_MARGIN 1024

/* Return the rest of TEXT if it starts with PREFIX, or else null.  */
const char *skip_prefix (const char *text, const char *prefix);
/* Return the value of the variable NAME in ENVIRONMENT, or "".  */
const char *find_variable (char *const *environment, const char *name);
/* Return the number at the start of TEXT, in C's notation, or 0.  */
size_t parse_size (const char *text);
/* Return the value of TLS_TUNABLE when GLIBC_TUNABLES is TUNABLES.  */
size_t optional_static_tls (const char *tunables);

#endif

/* C++ exceptions that have met the boundary of a construct.  */

#ifndef EXCEPTIONS_H
#define EXCEPTIONS_H

#include "inspect/findings/findings.h"

/* The facts for say_exception, if that is why THREAD has aborted; or null.  */
const void *find_escaped_exception (struct inspect_target *, struct thread *);

wording say_exception;

#endif

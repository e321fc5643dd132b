/* Waits for the global interpreter lock of CPython.  */

#ifndef SYSTEM_PYTHON_H
#define SYSTEM_PYTHON_H

#include "inspect/waits/system/waiter.h"

futex_source find_gil_wait;

/* Whether ADDRESS is in the file that has the interpreter.  */
bool is_python (struct inspect_target *, uint64_t address);

#endif

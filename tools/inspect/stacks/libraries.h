/* Telling the user's code from that of the libraries under every program.  */

#ifndef LIBRARIES_H
#define LIBRARIES_H

#include "inspect/model/target.h"

enum library
{
  LIBRARY_NONE,     /* The program, or any library not named below.  */
  LIBRARY_C,        /* As for is_system_code.  */
  LIBRARY_LANGUAGE, /* What the compiler links by itself, and libm.  */
  LIBRARY_OPENMP,   /* Any vendor's runtime.  */
  LIBRARY_MPI,      /* With its transports and plug-ins.  */
  LIBRARY_PYTHON    /* The interpreter, with its standard modules.  */
};

/* What stands for the frames of LIBRARY_PYTHON.  */
#define PYTHON_INTERPRETER "Python interpreter"

/* Whose code is at ADDRESS.  */
enum library library_at (struct inspect_target *, uint64_t address);

#endif

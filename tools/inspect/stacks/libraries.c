/* Telling the user's code from that of the libraries under every program.

   This goes by the names of files, so that the answer does not depend on which
   of them have debug information.  */

#include "inspect/stacks/libraries.h"

#include <ctype.h>

/* Each row has the names of files, between blanks.  A name stands for all that
   go on with anything but a letter, as in libmpi_mpifh.so.40 or a wheel's
   libgfortran-040039e1.so.5.  */
static const struct
{
  enum library library;
  const char *names;
} known_files[] = {
  { LIBRARY_LANGUAGE,
    " libm libmvec librt libdl libstdc libc++ libgcc libgfortran libquadmath"
    " libatomic libunwind libasan liblsan libtsan libubsan " },
  { LIBRARY_OPENMP, " libgomp libomp libiomp libnvomp libarcher " },
  { LIBRARY_MPI,
    " libmpi libmpich libmpichfort libmpifort libmpicxx libopen-pal"
    " libopen-rte libprrte libmca mca_ libpmi libpmix libhwloc libevent libucp"
    " libucs libuct libucm libucc libhcoll libfabric libpsm libibverbs libmlx"
    " libxpmem " },
  { LIBRARY_PYTHON, " python libpython libffi " },
};

static bool
is_one_of (const char *name, const char *names)
{
  for (size_t length; *++names; names += length)
    {
      length = strcspn (names, " ");
      if (strncmp (name, names, length) == 0
          && (names[length - 1] == '_'
              || !isalpha ((unsigned char)name[length])))
        return true;
    }
  return false;
}

static enum library
library_of_file (const char *path)
{
  const char *name = file_name (path);
  for (size_t i = 0; i < LENGTH (known_files); i++)
    if (is_one_of (name, known_files[i].names))
      return known_files[i].library;
  return strstr (path, "/lib-dynload/") ? LIBRARY_PYTHON : LIBRARY_NONE;
}

enum library
library_at (struct inspect_target *target, uint64_t address)
{
  if (is_system_code (target, address))
    return LIBRARY_C;
  return is_users_code (target, address)
             ? library_of_file (module_at (target, address))
             : LIBRARY_OPENMP;
}

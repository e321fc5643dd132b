/* The symbols that OMPD requires of a runtime.  */

#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "debug/breakpoints.h"
#include "base/memory.h"

#define OMPD_LIBRARY "libgompd.so.1"

EXPORT const char **ompd_dll_locations;

/* The comment differs, so that the compiler cannot merge the functions.  */
#define DEFINE_BREAKPOINT(name)                                               \
  NOINLINE __attribute__ ((used)) void name (void)                            \
  {                                                                           \
    __asm__ volatile("/* " #name " */" ::: "memory");                         \
  }
GOMP_BREAKPOINTS (DEFINE_BREAKPOINT)

/* Set *RESULT to the file name of the object that holds this code.  Unlike
   dladdr, this does not search a symbol table.  */
static int
find_own_name (struct dl_phdr_info *object, size_t size UNUSED, void *result)
{
  uintptr_t here = (uintptr_t)&gompd_enabled - object->dlpi_addr;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_LOAD
        && here - object->dlpi_phdr[i].p_vaddr < object->dlpi_phdr[i].p_memsz)
      {
        *(const char **)result = object->dlpi_name;
        return 1;
      }
  return 0;
}

/* The absolute path of the libgompd installed with this runtime, or null.  */
static const char *
installed_library (void)
{
  const char *suffix
      = GOMP_TSAN ? "/../../" OMPD_LIBRARY : "/../" OMPD_LIBRARY;
  const char *name = "";
  dl_iterate_phdr (find_own_name, &name);
  const char *slash = strrchr (name, '/');
  char directory[PATH_MAX] = "";
  if (!slash || (*name != '/' && !getcwd (directory, sizeof directory)))
    return NULL;

  size_t length = slash - name, rest = strlen (suffix) + 1;
  char *path = gomp_allocate (strlen (directory) + 1 + length + rest);
  char *end = *name == '/' ? path : stpcpy (stpcpy (path, directory), "/");
  memcpy (mempcpy (end, name, length), suffix, rest);
  return path;
}

void
gomp_publish_ompd (void)
{
#ifndef PIC
  /* A static link keeps the descriptor only if live code refers to it.  */
  extern const unsigned char GOMP_library_description[];
  __asm__ volatile("" : : "r"(GOMP_library_description));
#endif
  static const char *locations[] = { NULL, OMPD_LIBRARY, NULL };
  locations[0] = installed_library ();
  in_program_order ();
  ompd_dll_locations = locations[0] ? locations : locations + 1;
  ompd_dll_locations_valid ();
}

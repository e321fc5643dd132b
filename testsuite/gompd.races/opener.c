/* Open the library that is the first argument, and pass the rest to its main.
 */

#include <dlfcn.h>

#include "check.h"

int
main (int argc, char **argv)
{
  void *library = dlopen (argv[1], RTLD_NOW);
  CHECK (library);
  int (*run) (int, char **) = dlsym (library, "main");
  return run (argc - 1, argv + 1);
}

/* Usage: late-host PLUGIN.  This thread is older than the runtime's TLS.  */

#include <dlfcn.h>

#include "check.h"

int
main (int argc, char **argv)
{
  CHECK (argc == 2);
  void *plugin = dlopen (argv[1], RTLD_NOW);
  CHECK (plugin);
  int (*count) (void) = (int (*) (void))dlsym (plugin, "count_iterations");
  CHECK (count () == 1000 && count () == 1000);
  return 0;
}

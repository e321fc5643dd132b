/* Print the runtime in use and the arguments, and exit with their number.  */

#include <dlfcn.h>
#include <stdio.h>

int
main (int argc, char **argv)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
  printf ("%s runtime:",
          dlsym (RTLD_DEFAULT, "GOMP_library_description") ? "our" : "stock");
  for (int i = 1; i < argc; i++)
    printf (" <%s>", argv[i]);
  putchar ('\n');
  return argc - 1;
}

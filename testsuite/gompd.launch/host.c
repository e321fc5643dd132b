/* Run the part that is linked in, if any, and then each library named.  One
   after "?" is only looked for, and "fork" goes on in a child.  */

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern void run_part (void) __attribute__ ((weak));

int
main (int argc, char **argv)
{
  if (run_part)
    run_part ();
  for (int i = 1; i < argc; i++)
    if (strcmp (argv[i], "fork") == 0)
      {
        if (fork ())
          return wait (NULL) < 0;
      }
    else if (*argv[i] == '?')
      puts (dlopen (argv[i] + 1, RTLD_LAZY | RTLD_NOLOAD) ? "there"
                                                          : "absent");
    else
      {
        void *library = dlopen (argv[i], RTLD_LAZY);
        void (*run) (void) = library ? dlsym (library, "run_part") : NULL;
        if (run)
          run ();
        else if (!library)
          puts (dlerror ());
      }
  return 0;
}

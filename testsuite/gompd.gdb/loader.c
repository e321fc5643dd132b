/* Ways to come by a runtime late.  Built with -DPLUGIN, this is a library with
   a region.  Otherwise it runs those that its arguments name, and at the word
   "fork" leaves the rest to a child.  */

#include <dlfcn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef PLUGIN

#include <omp.h>

static __attribute__ ((noinline)) void
look (void)
{
  __asm__ volatile("");
}

int
compute (int width)
{
  int secret = 1000 + width;
#pragma omp parallel num_threads(width) /* REGION */
  if (omp_get_thread_num () == 1)
    look ();
  return secret;
}

#else

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    if (strcmp (argv[i], "fork") != 0)
      {
        void *plugin = dlopen (argv[i], RTLD_NOW);
        ((int (*) (int))dlsym (plugin, "compute")) (i + 1);
      }
    else if (fork () != 0)
      return wait (NULL) < 0;
  return 0;
}

#endif

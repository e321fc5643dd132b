/* Print what a process can see of how it was started.  A thread with the
   smallest stack shows that static TLS has not grown much.  */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

static void *
nothing (void *data)
{
  return data;
}

int
main (int argc, char **argv)
{
  char name[16] = "";
  prctl (PR_GET_NAME, name);
  printf ("%s %s", name, (const char *)getauxval (AT_EXECFN));
  for (int i = 0; i < argc; i++)
    printf (" <%s>", argv[i]);
  const char *options = getenv ("TSAN_OPTIONS");
  printf (" %s euid %d\n", options ? options : "-", geteuid ());

  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, PTHREAD_STACK_MIN);
  if (pthread_create (&thread, &attributes, nothing, NULL) == 0
      && pthread_join (thread, NULL) == 0)
    puts ("small stacks work");
  return 0;
}

/* "many-tasks SHAPE COUNT" runs COUNT tasks, and then four times as many.  It
   fails if the later ones have needed more than a few bytes each.  */

#include "../gompd.runtime/support.h"

/* Every task has a stack trace of its own.  */
static void
recursion (long count)
{
  long data[8] = { count };
  if (count < 2)
    return;
#pragma omp task firstprivate(data)
  recursion (--data[0] / 2);
#pragma omp task firstprivate(data)
  recursion (--data[0] / 2);
#pragma omp taskwait
}

/* Every task has an address of its own, which it does not touch.  */
static void
dependences (long count)
{
  static char *next = (char *)4096;
  for (char *end = next + count; next < end; next++)
    {
#pragma omp task depend(out : *next)
      __asm__ volatile("");
    }
#pragma omp taskwait
}

int
main (int argc, char **argv)
{
  CHECK (argc == 3);
  void (*shape) (long)
      = strcmp (argv[1], "recursion") ? dependences : recursion;
  long count = strtol (argv[2], NULL, 10), kilobytes[2];
  for (int i = 0; i < 2; i++)
    {
#pragma omp parallel
#pragma omp single
      shape (count << 2 * i);
      kilobytes[i] = process_status ("VmHWM:");
    }
  /* ThreadSanitizer's history of each thread may still be filling up.  */
  CHECK (kilobytes[1] - kilobytes[0] < 80 * 1024);
}

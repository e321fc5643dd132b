/* Stands for an MPI library that has debug information.  */

#include <unistd.h>

static __attribute__ ((noinline)) int
progress (void)
{
  while (pause () != 0)
    continue;
  return 0;
}

/* When optimized, this leaves no frame.  */
int
MPI_Recv (void)
{
  return progress ();
}

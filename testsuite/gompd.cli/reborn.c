/* One of its threads after the other executes this program again.  When its
   input ends, it says "unharmed".  */

#include <omp.h>
#include <poll.h>

#include "check.h"

int
main (int argc, char **argv)
{
  if (poll (&(struct pollfd){ .fd = STDIN_FILENO }, 1, 0) == 1)
    return puts ("unharmed") == EOF;
  int turn = argc > 1 ? (*argv[1] - '0' + 1) % 3 : 0;
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == turn)
    CHECK (execl (argv[0], argv[0], (char[]){ '0' + turn, '\0' }, NULL) == 0);
}

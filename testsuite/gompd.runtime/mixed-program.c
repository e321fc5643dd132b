/* Usage: mixed-program FIRST-SEED COUNT.  */

#include "mixed-program.h"
#include "check.h"

int
main (int argc, char **argv)
{
  CHECK (argc == 3);
  for (int first = atoi (argv[1]), i = 0; i < atoi (argv[2]); i++)
    CHECK (run_stage (i % STAGE_KINDS, first + i));
  return 0;
}

/* A process's place in a job, from what its launcher put in the environment.
 */

#include "process/labels.h"

#include <stdlib.h>

#include "process/files/symbols.h"

#define MAX_VARIABLES 10000

/* Slurm's comes last: mpirun in an allocation inherits a misleading one.  */
static const char *const rank_variables[]
    = { "OMPI_COMM_WORLD_RANK=", "PMIX_RANK=", "PMI_RANK=", "SLURM_PROCID=" };

/* Take the rank from SETTING if that is among the first *BEST variables, and
   then lower *BEST.  */
static void
consider_rank (struct process *process, const char *setting, size_t *best)
{
  for (size_t choice = 0; choice < *best; choice++)
    if (starts_with (setting, rank_variables[choice]))
      {
        const char *value = setting + strlen (rank_variables[choice]);
        char *end;
        long rank = strtol (value, &end, 10);
        if (end != value && rank >= 0)
          {
            process->rank = rank;
            *best = choice;
          }
      }
}

void
read_labels (struct process *process)
{
  uint64_t environ_address = 0, vector, string;
  FOR_EACH (struct module, module, process->modules)
    if (!environ_address)
      find_in_module (module, "environ", &environ_address);
  if (!read_word (process, environ_address, &vector))
    return;

  size_t best = LENGTH (rank_variables);
  for (size_t i = 0;
       i < MAX_VARIABLES
       && read_word (process, vector + i * process->word_size, &string)
       && string;
       i++)
    {
      char setting[96];
      read_string (process, string, setting, sizeof setting);
      consider_rank (process, setting, &best);
      if (!process->host && starts_with (setting, "SLURMD_NODENAME="))
        process->host = escape (&process->arena, strchr (setting, '=') + 1);
    }
}

/* The wait-for graph, for Graphviz.  */

#include <inttypes.h>

#include "process/process.h"
#include "report/dot.h"

void
print_dot_process (FILE *out, struct process *process, size_t *count)
{
  size_t number = (*count)++;
  if (!number)
    fputs ("digraph waits {\n"
           "  graph [fontname=sans]; edge [fontname=sans];\n"
           "  node [fontname=sans, shape=box, style=rounded];\n",
           out);
  fprintf (out, "  subgraph cluster_%zu {\n    ", number);
  inspect_print_label (
      out, FORMAT (process, "process %" PRIu64 " (%s)%s", process->pid,
                   escape (&process->arena, file_name (process->name)),
                   process->rank >= 0
                       ? FORMAT (process, ", rank %ld", process->rank)
                       : ""));
  fputs (";\n", out);
  inspect_print_graph (out, process->target, number);
  fputs ("  }\n", out);
}

void
print_dot_end (FILE *out, size_t count)
{
  if (count)
    fputs ("}\n", out);
}

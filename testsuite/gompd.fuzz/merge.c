/* Merge an input into a report and into a dump.  Neither may control the
   terminal, and the dump must merge again without loss.  */

#include <stdlib.h>

#include "check.h"
#include "report/dumps.h"

/* Merge the SIZE bytes at DATA, and return how many processes they hold.  */
static size_t
merge_bytes (const void *data, size_t size, enum format format, FILE *out,
             FILE *errors)
{
  struct output output = { out, format, .several = true };
  FILE *in = fmemopen ((void *)data, size, "r");
  merge_file (&output, in, "input", errors);
  fclose (in);
  end_output (&output);
  return output.processes;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  char *text, *dump;
  size_t text_size, dump_size;
  FILE *text_out = open_memstream (&text, &text_size);
  FILE *dump_out = open_memstream (&dump, &dump_size);
  size_t count = merge_bytes (data, size, FORMAT_JSON, dump_out, text_out);
  fclose (dump_out);

  CHECK (merge_bytes (dump, dump_size, FORMAT_TEXT, text_out, text_out)
         == count);
  fwrite (dump, 1, dump_size, text_out);
  fclose (text_out);
  for (size_t i = 0; i < text_size; i++)
    CHECK ((unsigned char)text[i] >= ' ' || text[i] == '\n');
  free (text);
  free (dump);
  return 0;
}

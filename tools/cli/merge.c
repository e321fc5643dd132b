/* gompd merge: from dumps to one report.  */

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "report/dumps.h"
#include "report/parser.h"
#include "report/report.h"

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  (void)arg;
  if (key == 'j')
    *(bool *)state->input = true;
  else if (key == ARGP_KEY_NO_ARGS)
    argp_error (state, "no file given");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

/* Jansson would report a lack of memory as a syntax error.  */
static void *
allocate_or_exit (size_t size)
{
  void *memory = malloc (size);
  if (!memory)
    error (EXIT_FAILURE, 0, "out of memory");
  return memory;
}

int
merge_command (int argc, char **argv)
{
  static const struct argp_option options[]
      = { { "json", 'j', NULL, 0, "Print all processes as one dump", 0 },
          { 0 } };
  static const struct argp argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "FILE...",
    .doc
    = "Fold dumps from 'gompd stack --json' into one report, outliers first."
      "\vA FILE may hold several dumps, be compressed, or have a launcher's "
      "label on each line; - is standard input.  A bad "
      "dump is named and left out.\n\n" EXIT_STATUS_HELP
  };
  bool json = false;
  int first;
  argp_parse (&argp, argc, argv, 0, &first, &json);

  json_set_alloc_funcs (allocate_or_exit, free);
  struct output output = { stdout, json ? FORMAT_JSON : FORMAT_TEXT,
                           wants_color (fileno (stdout)), .several = true };
  for (char **name = argv + first; *name; name++)
    {
      FILE *in = strcmp (*name, "-") == 0 ? stdin : fopen (*name, "re");
      if (!in)
        complain (stderr, *name, strerror (errno));
      else
        merge_file (&output, in, *name, stderr);
      if (in && in != stdin)
        fclose (in);
    }
  end_output (&output);
  return finish_output (output.processes, output.verdict & INSPECT_DEADLOCK);
}

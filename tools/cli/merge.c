/* gompd merge: read dumps, and skip the bad ones.  */

#include <argp.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "commands.h"
#include "report.h"

static void
complain (struct merge *merge, const char *name, const char *problem)
{
  struct arena arena = { 0 };
  fprintf (merge->errors, "gompd: %s: %s\n", escape (&arena, name),
           escape (&arena, problem));
  arena_clear (&arena);
}

static const char *
check_dump (json_t *dump)
{
  json_int_t version = json_integer_value (json_object_get (dump, "version"));
  json_t *processes = json_object_get (dump, "processes");
  if (version > JSON_VERSION)
    return "the dump's version is too new for this gompd";
  if (version < 1 || !json_is_array (processes))
    return "not a dump from 'gompd stack --json'";
  const char *problem
      = json_array_size (processes) ? NULL : "the dump has no process";
  for (size_t i = 0; !problem && i < json_array_size (processes); i++)
    problem = check_process (json_array_get (processes, i));
  return problem;
}

static void
add_dump (struct merge *merge, json_t *dump)
{
  json_t *processes = json_object_get (dump, "processes"), *process;
  for (size_t i = 0; (process = json_array_get (processes, i)); i++)
    {
      merge->deadlock |= has_deadlock (process);
      if (merge->job)
        {
          job_add (merge->job, process);
          merge->processes++;
        }
      else
        print_json_process (merge->out, process, &merge->processes);
    }
}

/* Skip blanks and byte order marks.  Return whether anything follows.  */
static bool
skip_space (FILE *in)
{
  int c;
  do
    c = getc (in);
  while (isspace (c) || c == 0xef || c == 0xbb || c == 0xbf);
  return ungetc (c, in) != EOF;
}

void
merge_file (struct merge *merge, FILE *in, const char *name)
{
  if (!skip_space (in))
    complain (merge, name,
              ferror (in) ? strerror (errno) : "the file is empty");
  /* A launcher puts the dumps of all nodes into one stream, perhaps between
     lines of its own.  Complain once for each stretch of those.  */
  for (bool lost = false; !ferror (in) && skip_space (in);)
    {
      json_error_t error;
      json_t *dump = json_loadf (in, JSON_DISABLE_EOF_CHECK, &error);
      char message[sizeof error.text + 32];
      const char *problem = dump ? check_dump (dump) : message;
      if (!dump)
        {
          snprintf (message, sizeof message, "bad JSON: %s", error.text);
          for (int c = 0; c != EOF && c != '\n';)
            c = getc (in);
        }
      if (!problem)
        add_dump (merge, dump);
      else if (!lost)
        complain (merge, name, problem);
      lost = problem != NULL;
      json_decref (dump);
    }
}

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
      "\vA FILE may hold several dumps, and - is standard input.  A bad "
      "dump is named and left out.\n\n" EXIT_STATUS_HELP
  };
  bool json = false;
  int first;
  argp_parse (&argp, argc, argv, 0, &first, &json);

  struct merge merge
      = { .job = json ? NULL : job_new (), .out = stdout, .errors = stderr };
  for (char **name = argv + first; *name; name++)
    {
      FILE *in = strcmp (*name, "-") == 0 ? stdin : fopen (*name, "re");
      if (!in)
        complain (&merge, *name, strerror (errno));
      else
        merge_file (&merge, in, *name);
      if (in && in != stdin)
        fclose (in);
    }
  if (json)
    print_json_end (stdout, merge.processes);
  else
    {
      if (merge.processes)
        job_print (stdout, merge.job, wants_color ());
      job_free (merge.job);
    }
  return finish_output (merge.processes, merge.deadlock);
}

/* Parsing a stream of dumps as it arrives, and skipping the bad ones.  */

#ifndef PARSER_H
#define PARSER_H

#include "report/output.h"

/* The caller sets the first three members, and leaves the rest 0.  */
struct parser
{
  struct output *output;
  FILE *errors;
  const char *name; /* Of the file, for complaints.  */

  char *text; /* What has yet to be parsed.  */
  size_t size, capacity;
  size_t line;       /* Of the file, at the start of TEXT.  */
  size_t tried_size; /* How much of TEXT has proved too little.  */

  enum
  {
    BETWEEN_DUMPS,
    IN_DUMP,
    IN_PROCESSES,
    AFTER_ERROR
  } state;
  bool in_array;         /* Of dumps, as from "jq -s".  */
  bool was_in_processes; /* At the last error.  */
  bool found_something;
  /* See recover.  */
  size_t unparsed_again;
  int retries;

  /* Of the current dump.  */
  size_t first_line, processes;
  json_int_t version;
  bool has_processes;
  json_t *early_processes; /* Those that came before the version.  */
};

/* Print a PROBLEM with the file NAME to ERRORS.  */
void complain (FILE *errors, const char *name, const char *problem);

/* Add the SIZE bytes at TEXT, which are from LINE of the file.  */
void feed_parser (struct parser *, const char *text, size_t size, size_t line);
/* Parse what is left, and free the parser's memory.  */
void finish_parser (struct parser *);

static inline bool
is_inside_dump (const struct parser *parser)
{
  return parser->state == IN_DUMP || parser->state == IN_PROCESSES;
}

#endif

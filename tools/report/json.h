/* A process as JSON, and the dump around it.  */

#ifndef JSON_H
#define JSON_H

#include <jansson.h>

#include "process/process.h"

/* Rises only if a reader of the old schema would be misled.  */
#define JSON_VERSION 1

#define QUOTE(words) #words
#define TEXT_OF(macro) QUOTE (macro)
/* What a dump has around its processes.  */
#define JSON_START "{\"version\":" TEXT_OF (JSON_VERSION) ",\"processes\":["
#define JSON_END "]}\n"

json_t *process_to_json (struct process *);
/* Print PROCESS as the next of *COUNT in a dump; or end the dump.  */
void print_json_process (FILE *, const json_t *process, size_t *count);
void print_json_end (FILE *, size_t count);

#endif

/* Reading files of dumps.  */

#ifndef DUMPS_H
#define DUMPS_H

#include "report/output.h"

/* Add the dumps in the file IN to OUTPUT, and complain about bad ones.  */
void merge_file (struct output *output, FILE *in, const char *name,
                 FILE *errors);

#endif

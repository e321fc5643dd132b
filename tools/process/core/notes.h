/* The notes of a core, which describe its threads and files.  */

#ifndef NOTES_H
#define NOTES_H

#include "process/process.h"

struct mapped_file
{
  const char *path;
  uint64_t start, end, offset;
};

struct notes
{
  uint64_t entry, vdso; /* From the auxiliary vector.  */
  struct list files;
};

/* Add what DATA, which may be null, says to the process and to NOTES.  */
void read_notes (struct process *, struct notes *notes, Elf_Data *data);
void add_mapped_file (struct process *, struct notes *, struct mapped_file);

#endif

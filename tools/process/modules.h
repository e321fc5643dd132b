/* The ELF files of a process, and finding the right ones on disk.  */

#ifndef MODULES_H
#define MODULES_H

#include "process/process.h"

#define MAX_LIBRARIES 10000
#define VDSO_NAME "[vdso]"

/* A loaded ELF file.  */
struct module
{
  struct process *process;
  const char *path; /* As the process knows it.  */
  uint64_t start, end;
  uint64_t first_end; /* Of its first mapping.  */
  int mappings;

  bool is_program;
  Dwfl_Module *dwfl;
  struct map units; /* See debuginfo.c.  */
};

/* Note that PATH is mapped from START to END.  Go by rising address.  */
void add_mapping (struct process *, const char *path, uint64_t start,
                  uint64_t end, uint64_t offset);
/* Keep the mapped files that are code.  If HAS_HEADERS, one whose start cannot
   be read is not.  */
void report_modules (struct process *, bool has_headers);
struct module *find_module (struct process *, uint64_t address);

/* The length of PATH without the kernel's mark for a deleted file.  */
size_t length_without_deleted (const char *path);
/* Return a descriptor or -1; errno is 0 if PATH is a device or the like.  */
int open_regular_file (const char *path);

#endif

/* The ELF files of a process, and finding the right ones on disk.  */

#ifndef MODULES_H
#define MODULES_H

#include "process/process.h"

#define MAX_LIBRARIES 10000
#define DEBUG_DIRECTORY "/usr/lib/debug"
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
  bool is_unusable; /* Its file is missing or wrong, and the user was told.  */
  Dwfl_Module *dwfl;
  /* Each is filled in on first use by the file of its name.  */
  struct exports *exports;
  struct symbols *symbols;
  struct debug_files *debug_files;
  struct debug_info *debug_info;
};

/* Note that PATH is mapped from START to END.  Go by rising address.  */
void add_mapping (struct process *, const char *path, uint64_t start,
                  uint64_t end, uint64_t offset);
/* Keep the mapped files that are code.  If HAS_HEADERS, one whose start cannot
   be read is not.  */
void report_modules (struct process *, bool has_headers);
struct module *find_module (struct process *, uint64_t address);

typedef int debug_file_finder (Dwfl_Module *, void **, const char *,
                               Dwarf_Addr, const char *, const char *,
                               GElf_Word, char **);
/* The two steps of report_modules: start a session of libdwfl, and make the
   module's DWFL a part of it.  */
Dwfl *begin_session (struct process *, debug_file_finder *);
void report_module (Dwfl *session, struct module *);

/* The linker puts the headers and the build id there, and for that reason it
   is in nearly every core.  */
struct first_page
{
  _Alignas(uint64_t) char bytes[4096];
};

/* Read the module's first page into PAGE, and return it as an ELF file, or
   null. FROM_FILES is as for read_core.  */
Elf *open_first_page (struct module *, struct first_page *page,
                      bool from_files);

/* The length of PATH without the kernel's mark for a deleted file.  */
size_t length_without_deleted (const char *path);
/* Return a descriptor or -1; errno is 0 if PATH is a device or the like.  */
int open_regular_file (const char *path);

#endif

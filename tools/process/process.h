/* A live process or a core file, as a front end to the inspect library.  */

#ifndef PROCESS_H
#define PROCESS_H

#include <elfutils/libdwfl.h>

#include "inspect/model/snapshot.h"

/* The general registers of any supported CPU fit, as the kernel saves them. */
#define MAX_REGISTER_BYTES 512

#define MAX_LIBRARIES 10000

struct os_thread
{
  struct inspect_thread ids;
  size_t register_bytes; /* 0 if the registers are unknown.  */
  char registers[MAX_REGISTER_BYTES];
};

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

struct process
{
  struct arena arena;
  uint64_t pid;
  const char *name;
  const char *host; /* May be null.  */
  long rank;        /* In an MPI job, or -1.  */
  int machine, word_size;
  bool big_endian;

  const char *sysroot; /* Or "".  */
  const char *program; /* The user's choice of file, or null.  */
  struct core *core;   /* Null for a live process.  */
  int memory_fd;       /* Of a live process while it is stopped; else -1.  */
  pid_t live_lwp;      /* A thread of it that has not ended.  */

  struct list threads, modules;
  Dwfl *dwfl;
  char *debug_path;
  Dwfl_Callbacks dwfl_callbacks;
  bool can_unwind;
  size_t unusable_modules;
  uint64_t environ_address;

  struct inspect_target *target;
  struct list warnings;
  const char *error;
};

#define FORMAT(process, ...) arena_format (&(process)->arena, __VA_ARGS__)
#define WARN(process, ...)                                                    \
  PUSH (&(process)->arena, (process)->warnings, FORMAT (process, __VA_ARGS__))
/* Set the error, and return false.  */
#define GIVE_UP(process, ...)                                                 \
  ((process)->error = FORMAT (process, __VA_ARGS__), false)

/* live.c and core.c.  These fill in PROCESS and take its snapshot.  */

bool load_live_process (struct process *, pid_t pid);
bool load_core (struct process *, const char *path);
/* Read only what is in the core itself, or also what the files supply.  */
bool read_core (struct process *, uint64_t address, void *buffer, size_t size,
                bool from_files);
void close_core (struct core *);

/* process.c.  */

void init_process (struct process *, const char *sysroot, const char *program);
void close_process (struct process *);
void identify_cpu (struct process *, const GElf_Ehdr *);
struct os_thread *add_os_thread (struct process *, uint64_t lwp);
bool read_process (struct process *, uint64_t address, void *buffer,
                   size_t size);
/* Once the modules are known: open them, and look for the runtime.  */
void open_target (struct process *);
/* Once the threads are known: read all that a report needs of memory.  */
void capture (struct process *);

/* modules.c.  */

/* Note that PATH is mapped from START to END.  Go by rising address.  */
void add_mapping (struct process *, const char *path, uint64_t start,
                  uint64_t end, uint64_t offset);
/* Return a descriptor or -1; errno is 0 if PATH is a device or the like.  */
int open_regular_file (const char *path);
/* Keep the mapped files that are code.  If HAS_HEADERS, one whose start cannot
   be read is not.  */
void report_modules (struct process *, bool has_headers);
struct module *find_module (struct process *, uint64_t address);
/* Set *ADDRESS to MODULE's definition of the global symbol NAME.  */
bool find_in_module (struct module *, const char *name, uint64_t *address);

#define VDSO_NAME "[vdso]"

/* unwind.c.  */

void start_unwinder (struct process *, Elf *core);
/* This and describe_code are inspect_callbacks.  */
void list_frames (void *context, uint64_t id, int limit);

/* debuginfo.c.  */

void describe_code (void *context, uint64_t address);

#endif

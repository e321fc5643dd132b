/* A live process or a core file, as a front end to the inspect library.

   Start with init_process, go on with live.h or core.h, and end with
   close_process.  A "reading" takes all that a report needs out of the
   process's memory.  A live process can have any number of them.  */

#ifndef PROCESS_H
#define PROCESS_H

#include <elfutils/libdwfl.h>

#include "inspect/report.h"
#include "process/cpu.h"
#include "process/proc.h"

/* The parts of a siginfo_t that tell a crash from other signals.  */
struct signal
{
  int number, code;
  uint64_t sender, address;
};

struct os_thread
{
  struct inspect_thread ids;
  struct signal signal;
  uint64_t known; /* A bit for each of REGISTERS.  */
  uint64_t registers[MAX_REGISTERS];
};

struct process
{
  const char *sysroot; /* Or "".  */
  const char *program; /* The user's choice of file, or null.  */
  bool brief; /* Read only enough of each stack to say where it is.  */

  /* These last as long as the process has the same files loaded.  */
  struct arena arena;
  uint64_t pid;
  pid_t parent; /* Or 0.  */
  const char *name;
  const char *host; /* May be null.  */
  long rank;        /* In an MPI job, or -1.  */
  int machine, word_size;
  bool big_endian;
  const struct cpu *cpu; /* Null if we cannot unwind its stacks.  */

  struct core *core; /* Null for a live process.  */

  /* Only for a live process.  */
  int memory_fd;
  pid_t live_lwp;     /* A thread that has not ended.  */
  bool has_own_pids;  /* It is in another PID namespace than we are.  */
  uint64_t code_hash; /* See scan_mappings.  */
  size_t readings;

  struct list modules;
  size_t unusable_modules;
  Dwfl *dwfl;
  struct inspect_target *target;
  struct list lasting_warnings;

  /* These last until the next reading.  */
  struct arena scratch;
  struct list threads;
  struct pids children;   /* Only if a thread waits for one.  */
  bool has_more_threads;  /* Or may have.  */
  struct page **pages;    /* See read_cached.  */
  double stopped_seconds; /* For how long read_stopped held it.  */
  struct list warnings;
  const char *error;
};

#define FORMAT(process, ...) arena_format (&(process)->scratch, __VA_ARGS__)
/* Add a warning to this reading, or also to all later ones.  */
#define WARN(process, ...)                                                    \
  PUSH (&(process)->scratch, (process)->warnings,                             \
        FORMAT (process, __VA_ARGS__))
#define WARN_ALWAYS(process, ...)                                             \
  add_lasting_warning (process, arena_format (&(process)->arena, __VA_ARGS__))
void add_lasting_warning (struct process *, char *text);
/* Set the error, and return false.  */
#define GIVE_UP(process, ...)                                                 \
  ((process)->error = FORMAT (process, __VA_ARGS__), false)

/* libdwfl keeps every library and debug file of a process open.  */
void allow_many_files (void);

void init_process (struct process *, const char *sysroot, const char *program);
void close_process (struct process *);
void identify_cpu (struct process *, const GElf_Ehdr *);

/* Forget the last reading.  */
void begin_reading (struct process *);
struct os_thread *add_os_thread (struct process *, uint64_t lwp);
/* Once the threads are known, read the rest.  */
void capture (struct process *);

/* Set THREAD's registers from the SIZE BYTES of an NT_PRSTATUS set.  */
void decode_registers (const struct process *, struct os_thread *thread,
                       const void *bytes, size_t size);
/* After that, set its thread pointer from the CPU's THREAD_POINTER_SET.  */
void decode_thread_pointer (const struct process *, struct os_thread *thread,
                            const char *bytes, size_t size);
void set_register (struct os_thread *, const struct cpu_register *,
                   uint64_t value);
/* Return false if the register is null or its value unknown.  */
bool get_register (const struct os_thread *, const struct cpu_register *,
                   uint64_t *value);

/* The integer in the SIZE BYTES, which are in the process's byte order.  */
uint64_t decode (const struct process *, const void *bytes, int size);
bool read_process (struct process *, uint64_t address, void *buffer,
                   size_t size);
/* These three go through a small cache.  A longer string is cut.  */
bool read_cached (struct process *, uint64_t address, void *buffer,
                  size_t size);
bool read_word (struct process *, uint64_t address, uint64_t *value);
void read_string (struct process *, uint64_t address, char *buffer,
                  size_t size);

#endif

/* A target: its memory, its runtimes, its symbols, and what is cached.  */

#ifndef TARGET_H
#define TARGET_H

#include "gompd.h"
#include "inspect/inspect.h"
#include "inspect/text.h"

/* The old names, until all files use the new ones.  */
#define agent omp
#define omp_thread omp
#define get_agent get_omp_thread
#define find_agent find_omp_thread
#define find_busy_agent find_busy_omp_thread
#define place location
#define format_place format_location
#define thread_place thread_location
#define task_call_place task_call_location

/* A copy of our runtime.  It is also libgompd's address space context.  */
struct runtime
{
  struct inspect_target *target;
  uint64_t descriptor;
  ompd_address_space_handle_t *space;
  gompd_process_info_t info;
  const char *module;
  bool embedded; /* It is linked statically, so MODULE holds other code too. */

  /* These go with the state.  */
  bool in_snapshot;
  struct map omp_threads, regions, tasks, taskgroups;
};

/* A line of source code, in one function.  Equal strings are equal pointers.
 */
struct location
{
  const char *symbol;   /* As the front end calls the function; may be null. */
  const char *function; /* As the user does.  */
  const char *file;     /* May be null.  */
  int line;
};

/* An instruction's locations: inlined functions first.  There is always one.
 */
struct code
{
  struct location *items;
  size_t count;
};

/* What holds as long as the same files are loaded.  */
struct symbols
{
  struct arena arena;
  bool searched;
  enum inspect_status status;
  const char *complaint; /* Why STATUS is not INSPECT_READY.  */
  struct list runtimes;
  struct map code, data, modules;
  struct groups strings, addresses;
  bool files_listed;
  struct list files;
  struct system_symbols *system; /* What waits/system/ keeps.  */
};

/* What holds until the process runs.  */
struct state
{
  struct arena arena;
  struct page **pages;
  bool threads_listed;
  struct list threads;
  struct map threads_by_id, threads_by_lwp, threads_by_pthread;
  bool pthreads_derived;
  struct groups stacks; /* The distinct ones that reports have shown.  */
  struct process_facts *facts;
  struct system_state *system; /* What waits/system/ keeps.  */
  struct snapshot *snapshot;
  bool ambiguous;     /* A location in the nest may name several threads.  */
  const char *damage; /* The first thing that could not be read, or null.  */
  unsigned stamp;     /* For marking what one walk has seen.  */
};

struct inspect_target
{
  struct inspect_callbacks callbacks;
  void *context;
  uint64_t pid;
  const char *name;
  int machine, pointer_size;
  bool big_endian;

  struct arena arena; /* For the target's whole life.  */
  struct symbols symbols;
  struct state state;
  struct arena scratch; /* For one call.  */
  const char *error;
  void *reply; /* Where the answer to the current callback goes.  */
};

/* Format text that lasts as long as the state.  */
#define SAY(target, ...) arena_format (&(target)->state.arena, __VA_ARGS__)

/* target.c.  */

/* Start a call from the front end.  Return whether there is a runtime.  */
bool begin_call (struct inspect_target *);
/* Set the error message, and return -1.  */
#define FAIL(target, ...)                                                     \
  ((target)->error = arena_format (&(target)->scratch, __VA_ARGS__), -1)
/* Return whether RC is good.  If not, note that WHAT could not be read.  */
bool succeeded (struct runtime *, ompd_rc_t rc, const char *what);

/* memory.c.  */

extern const ompd_callbacks_t ompd_callbacks;
bool read_target (struct inspect_target *, uint64_t address, void *buffer,
                  size_t size);
uint64_t decode_integer (const void *bytes, int size, bool big_endian);
/* Read an unsigned integer of SIZE bytes, at most 8.  */
bool read_integer (struct inspect_target *, uint64_t address, int size,
                   uint64_t *value);
bool read_pointer (struct inspect_target *, uint64_t address, uint64_t *value);

/* symbols.c.  */

struct addresses
{
  uint64_t *items;
  size_t count;
};

/* Return the one escaped copy of TEXT.  */
const char *intern (struct inspect_target *, const char *text);
struct addresses find_symbol (struct inspect_target *, const char *name);

struct loaded_file
{
  const char *path; /* The same pointer as module_at gives.  */
  uint64_t start, end;
};

/* All of those; none if the front end cannot list them.  */
const struct list *loaded_files (struct inspect_target *);
/* Equal paths are equal pointers.  Unknown code is in the module "".  */
const char *module_at (struct inspect_target *, uint64_t address);
const struct code *code_at (struct inspect_target *, uint64_t address);
/* The outermost of those locations.  */
const struct location *real_function (struct inspect_target *,
                                      uint64_t address);
/* Whether ADDRESS is in the C library or the kernel's vDSO.  */
bool is_system_code (struct inspect_target *, uint64_t address);
/* Whether it is known, without a look at the stack, to be RUNTIME's.  */
bool is_runtime_code (struct runtime *, uint64_t address);
/* Whether it is neither.  */
bool is_users_code (struct inspect_target *, uint64_t address);
/* The location of the directive with the body FUNCTION, or the call at SITE.
 */
const struct location *construct_at (struct runtime *, uint64_t function,
                                     uint64_t site);
/* Return "accounts+8", or else the address.  */
const char *data_at (struct inspect_target *, uint64_t address);
bool is_outlined (const struct location *);
bool is_fortran (const struct location *);
/* Return "transfer at bank.c:21".  */
const char *format_location (struct arena *, const struct location *);

#endif

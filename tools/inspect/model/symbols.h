/* The front end's symbols: cached, escaped and put in the user's words.  */

#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "inspect/model/runtimes.h"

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
  uint64_t bias; /* What loading has added to the addresses in the file.  */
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
/* Return "accounts+8", or null if ADDRESS lies in no variable.  */
const char *variable_at (struct inspect_target *, uint64_t address);
/* Likewise, or else the address in hexadecimal.  */
const char *data_at (struct inspect_target *, uint64_t address);
/* The ELF symbol that ADDRESS lies in, or null.  Unlike code_at, this loads no
   debug information, so it suits the time when the process is stopped.  */
const char *elf_symbol_at (struct inspect_target *, uint64_t address);
/* The start of the function or variable that ADDRESS lies in, or 0.  */
uint64_t symbol_start (struct inspect_target *, uint64_t address);
bool is_outlined (const struct location *);
bool is_fortran (const struct location *);
/* Return "transfer at bank.c:21".  */
const char *format_location (struct arena *, const struct location *);

#endif

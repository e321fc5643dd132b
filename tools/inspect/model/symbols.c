/* The front end's symbols: cached, escaped and put in the user's words.  */

#include "inspect/model/symbols.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/model/names.h"
#include "inspect/model/target.h"
#include "inspect/report.h"

const char *
intern (struct inspect_target *target, const char *text)
{
  return group_for_text (&target->symbols.arena, &target->symbols.strings,
                         escape (&target->scratch, text))
      ->key;
}

void
inspect_reply_address (struct inspect_target *target, uint64_t address)
{
  struct addresses *found = target->reply;
  PUSH (&target->symbols.arena, *found, address);
}

struct addresses
find_symbol (struct inspect_target *target, const char *name)
{
  struct arena *arena = &target->symbols.arena;
  struct group *known
      = group_for_text (arena, &target->symbols.addresses, name);
  if (!known->data)
    {
      target->reply = known->data = NEW (arena, struct addresses);
      target->callbacks.find_symbol (target->context, name);
    }
  return *(struct addresses *)known->data;
}

void
inspect_reply_module_range (struct inspect_target *target, const char *path,
                            uint64_t start, uint64_t end)
{
  struct loaded_file *file = NEW (&target->symbols.arena, struct loaded_file);
  *file = (struct loaded_file){ intern (target, path ? path : ""), start, end,
                                start };
  PUSH (&target->symbols.arena, target->symbols.files, file);
}

const struct list *
loaded_files (struct inspect_target *target)
{
  if (target->symbols.files_listed || !target->callbacks.list_modules)
    return &target->symbols.files;
  target->symbols.files_listed = true;
  target->callbacks.list_modules (target->context);
  FOR_EACH (struct loaded_file, file, target->symbols.files)
    {
      char type[2];
      if (read_directly (target, file->start + offsetof (Elf64_Ehdr, e_type),
                         type, sizeof type)
          && decode_integer (type, sizeof type, target->big_endian) == ET_EXEC)
        file->bias = 0;
    }
  return &target->symbols.files;
}

void
inspect_reply_module (struct inspect_target *target, const char *path)
{
  if (path)
    target->reply = (void *)intern (target, path);
}

const char *
module_at (struct inspect_target *target, uint64_t address)
{
  static char unknown[] = "";
  const char *path = map_get (&target->symbols.modules, address);
  if (path)
    return path;
  target->reply = unknown;
  target->callbacks.find_module (target->context, address);
  path = target->reply;
  map_put (&target->symbols.arena, &target->symbols.modules, address,
           target->reply);
  return path;
}

/* The symbol that an address lies in.  */
struct datum
{
  const char *symbol; /* Null if there is none.  */
  const char *name;   /* As the user would write it, with the offset.  */
  uint64_t offset;
};

void
inspect_reply_data (struct inspect_target *target, const char *symbol,
                    uint64_t offset)
{
  struct arena *arena = &target->scratch;
  if (!symbol)
    return;
  const char *name = variable_name (arena, symbol);
  if (offset)
    name = arena_format (arena, "%s+%" PRIu64, name, offset);
  *(struct datum *)target->reply
      = (struct datum){ intern (target, symbol), intern (target, name),
                        offset };
}

static const struct datum *
datum_at (struct inspect_target *target, uint64_t address)
{
  struct symbols *symbols = &target->symbols;
  struct datum *datum = map_get (&symbols->data, address);
  if (datum)
    return datum;
  target->reply = datum = NEW (&symbols->arena, struct datum);
  target->callbacks.describe_data (target->context, address);
  map_put (&symbols->arena, &symbols->data, address, datum);
  return datum;
}

const char *
elf_symbol_at (struct inspect_target *target, uint64_t address)
{
  return datum_at (target, address)->symbol;
}

const char *
variable_at (struct inspect_target *target, uint64_t address)
{
  return datum_at (target, address)->name;
}

const char *
data_at (struct inspect_target *target, uint64_t address)
{
  const char *name = variable_at (target, address);
  return name ? name : SAY (target, "0x%" PRIx64, address);
}

uint64_t
symbol_start (struct inspect_target *target, uint64_t address)
{
  const struct datum *datum = datum_at (target, address);
  return datum->name ? address - datum->offset : 0;
}

bool
is_outlined (const struct location *location)
{
  return location->symbol && strstr (location->symbol, "._omp_fn.");
}

bool
is_fortran (const struct location *location)
{
  static const char *const suffixes[] = { ".f",   ".for", ".ftn",
                                          ".fpp", ".f77", ".f90",
                                          ".f95", ".f03", ".f08" };
  const char *suffix = location->file ? strrchr (location->file, '.') : NULL;
  for (size_t i = 0; suffix && i < LENGTH (suffixes); i++)
    if (strcasecmp (suffix, suffixes[i]) == 0)
      return true;
  return is_from_fortran_module (location->symbol)
         || starts_with (location->symbol, "MAIN__");
}

static const char *
tidy_name (struct arena *arena, const struct location *location)
{
  const char *name = function_name (arena, location->symbol);
  int length = strlen (name);
  /* gfortran adds an underscore to a procedure outside modules.  */
  return is_fortran (location) && length > 1 && name[length - 1] == '_'
                 && name[length - 2] != '_'
             ? arena_format (arena, "%.*s", length - 1, name)
             : name;
}

void
inspect_reply_code (struct inspect_target *target, const char *function,
                    const char *file, int line)
{
  struct arena *arena = &target->symbols.arena;
  struct location location
      = { .symbol = function ? intern (target, function) : NULL };
  if (file && line > 0)
    {
      location.file = intern (target, file);
      location.line = line;
    }
  if (function)
    location.function
        = intern (target, tidy_name (&target->scratch, &location));
  struct code *code = target->reply;
  PUSH (arena, *code, location);
}

void
inspect_reply_enclosing (struct inspect_target *target, const char *function)
{
  struct code *code = target->reply;
  struct location *last = code->count ? &code->items[code->count - 1] : NULL;
  if (function && last && starts_with (last->symbol, "MAIN__"))
    last->function = intern (target, function);
}

/* Return "solver+0x15c5", with an address that addr2line accepts.  */
static const char *
name_without_symbol (struct inspect_target *target, uint64_t address)
{
  const char *module = module_at (target, address);
  /* Offsets into these would only keep equal stacks apart.  */
  bool plumbing = inspect_is_system_file (module);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    plumbing |= runtime->module == module && !runtime->embedded;
  FOR_EACH (struct loaded_file, file, *loaded_files (target))
    if (!plumbing && file->start <= address && address < file->end)
      return arena_format (&target->scratch, "%s+0x%" PRIx64,
                           file_name (file->path), address - file->bias);
  return arena_format (&target->scratch, "??%s%s", *module ? " in " : "",
                       file_name (module));
}

const struct code *
code_at (struct inspect_target *target, uint64_t address)
{
  struct arena *arena = &target->symbols.arena;
  struct code *code = map_get (&target->symbols.code, address);
  if (code)
    return code;
  target->reply = code = NEW (arena, struct code);
  target->callbacks.describe_code (target->context, address);
  if (!code->count)
    PUSH (arena, *code, (struct location){ 0 });
  for (size_t i = 0; i < code->count; i++)
    if (!code->items[i].function)
      code->items[i].function
          = intern (target, name_without_symbol (target, address));
  map_put (arena, &target->symbols.code, address, code);
  return code;
}

bool
inspect_is_system_file (const char *path)
{
  static const char *const starts[] = { "libc.so",
                                        "libc-2.",
                                        "libpthread.so",
                                        "libpthread-2.",
                                        "ld-linux",
                                        "ld-2.",
                                        "ld64.so",
                                        "[vdso",
                                        "linux-vdso",
                                        "linux-gate.so",
                                        "system-supplied DSO" };
  const char *name = file_name (path);
  for (size_t i = 0; i < LENGTH (starts); i++)
    if (starts_with (name, starts[i]))
      return true;
  return false;
}

bool
is_system_code (struct inspect_target *target, uint64_t address)
{
  return inspect_is_system_file (module_at (target, address));
}

const struct location *
real_function (struct inspect_target *target, uint64_t address)
{
  const struct code *code = code_at (target, address);
  return &code->items[code->count - 1];
}

bool
is_runtime_code (struct runtime *runtime, uint64_t address)
{
  if (module_at (runtime->target, address) != runtime->module)
    return false;
  if (!runtime->embedded)
    return true;
  const struct location *location = real_function (runtime->target, address);
  return !is_outlined (location)
         && (starts_with (location->symbol, "GOMP_")
             || starts_with (location->symbol, "gomp_")
             || starts_with (location->symbol, "ompd_bp_"));
}

bool
is_users_code (struct inspect_target *target, uint64_t address)
{
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    if (is_runtime_code (runtime, address))
      return false;
  return !is_system_code (target, address);
}

/* The call into the runtime often has the line of the statement before it, but
   the body starts at the directive.  */
const struct location *
construct_at (struct runtime *runtime, uint64_t function, uint64_t site)
{
  return function && !is_runtime_code (runtime, function)
             ? real_function (runtime->target, function)
             : code_at (runtime->target, site - 1)->items;
}

const char *
format_location (struct arena *arena, const struct location *location)
{
  return location->file
             ? arena_format (arena, "%s at %s:%d", location->function,
                             file_name (location->file), location->line)
             : location->function;
}

/* The front end's symbols: cached, escaped and put in the user's words.  */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/model/names.h"
#include "inspect/model/target.h"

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
  *file
      = (struct loaded_file){ intern (target, path ? path : ""), start, end };
  PUSH (&target->symbols.arena, target->symbols.files, file);
}

const struct list *
loaded_files (struct inspect_target *target)
{
  if (!target->symbols.files_listed && target->callbacks.list_modules)
    target->callbacks.list_modules (target->context);
  target->symbols.files_listed = true;
  return &target->symbols.files;
}

void
inspect_reply_module (struct inspect_target *target, const char *path)
{
  if (path)
    target->reply = (void *)intern (target, path);
}

/* Return the name for ADDRESS in CACHE, which ASK supplies; else "".  */
static const char *
cached_name (struct inspect_target *target, struct map *cache,
             void (*ask) (void *, uint64_t), uint64_t address)
{
  static char unknown[] = "";
  const char *name = map_get (cache, address);
  if (name)
    return name;
  /* The command asks this from inside its describe_code.  */
  void *outer_reply = target->reply;
  target->reply = unknown;
  ask (target->context, address);
  name = target->reply;
  map_put (&target->symbols.arena, cache, address, target->reply);
  target->reply = outer_reply;
  return name;
}

const char *
module_at (struct inspect_target *target, uint64_t address)
{
  return cached_name (target, &target->symbols.modules,
                      target->callbacks.find_module, address);
}

void
inspect_reply_data (struct inspect_target *target, const char *symbol,
                    uint64_t offset)
{
  struct arena *arena = &target->scratch;
  if (!symbol)
    return;
  const char *name = variable_name (arena, symbol);
  target->reply = (void *)intern (
      target,
      offset ? arena_format (arena, "%s+%" PRIu64, name, offset) : name);
}

const char *
data_at (struct inspect_target *target, uint64_t address)
{
  const char *name = cached_name (target, &target->symbols.data,
                                  target->callbacks.describe_data, address);
  return *name ? name : SAY (target, "0x%" PRIx64, address);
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
      {
        const char *module = file_name (module_at (target, address));
        code->items[i].function
            = intern (target, arena_format (&target->scratch, "??%s%s",
                                            *module ? " in " : "", module));
      }
  map_put (arena, &target->symbols.code, address, code);
  return code;
}

bool
is_system_code (struct inspect_target *target, uint64_t address)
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
  const char *name = file_name (module_at (target, address));
  for (size_t i = 0; i < LENGTH (starts); i++)
    if (starts_with (name, starts[i]))
      return true;
  return false;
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

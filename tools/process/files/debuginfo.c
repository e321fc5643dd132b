/* From an address to functions and source lines, inlined ones included.  */

#include "process/files/debuginfo.h"

#include <dwarf.h>

#include "process/files/debugfiles.h"
#include "process/files/symbols.h"

#define MAX_DIE_DEPTH 256

/* Part of the code of a function.  */
struct function_range
{
  Dwarf_Addr low, high;
  Dwarf_Die die;
  const char *host; /* The name of the function that it is nested in.  */
};

struct unit
{
  struct function_range *items;
  size_t count;
};

/* Part of the code of a compilation unit.  */
struct unit_range
{
  Dwarf_Addr low, high;
  Dwarf_Die root;
};

struct debug_info
{
  struct map units; /* By the addresses of their root DIEs.  */
  VECTOR (struct unit_range) ranges;
  bool has_ranges;
  bool lacks_split_unit; /* And the user was told.  */
};

static const char *
string_of (Dwarf_Die *die, int name)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static Dwarf_Word
number_of (Dwarf_Die *die, int name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata (dwarf_attr (die, name, &attribute), &value);
  return value;
}

/* GCC nests an outlined body in the function that it came from, although its
   code lies elsewhere.  So dwarf_getscopes, which goes by address, misses it.
 */
static void
index_functions (struct arena *arena, struct unit *unit, Dwarf_Die *parent,
                 const char *host, int depth)
{
  Dwarf_Die die;
  if (depth == MAX_DIE_DEPTH || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      bool function = dwarf_tag (&die) == DW_TAG_subprogram;
      Dwarf_Addr base, low, high;
      for (ptrdiff_t next = 0;
           function
           && (next = dwarf_ranges (&die, next, &base, &low, &high)) > 0;)
        PUSH (arena, *unit, (struct function_range){ low, high, die, host });
      if (dwarf_haschildren (&die) > 0
          && dwarf_tag (&die) != DW_TAG_inlined_subroutine)
        index_functions (arena, unit, &die,
                         function && !host ? dwarf_diename (&die) : host,
                         depth + 1);
    }
  while (dwarf_siblingof (&die, &die) == 0);
}

static void
index_units (struct arena *arena, struct debug_info *info, Dwarf *dwarf)
{
  Dwarf_Die root;
  Dwarf_Addr base, low, high;
  info->has_ranges = true;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
    for (ptrdiff_t next = 0;
         (next = dwarf_ranges (&root, next, &base, &low, &high)) > 0;)
      /* The linker moves code that it discards to address 0.  */
      if (low)
        PUSH (arena, info->ranges, (struct unit_range){ low, high, root });
}

/* Set *ROOT to the unit that has the code at PC.  libdw goes by .debug_aranges
   alone, to which Clang, for one, adds nothing.  */
static bool
find_unit (struct module *module, Dwarf *dwarf, Dwarf_Addr pc, Dwarf_Die *root)
{
  struct debug_info *info = module->debug_info;
  if (dwarf_addrdie (dwarf, pc, root))
    return true;
  if (!info->has_ranges)
    index_units (&module->process->arena, info, dwarf);
  for (size_t i = 0; i < info->ranges.count; i++)
    if (pc >= info->ranges.items[i].low && pc < info->ranges.items[i].high)
      {
        *root = info->ranges.items[i].root;
        return true;
      }
  return false;
}

/* With -gsplit-dwarf, ROOT has only the lines, and the functions are in
   another file.  Return the root that has them.  */
static Dwarf_Die
full_root (struct module *module, Dwarf_Die *root)
{
  struct process *process = module->process;
  uint8_t type;
  Dwarf_Die split;
  if (dwarf_cu_info (root->cu, NULL, &type, NULL, &split, NULL, NULL, NULL)
          != 0
      || type != DW_UT_skeleton)
    return *root;
  if (split.addr)
    return split;
  const char *name = string_of (root, DW_AT_dwo_name);
  if (!name)
    name = string_of (root, DW_AT_GNU_dwo_name);
  if (name && !module->debug_info->lacks_split_unit)
    WARN_ALWAYS (process,
                 "%s is missing or from another build, so inlined functions "
                 "are not shown.",
                 escape (&process->scratch, name));
  module->debug_info->lacks_split_unit = true;
  return *root;
}

static struct function_range *
find_function (struct module *module, Dwarf_Die *root, Dwarf_Addr pc)
{
  struct arena *arena = &module->process->arena;
  struct map *units = &module->debug_info->units;
  struct unit *unit = map_get (units, (uintptr_t)root->addr);
  if (!unit)
    {
      unit = NEW (arena, struct unit);
      map_put (arena, units, (uintptr_t)root->addr, unit);
      Dwarf_Die full = full_root (module, root);
      index_functions (arena, unit, &full, NULL, 0);
    }
  for (size_t i = 0; i < unit->count; i++)
    if (pc >= unit->items[i].low && pc < unit->items[i].high)
      return &unit->items[i];
  return NULL;
}

/* Move *SCOPE to its child that has the code at PC.  */
static bool
enter_scope (Dwarf_Die *scope, Dwarf_Addr pc)
{
  Dwarf_Die die;
  for (int end = dwarf_child (scope, &die); !end;
       end = dwarf_siblingof (&die, &die))
    if (dwarf_haspc (&die, pc) > 0)
      {
        *scope = die;
        return true;
      }
  return false;
}

/* A C++ name is complete only when mangled.  */
static const char *
inlined_name (Dwarf_Die *die)
{
  const char *name = string_of (die, DW_AT_linkage_name);
  return name ? name : string_of (die, DW_AT_name);
}

/* The symbol is best for C++ and for Fortran modules.  For other Fortran it
   has an underscore, or is MAIN__ instead of the program's name.  */
static const char *
real_name (struct function_range *function, const char *symbol)
{
  const char *name = string_of (&function->die, DW_AT_name);
  return !name || starts_with (symbol, "_Z")
                 || (starts_with (symbol, "__") && strstr (symbol, "_MOD_"))
             ? symbol
             : name;
}

/* Several lines can start at one address.  Return the first or the last.  */
static Dwarf_Line *
line_at (Dwarf_Die *root, Dwarf_Addr pc, bool first)
{
  Dwarf_Lines *lines;
  size_t low = 0, high;
  if (!first || dwarf_getsrclines (root, &lines, &high) != 0)
    return dwarf_getsrc_die (root, pc);
  while (low < high)
    {
      size_t middle = (low + high) / 2;
      Dwarf_Line *line = dwarf_onesrcline (lines, middle);
      Dwarf_Addr address = 0;
      bool ends = false;
      dwarf_lineaddr (line, &address);
      dwarf_lineendsequence (line, &ends);
      if (address < pc || (address == pc && ends))
        low = middle + 1;
      else
        high = middle;
    }
  return dwarf_onesrcline (lines, low);
}

/* Reply with the functions that are inlined into SCOPE at PC, innermost first.
   Move *FILE and *LINE from the place of PC to that of the outermost call.  */
static void
reply_inlined (struct inspect_target *target, Dwarf_Die *root, Dwarf_Die scope,
               Dwarf_Addr pc, const char **file, int *line)
{
  Dwarf_Die inlined[MAX_DIE_DEPTH];
  size_t count = 0;
  while (count < MAX_DIE_DEPTH && enter_scope (&scope, pc))
    if (dwarf_tag (&scope) == DW_TAG_inlined_subroutine)
      inlined[count++] = scope;
  Dwarf_Files *files = NULL;
  dwarf_getsrcfiles (root, &files, NULL);
  while (count--)
    {
      Dwarf_Die *call = &inlined[count];
      inspect_reply_code (target, inlined_name (call), *file, *line);
      *file = dwarf_filesrc (files, number_of (call, DW_AT_call_file), NULL,
                             NULL);
      *line = number_of (call, DW_AT_call_line);
    }
}

/* Its lines take long to unpack and tell the user nothing.  */
static bool
is_c_library (const struct module *module)
{
  const char *name = file_name (module->path);
  return inspect_is_system_file (name) || starts_with (name, "libm.so")
         || starts_with (name, "libm-2.");
}

void
describe_code (void *context, uint64_t address)
{
  struct process *process = context;
  struct module *module = find_module (process, address);
  if (!module)
    return;
  if (!module->debug_info)
    module->debug_info = NEW (&process->arena, struct debug_info);
  Dwarf_Addr bias = 0;
  Dwarf *dwarf = is_c_library (module) ? NULL : dwarf_of (module, &bias);
  uint64_t offset = 0, pc = address - bias;
  const char *name = symbol_at (module, address, &offset);
  Dwarf_Die unit, *root = &unit;
  if (!dwarf || !find_unit (module, dwarf, pc, root))
    {
      inspect_reply_code (process->target, name, NULL, 0);
      return;
    }

  struct function_range *function = find_function (module, root, pc);
  /* The entry of an outlined body stands for its directive.  */
  bool entry = name && offset == 0 && strstr (name, "._omp_fn.");
  Dwarf_Line *line = line_at (root, pc, entry);
  const char *file = dwarf_linesrc (line, NULL, NULL);
  int number = 0;
  dwarf_lineno (line, &number);
  if (function && !entry)
    reply_inlined (process->target, root, function->die, pc, &file, &number);
  inspect_reply_code (process->target,
                      function ? real_name (function, name) : name, file,
                      number);
  if (function)
    inspect_reply_enclosing (process->target, function->host);
}

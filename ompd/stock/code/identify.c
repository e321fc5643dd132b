/* Identifying a build of GCC's libgomp.

   A stripped libgomp does not describe itself.  Its newest symbol version
   selects a layout, and that is believed only if the size of its thread-local
   storage fits, and five of its smallest exported functions use the offsets of
   that layout.  teams.c then checks each team in the same spirit.  */

#include <elf.h>

#include "identify.h"
#include "instruction.h"

#define MAX_INSTRUCTIONS 48
#define MAX_NUMBERS 16

struct numbers
{
  uint64_t items[MAX_NUMBERS];
  size_t count;
};

/* What a function refers to, each in the order of first use.  */
struct references
{
  struct numbers variables, offsets;
};

/* How far we have followed a function.  */
struct scan
{
  ompd_addr_t address;
  uint64_t known[REGISTER_COUNT]; /* See note_references.  */
  bool has_called;
};

static bool
has_number (const struct numbers *numbers, uint64_t number)
{
  for (size_t i = 0; i < numbers->count; i++)
    if (numbers->items[i] == number)
      return true;
  return false;
}

static void
add_number (struct numbers *numbers, uint64_t number)
{
  if (numbers->count < MAX_NUMBERS && !has_number (numbers, number))
    numbers->items[numbers->count++] = number;
}

/* Note what INSTRUCTION, which is at PC, refers to.  Position-independent code
   builds addresses in registers, and KNOWN has the value of each that holds
   one, or else 0.  */
static void
note_references (const struct image *image, ompd_addr_t pc,
                 const struct instruction *instruction, uint64_t *known,
                 struct references *references)
{
  struct operand operand = instruction->first;
  bool is_move = instruction->operation == OP_MOVE;
  uint64_t address = operand.offset;
  if (operand.base != NO_REGISTER)
    address = known[operand.base] ? known[operand.base] + operand.offset : 0;
  if (image->pointer_size == 4)
    address = (uint32_t)address;

  /* The first step towards a variable is its page on AArch64, and the global
     offset table on i386, which is found from the pc just before.  */
  bool is_first_step
      = operand.base == NO_REGISTER
            ? image->machine == EM_AARCH64
            : image->machine == EM_386 && pc - known[operand.base] < 16;
  if (!image_contains (image, address))
    add_number (&references->offsets, operand.offset);
  else if (!is_first_step)
    add_number (&references->variables, address);
  if (instruction->destination != NO_REGISTER)
    known[instruction->destination]
        = is_move && !operand.in_memory ? address : 0;
}

/* If the function at ADDRESS only puts its return address in a register, as is
   i386's way to find the pc, set *NUMBER to that register.  */
static ompd_rc_t
find_pc_register (const struct target *target, const struct image *image,
                  ompd_addr_t address, int *number)
{
  struct instruction load;
  TRY (decode_instruction (target, image, address, &load));
  bool found = load.operation == OP_MOVE && load.first.in_memory
               && load.first.base == stack_register (image)
               && load.first.offset == 0;
  *number = found ? load.destination : NO_REGISTER;
  return ompd_rc_ok;
}

/* Follow the code from SCAN's address to the first return, entering at most
   one other function, as builds optimized for size have their getters do.
   Unless BRANCH is null, set it to the state at the target of the first
   branch.  */
static ompd_rc_t
scan_path (const struct target *target, const struct image *image,
           struct scan *scan, struct scan *branch,
           struct references *references)
{
  for (int i = 0; i < MAX_INSTRUCTIONS; i++)
    {
      struct instruction instruction;
      ompd_addr_t pc = scan->address;
      TRY (decode_instruction (target, image, pc, &instruction));
      enum operation operation = instruction.operation;
      ompd_addr_t destination = instruction.first.offset;
      int number = NO_REGISTER;
      scan->address = instruction.next;
      if (operation == OP_CALL)
        TRY (find_pc_register (target, image, destination, &number));

      if (number != NO_REGISTER)
        scan->known[number] = scan->address;
      else if ((operation == OP_CALL || operation == OP_JUMP)
               && !scan->has_called)
        {
          scan->has_called = true;
          scan->address = destination;
        }
      else if (operation == OP_BRANCH && branch && !branch->address)
        {
          *branch = *scan;
          branch->address = destination;
        }
      else if (operation == OP_OTHER || operation == OP_MOVE
               || operation == OP_COMPARE)
        note_references (image, pc, &instruction, scan->known, references);
      else if (operation != OP_BRANCH)
        break;
    }
  return ompd_rc_ok;
}

/* Find what the function NAME refers to, on both sides of its first test.  */
static ompd_rc_t
scan_function (const struct target *target, const struct image *image,
               const char *name, struct references *references)
{
  struct scan scan = { 0 }, branch = { 0 };
  *references = (struct references){ 0 };
  TRY (find_export (target, image, name, &scan.address));
  TRY (scan_path (target, image, &scan, &branch, references));
  return scan_path (target, image, &branch, NULL, references);
}

ompd_rc_t
find_variable (const struct target *target, const struct build *build,
               const char *getter, ompd_addr_t *address)
{
  struct references references;
  TRY (scan_function (target, &build->image, getter, &references));
  *address = references.variables.items[0];
  REQUIRE (references.variables.count == 1 && *address != build->tls_slot,
           ompd_rc_unavailable);
  return ompd_rc_ok;
}

/* Return ompd_rc_incompatible, with the reason TEXT, unless CONDITION.  */
#define ACCEPT(condition, text)                                               \
  REQUIRE (condition, (*reason = (text), ompd_rc_incompatible))

#define DIFFERENT "it is laid out differently from GCC's release"

/* Check that GETTER reaches the thread's record through the build's TLS slot,
   and uses both offsets.  Set *OTHER to the other variable it uses, or 0.  */
static ompd_rc_t
check_getter (const struct target *target, const struct build *build,
              const char *getter, uint64_t first_offset,
              uint64_t second_offset, ompd_addr_t *other, const char **reason)
{
  struct references references;
  TRY (scan_function (target, &build->image, getter, &references));
  const struct numbers *variables = &references.variables;
  ACCEPT (has_number (variables, build->tls_slot)
              && has_number (&references.offsets, first_offset)
              && has_number (&references.offsets, second_offset),
          DIFFERENT);
  *other = variables->items[variables->items[0] == build->tls_slot];
  return ompd_rc_ok;
}

static ompd_rc_t
check_code (const struct target *target, struct build *build,
            const char **reason)
{
  const struct image *image = &build->image;
  struct references references;
  bool is_tls_slot, consistent;
  TRY (scan_function (target, image, "omp_get_thread_num", &references));
  build->tls_slot = references.variables.items[0];
  TRY (check_relocations (target, image, build->tls_slot, &is_tls_slot,
                          &consistent));
  ACCEPT (consistent, "the file is not the one that the process had loaded");
  ACCEPT (is_tls_slot, DIFFERENT);

  uint64_t task = OFFSET_OF (target, thread, task);
  uint64_t num = OFFSET_OF (target, thread, num);
  uint64_t level = OFFSET_OF (target, thread, level);
  uint64_t team = OFFSET_OF (target, thread, team);
  const struct
  {
    const char *name;
    uint64_t first_offset, second_offset;
  } getters[] = {
    { "omp_get_thread_num", num, num },
    { "omp_get_level", level, level },
    { "omp_get_num_threads", team, team },
    { "omp_in_final", task, OFFSET_OF (target, task, is_final) },
    /* The last, as its other variable is the one that we keep.  */
    { "omp_get_max_threads", task, OFFSET_OF (target, task, icvs) },
  };
  for (size_t i = 0; i < COUNT_OF (getters); i++)
    TRY (check_getter (target, build, getters[i].name, getters[i].first_offset,
                       getters[i].second_offset, &build->default_icvs,
                       reason));

  ACCEPT (build->default_icvs, DIFFERENT);

  TRY (scan_function (target, image, "GOMP_critical_end", &references));
  build->critical_mutex = references.variables.items[0];
  TRY (scan_function (target, image, "GOMP_atomic_end", &references));
  build->atomic_mutex = references.variables.items[0];
  return ompd_rc_ok;
}

/* The targets that we read are little-endian, but we may not be.  */
static ompd_rc_t
learn_byte_order (struct target *target)
{
  uint32_t raw = 0x01020304, converted;
  TRY (callback_result (
      tool.device_to_host (target->context, &raw, sizeof raw, 1, &converted),
      ompd_rc_callback_error));
  target->needs_conversion = converted != raw;
  return ompd_rc_ok;
}

ompd_rc_t
identify_build (struct target *target, ompd_addr_t address,
                struct build *build, const char **reason)
{
  struct image *image = &build->image;
  TRY (learn_byte_order (target));
  TRY (load_image (target, address, image));
  ompd_addr_t llvm, own, exported;
  TRY (find_export (target, image, "__kmpc_fork_call", &llvm));
  TRY (find_export (target, image, "GOMP_library_description", &own));
  TRY (find_export (target, image, "GOMP_barrier", &exported));
  REQUIRE (!llvm && !own, ompd_rc_incompatible);
  ACCEPT (image->pointer_size == 8
              ? image->machine == EM_X86_64 || image->machine == EM_AARCH64
              : image->machine == EM_386,
          "it is for another CPU than x86-64, i386 or AArch64");

  char version[MAX_VERSION_NAME];
  TRY (find_newest_version (target, image, version));
  ACCEPT (exported && *version, "it is linked statically");
  build->layout = find_layout (version, image->pointer_size);
  ACCEPT (build->layout, "it is a release whose layout is not known");
  ACCEPT (image->tls_size == build->layout->tls_size, DIFFERENT);

  expand_layout (build->layout, build->shapes);
  target->pointer_size = image->pointer_size;
  target->shapes = build->shapes;
  return check_code (target, build, reason);
}

/* Finding the OpenMP runtimes in a process.  */

#include "inspect/model/runtimes.h"

#include "inspect/model/target.h"

#define OMPD_API_VERSION 202111

#define COMPLAIN(symbols, why, ...)                                           \
  ((symbols)->status = (why),                                                 \
   (symbols)->complaint = arena_format (&(symbols)->arena, __VA_ARGS__))

/* This includes renamed copies, as in Python wheels.  If it errs, frames are
   still told apart by their names and by where they lie on the stack.  */
static bool
is_shared_runtime (const struct runtime *runtime)
{
  const char *name = file_name (runtime->module);
  return strstr (name, "gomp") && strstr (name, ".so");
}

static void
add_runtime (struct inspect_target *target, uint64_t descriptor)
{
  struct symbols *symbols = &target->symbols;
  FOR_EACH (struct runtime, known, symbols->runtimes)
    if (known->descriptor == descriptor)
      return;

  struct runtime *runtime = NEW (&symbols->arena, struct runtime);
  runtime->target = target;
  runtime->descriptor = descriptor;
  runtime->module = module_at (target, descriptor);
  ompd_rc_t rc = ompd_initialize (OMPD_API_VERSION, &ompd_callbacks);
  if (rc == ompd_rc_ok)
    rc = ompd_process_initialize ((ompd_address_space_context_t *)runtime,
                                  &runtime->space);
  char first;
  if (rc == ompd_rc_ok)
    {
      gompd_get_process_info (runtime->space, &runtime->info);
      runtime->embedded = !is_shared_runtime (runtime);
      PUSH (&symbols->arena, symbols->runtimes, runtime);
    }
  else if (rc == ompd_rc_incompatible
           && read_target (target, descriptor, &first, 1))
    COMPLAIN (symbols, INSPECT_INCOMPATIBLE,
              "The descriptor of the OpenMP runtime %s is damaged or too new; "
              "use the gompd that was installed with it.",
              runtime->module);
  else
    COMPLAIN (symbols, INSPECT_UNREADABLE,
              "The descriptor of the OpenMP runtime %s cannot be read; a core "
              "file needs the very library that the process had loaded.",
              runtime->module);
}

const char *
foreign_runtime (struct inspect_target *target)
{
  struct addresses found = find_symbol (target, "__kmpc_fork_call");
  return found.count ? module_at (target, found.items[found.count - 1]) : NULL;
}

static void
explain_absence (struct inspect_target *target)
{
  struct symbols *symbols = &target->symbols;
  struct addresses gnu = find_symbol (target, "GOMP_parallel");
  if (!gnu.count)
    {
      COMPLAIN (symbols, INSPECT_NO_RUNTIME,
                "The program has not loaded an OpenMP runtime.");
      return;
    }
  const char *module = module_at (target, gnu.items[gnu.count - 1]);
  struct addresses program = find_symbol (target, "main");
  if (foreign_runtime (target))
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "The program uses LLVM's or Intel's OpenMP runtime (%s); gompd "
              "explains programs built by GCC and started with 'gompd run'.",
              module);
  else if (program.count && module_at (target, program.items[0]) == module)
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "The program is statically linked with the stock libgomp; link "
              "it dynamically and rerun it with 'gompd run'.");
  else
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "The program uses the stock libgomp (%s), which tells a "
              "debugger nothing; rerun it with 'gompd run' or 'gompd gdb'.",
              module);
}

void
find_runtimes (struct inspect_target *target)
{
  struct addresses found = find_symbol (target, "GOMP_library_description");
  for (size_t i = 0; i < found.count; i++)
    add_runtime (target, found.items[i]);
  if (target->symbols.runtimes.count)
    target->symbols.status = INSPECT_READY;
  else if (!found.count)
    explain_absence (target);
  target->symbols.searched = true;
}

bool
succeeded (struct runtime *runtime, ompd_rc_t rc, const char *what)
{
  struct inspect_target *target = runtime->target;
  if (rc != ompd_rc_ok && rc != ompd_rc_unavailable && !target->state.damage)
    target->state.damage
        = SAY (target, "the runtime's record of %s %s", what,
               rc == ompd_rc_device_read_error ? "is in unreadable memory"
               : rc == ompd_rc_nomem           ? "is too large"
                                               : "is damaged");
  return rc == ompd_rc_ok;
}

/* Finding the OpenMP runtimes in a process.  */

#include "inspect/model/runtimes.h"

#include "inspect/model/target.h"

#define OMPD_API_VERSION 202111

/* The symbol by which libgompd finds each kind of runtime.  */
#define OWN_LANDMARK "GOMP_library_description"
#define STOCK_LANDMARK "GOMP_barrier"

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

/* Open the runtime that has the symbol at ADDRESS, if it is not known yet.  */
static void
add_runtime (struct inspect_target *target, uint64_t address, bool stock)
{
  struct symbols *symbols = &target->symbols;
  const char *module = module_at (target, address), *reason = NULL;
  FOR_EACH (struct runtime, known, symbols->runtimes)
    if (known->descriptor == address)
      return;

  struct runtime *runtime = NEW (&symbols->arena, struct runtime);
  *runtime = (struct runtime){
    .target = target, .descriptor = address, .module = module, .stock = stock
  };
  ompd_rc_t rc = ompd_initialize (OMPD_API_VERSION, &ompd_callbacks);
  if (rc == ompd_rc_ok)
    rc = gompd_open_runtime ((ompd_address_space_context_t *)runtime, module,
                             &runtime->space, &reason);
  char first;
  if (rc == ompd_rc_ok)
    {
      gompd_get_process_info (runtime->space, &runtime->info);
      runtime->embedded = !stock && !is_shared_runtime (runtime);
      PUSH (&symbols->arena, symbols->runtimes, runtime);
    }
  else if (rc != ompd_rc_incompatible
           || !read_target (target, address, &first, 1))
    COMPLAIN (symbols, INSPECT_UNREADABLE,
              "The %s of the OpenMP runtime %s cannot be read; a core file "
              "needs the very library that the process had loaded.",
              stock ? "code" : "descriptor", module);
  else if (!stock)
    COMPLAIN (symbols, INSPECT_INCOMPATIBLE,
              "The descriptor of the OpenMP runtime %s is damaged or too new; "
              "use the gompd that was installed with it.",
              module);
  else if (reason)
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "GCC's libgomp in %s cannot be read: %s.", module, reason);
}

const char *
foreign_runtime (struct inspect_target *target)
{
  struct addresses found = find_symbol (target, "__kmpc_fork_call");
  return found.count ? module_at (target, found.items[found.count - 1]) : NULL;
}

/* Whether the file with code at ADDRESS has one of the descriptors OWN.  */
static bool
has_own_runtime (struct inspect_target *target, struct addresses own,
                 uint64_t address)
{
  for (size_t i = 0; i < own.count; i++)
    if (module_at (target, own.items[i]) == module_at (target, address))
      return true;
  return false;
}

void
find_runtimes (struct inspect_target *target)
{
  struct symbols *symbols = &target->symbols;
  symbols->complaint = NULL;
  struct addresses own = find_symbol (target, OWN_LANDMARK);
  for (size_t i = 0; i < own.count; i++)
    add_runtime (target, own.items[i], false);
  struct addresses stock = find_symbol (target, STOCK_LANDMARK);
  for (size_t i = 0; i < stock.count; i++)
    if (!has_own_runtime (target, own, stock.items[i]))
      add_runtime (target, stock.items[i], true);

  if (symbols->runtimes.count)
    symbols->status = INSPECT_READY;
  else if (!symbols->complaint && stock.count && foreign_runtime (target))
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "The program uses LLVM's or Intel's OpenMP runtime (%s); gompd "
              "explains GCC's libgomp and its own runtime.",
              foreign_runtime (target));
  else if (!symbols->complaint && stock.count)
    COMPLAIN (symbols, INSPECT_FOREIGN,
              "The OpenMP runtime in %s cannot be read: it is neither gompd's "
              "nor a shared library of GCC's.",
              module_at (target, stock.items[0]));
  else if (!symbols->complaint)
    COMPLAIN (symbols, INSPECT_NO_RUNTIME,
              "The program has not loaded an OpenMP runtime.");
  symbols->searched = true;
}

uint64_t
runtime_symbol (struct runtime *runtime, const char *name)
{
  if (strcmp (name, runtime->stock ? STOCK_LANDMARK : OWN_LANDMARK) == 0)
    return runtime->descriptor;
  if (strcmp (name, STOCK_LANDMARK) == 0 || strcmp (name, OWN_LANDMARK) == 0)
    return 0;
  struct addresses found = find_symbol (runtime->target, name);
  return found.count ? found.items[0] : 0;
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

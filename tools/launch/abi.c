/* Recognizing libgomp, and what an object needs of it.  File names say
   nothing: wheels rename libgomp, and conda gives its name to LLVM's runtime.
 */

#include "launch/abi.h"

#include <string.h>

#include "launch/variables.h"

const char openacc[] = "OpenACC";

static bool
is_openacc (const char *name)
{
  return skip_prefix (name, "OACC_") || skip_prefix (name, "GOACC_");
}

bool
is_libgomp_version (const char *name)
{
  return skip_prefix (name, "OMP_") || skip_prefix (name, "GOMP_")
         || is_openacc (name);
}

static bool
defines_version (const struct object *object, const char *name)
{
  for (const elf_version *version = find_table (object, DT_VERDEF); version;
       version = NEXT_RECORD (version, vd_next))
    if (strcmp (version_name (object, version), name) == 0)
      return true;
  return false;
}

bool
is_our_runtime (const struct object *object)
{
  return defines_version (object, "GOMPD_1.0");
}

/* LLVM's, Intel's and NVIDIA's runtimes imitate libgomp's versions, but have
   Clang's entry points too.  A library that has libgomp built in has versions
   of its own, or none.  */
bool
is_gcc_libgomp (const struct object *object)
{
  if (!defines_version (object, "GOMP_1.0") || is_our_runtime (object)
      || find_definition (object, "__kmpc_fork_call"))
    return false;
  for (const elf_version *version = find_table (object, DT_VERDEF); version;
       version = NEXT_RECORD (version, vd_next))
    {
      const char *name = version_name (object, version);
      if (!(version->vd_flags & VER_FLG_BASE) && !is_libgomp_version (name)
          && !skip_prefix (name, "OMPD_"))
        return false;
    }
  return true;
}

/* Return the better answer of unmet_need: NEED, or the LACKING name.  */
static const char *
add_need (const char *need, const char *lacking)
{
  return need && need != openacc ? need
         : is_openacc (lacking)  ? openacc
                                 : lacking;
}

/* Whether RUNTIME needs LIBRARY, but a newer one.  */
static bool
is_too_old (const struct object *library, const struct object *runtime)
{
  for (const elf_needed_file *file = find_table (runtime, DT_VERNEED); file;
       file = NEXT_RECORD (file, vn_next))
    if (strcmp (runtime->strings + file->vn_file, object_soname (library))
        == 0)
      for (const elf_needed_version *version = NEXT_RECORD (file, vn_aux);
           version; version = NEXT_RECORD (version, vna_next))
        if (!defines_version (library, runtime->strings + version->vna_name))
          return true;
  return false;
}

const char *
unmet_need (const struct object *user, const struct object *runtime)
{
  /* A program may bring its own C library.  */
  if (is_too_old (user, runtime))
    return "support for its old version";

  const char *need = NULL;
  for (const elf_needed_file *file = find_table (user, DT_VERNEED); file;
       file = NEXT_RECORD (file, vn_next))
    for (const elf_needed_version *version = NEXT_RECORD (file, vn_aux);
         version; version = NEXT_RECORD (version, vna_next))
      {
        const char *name = user->strings + version->vna_name;
        if (is_libgomp_version (name) && !defines_version (runtime, name))
          need = add_need (need, name);
      }

  /* A library that was linked without libgomp names no versions.  */
  for (size_t i = 1, limit = import_limit (user); i < limit; i++)
    {
      const char *name = import_name (user, i);
      if (skip_prefix (name, "GOMP_offload_register"))
        return "offloading";
      if ((skip_prefix (name, "GOMP_") || skip_prefix (name, "GOACC_"))
          && !find_definition (runtime, name))
        need = add_need (need, name);
    }
  return need;
}

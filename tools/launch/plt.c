/* Keeping calls between libraries fast under an old dynamic loader.

   Before glibc 2.35, the loader sends every call through a profiling routine
   as soon as there is an audit module.  It does so by putting that routine in
   each object's GOT, where the one that binds a call for good would be.  We
   fill in the GOT ourselves, and let the loader write somewhere else.  */

#include "launch/plt.h"

#include "launch/edit.h"

/* The linker points this to our start.  */
extern const char __ehdr_start[] __attribute__ ((visibility ("hidden")));

/* The entries at the start of the GOT, on the CPUs below.  */
enum
{
  GOT_LINK_MAP = 1,
  GOT_RESOLVER,
  GOT_RESERVED
};

#if defined __x86_64__ || defined __i386__ || defined __aarch64__             \
    || defined __s390x__
#define HAS_SUCH_A_GOT true
#else
#define HAS_SUCH_A_GOT false
#endif

/* Audit modules are not audited, so our own GOT has the usual routine,
   provided that we have a PLT.  A call of this exported function gives us one.
 */
__attribute__ ((visibility ("default"), noinline, weak)) void
gompd_audit_has_plt (void)
{
}

void
keep_plt_fast (const struct link_map *map)
{
  struct link_map own_map
      = { .l_addr = (uintptr_t)__ehdr_start, .l_ld = _DYNAMIC };
  struct object self = loaded_object (&own_map), object = loaded_object (map);
  const uintptr_t *own_got = find_table (&self, DT_PLTGOT);
  uintptr_t *got = (uintptr_t *)find_table (&object, DT_PLTGOT);
  /* With LD_BIND_NOW there is no such routine, and no need for it.  The
     loader's own GOT may be read-only by now, and a prelinked one is in use.
   */
  if (!HAS_SUCH_A_GOT || !own_got[GOT_RESOLVER] || !got
      || !find_entry (&object, DT_JMPREL) || got[GOT_LINK_MAP]
      || find_definition (&object, "_rtld_global"))
    return;
  void *decoy = map_memory (GOT_RESERVED * sizeof *got);
  if (!decoy)
    return;
  gompd_audit_has_plt ();
  got[GOT_LINK_MAP] = (uintptr_t)map;
  got[GOT_RESOLVER] = own_got[GOT_RESOLVER];
  replace_table (&object, DT_PLTGOT, decoy);
}

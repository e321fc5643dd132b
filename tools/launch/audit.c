/* The audit module that `gompd run' puts in LD_AUDIT; see rtld-audit(7).

   The dynamic loader calls these functions in each process of the program,
   with its lock held.  We define none of those that watch symbols or calls,
   since they would send the program's calls through the loader.  */

#include <linux/limits.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "launch/move.h"
#include "launch/plt.h"
#include "launch/say.h"
#include "launch/tls.h"
#include "launch/variables.h"

#define EXPORT __attribute__ ((visibility ("default")))

static struct process process;
static bool allows_attaching, loader_is_old;

/* Of the file that the loader tries now.  */
static struct tls candidate_tls;

/* Return the directory that LD_AUDIT, in ENVIRONMENT, has us in.  */
static const char *
find_directory (char **environment)
{
  /* The loader ignores longer entries.  */
  static char directory[NAME_MAX + 1];
  const char *entry = find_variable (environment, "LD_AUDIT");
  for (const char *end = entry; *end; end++)
    if (*end == ':')
      entry = end + 1;
    else if (skip_prefix (end, AUDIT_MODULE) && end - entry <= NAME_MAX)
      return memcpy (directory, entry, end - entry);
  return NULL;
}

/* The kernel keeps this across exec, but not across fork.  */
static void
allow_attaching (void)
{
  system_call (SYS_prctl, PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
}

static __attribute__ ((constructor)) void
initialize (int argc, char **argv, char **environment)
{
  process.name = argc ? argv[0] : "";
  process.lessons = resume_after_restart (environment);
  process.directory = find_directory (environment);
  allows_attaching = *find_variable (environment, ALLOW_ATTACH_VARIABLE);
}

/* All that we use is the same in every version, and on AArch64 the loader
   takes only its own.  Version 2 came with glibc 2.35.  0 tells it to drop us.
 */
EXPORT unsigned
la_version (unsigned newest)
{
  loader_is_old = newest < 2;
  return process.directory ? newest : 0;
}

/* The loader calls this with the name that was asked for, and then, if that is
   no path, with each path that it tries.  */
EXPORT char *
la_objsearch (const char *name, uintptr_t *cookie, unsigned step)
{
  (void)cookie;
  if (step == LA_SER_ORIG)
    name = resolve_alias (name);
  struct object file;
  bool is_path = step != LA_SER_ORIG || *strchrnul (name, '/');
  bool opened = is_path && open_object (name, &file);
  candidate_tls = opened ? find_tls (&file) : (struct tls){ 0 };
  name = choose_file (&process, name, opened ? &file : NULL);
  if (opened)
    close_object (&file);
  return (char *)name;
}

static bool
is_thread_sanitizer (const struct link_map *map)
{
  struct object object = loaded_object (map);
  return find_definition (&object, "__tsan_acquire") != NULL;
}

/* Prepare for MAP, which the program starts with.  That may take a restart. */
static void
prepare_for (const struct link_map *map, struct tls tls)
{
  static size_t total;
  struct object object = loaded_object (map);
  struct object program = loaded_object (process.program);
  bool is_static = tls.size && needs_static_tls (&object, &program);
  if (is_static && tls.overaligned)
    {
      SAY (map->l_name, " aligns its thread-local data too strictly, so ",
           process.name, " is not moved");
      restart_unaudited ();
    }

  struct lessons lessons = process.lessons;
  lessons.static_tls = total += tls.size;
  lessons.thread_sanitizer |= is_thread_sanitizer (map);
  bool fits = total <= process.lessons.static_tls + TLS_MARGIN;
  if (!fits || lessons.thread_sanitizer != process.lessons.thread_sanitizer)
    restart (lessons);
  process.lessons.thread_sanitizer = lessons.thread_sanitizer;
  if (fits && tls.size && !is_static && !tls.overaligned)
    request_static_tls (&object);
}

EXPORT unsigned
la_objopen (struct link_map *map, Lmid_t namespace, uintptr_t *cookie)
{
  (void)cookie;
  if (!process.program)
    process.program = map;
  if (!process.first_new)
    process.first_new = map;
  if (!process.started && namespace == LM_ID_BASE)
    prepare_for (map, candidate_tls);
  else if (!process.lessons.thread_sanitizer && is_thread_sanitizer (map))
    SAY ("ThreadSanitizer cannot be loaded into a running program; run ",
         process.name, " with LD_PRELOAD=", map->l_name);
  candidate_tls = (struct tls){ 0 };
  adjust_object (&process, map);
  if (loader_is_old)
    keep_plt_fast (map);
  return 0;
}

/* A cookie is the link map, unless we change it.  */
EXPORT unsigned
la_objclose (uintptr_t *cookie)
{
  process.first_new = NULL;
  forget_object ((struct link_map *)*cookie);
  return 0;
}

EXPORT void
la_activity (uintptr_t *cookie, unsigned activity)
{
  /* At the start, this may be about another audit module's namespace.  */
  if (activity != LA_ACT_CONSISTENT
      || (!process.started && *cookie != (uintptr_t)process.program))
    return;
  if (!process.started && allows_attaching)
    allow_attaching ();
  process.started = true;
  process.first_new = NULL;
}

/* The loader calls this just before main, when the C library is ready.  */
EXPORT void
la_preinit (uintptr_t *cookie)
{
  (void)cookie;
  typedef void handler (void);
  typedef int register_atfork (handler *, handler *, handler *, void *);
  for (struct link_map *map = process.program; map && allows_attaching;
       map = map->l_next)
    {
      struct object object = loaded_object (map);
      const elf_symbol *symbol
          = find_definition (&object, "__register_atfork");
      if (symbol)
        {
          register_atfork *call = (void *)(object.base + symbol->st_value);
          call (NULL, NULL, allow_attaching, NULL);
          return;
        }
    }
}

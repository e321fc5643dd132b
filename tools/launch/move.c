/* Deciding which libraries our runtime replaces.

   We replace a file only if the dynamic loader is about to load it and it is
   GCC's libgomp.  Ours then takes its place in the order in which symbols are
   searched, so every reference binds as it would have.  */

#include "launch/move.h"

#include <linux/limits.h>
#include <string.h>

#include "launch/abi.h"
#include "launch/edit.h"
#include "launch/original.h"
#include "launch/say.h"

#define RUNTIME_FILE "/libgomp.so.1"

/* Wheels bring their own copies of libgomp, which share no threads, locks or
   settings.  The loader maps one file only once, so each copy needs a file of
   ours to itself.  These are their directories.  */
static const char *const copies[] = { "", "/copy-2", "/copy-3", "/copy-4" };
#define COPY_COUNT (sizeof copies / sizeof *copies)
#define SANITIZER_VARIANT "/tsan"

/* A libgomp that has been loaded, or replaced.  */
struct libgomp
{
  struct file_id id;
  char path[PATH_MAX], soname[NAME_MAX + 1];
  char replacement[PATH_MAX]; /* "" if it stays.  */
  struct link_map *map;       /* Of the replacement, while that is loaded.  */
  char *loader_name;          /* The l_name that the loader gave to MAP.  */

  /* Why it stays, if that is news: USER needs NEED.  */
  const char *user;
  char need[NAME_MAX + 1];
};

/* Further ones stay.  */
#define MAX_LIBGOMPS 16

static struct libgomp libgomps[MAX_LIBGOMPS];
static size_t libgomp_count, copies_used;

/* The file that the loader tries now, if it is a libgomp.  A new one counts
   only once it is mapped, since dlopen may be asked just to look.  */
static struct libgomp *pending;
/* Whether the loader is looking for the file behind an alias.  */
static bool wants_original;

static void
say_unmet_need (const char *user, const char *need, const char *consequence)
{
  SAY (user, " needs ", need, ", which the gompd runtime lacks, so ",
       consequence);
}

static bool
copy_text (char *to, size_t size, const char *text)
{
  return strlen (text) < size && stpcpy (to, text);
}

static const char *
object_name (const struct process *process, const struct link_map *map)
{
  return *map->l_name ? map->l_name : process->name;
}

/* Choosing a file.  */

/* Put the path of our runtime for the next new libgomp in PATH, and open it.
   This fails in a 32-bit child of a 64-bit installation.  */
static bool
open_runtime (const struct process *process, char *path,
              struct object *runtime)
{
  char *end = stpcpy (path, process->directory);
  if (process->lessons.thread_sanitizer && copies_used == 0)
    {
      stpcpy (end, SANITIZER_VARIANT RUNTIME_FILE);
      if (open_object (path, runtime))
        return true;
    }
  stpcpy (stpcpy (end, copies[copies_used % COPY_COUNT]), RUNTIME_FILE);
  return open_object (path, runtime);
}

/* Set the replacement of LIBGOMP, or the reason why it has none.  */
static void
find_replacement (const struct process *process, struct libgomp *libgomp)
{
  struct object runtime;
  char *path = libgomp->replacement;
  if (process->lessons.stay || !open_runtime (process, path, &runtime))
    {
      *path = '\0';
      return;
    }
  const char *need = NULL;
  for (struct link_map *map = process->program; map && !need;
       map = map->l_next)
    {
      struct object user = loaded_object (map);
      if ((need = unmet_need (&user, &runtime)))
        libgomp->user = object_name (process, map);
    }
  close_object (&runtime);
  if (!need
      && copies_used >= (process->lessons.thread_sanitizer ? 1 : COPY_COUNT))
    {
      libgomp->user = process->name;
      need = "one more copy of libgomp";
    }
  if (need)
    {
      copy_text (libgomp->need, sizeof libgomp->need, need);
      *path = '\0';
    }
}

static struct libgomp *
find_libgomp (const struct process *process, const char *path,
              const struct object *file)
{
  struct libgomp *libgomp = libgomps;
  for (; libgomp < libgomps + libgomp_count; libgomp++)
    if (memcmp (&libgomp->id, &file->file.id, sizeof libgomp->id) == 0)
      return libgomp;
  if (libgomp_count == MAX_LIBGOMPS
      || !copy_text (libgomp->path, sizeof libgomp->path, path)
      || !copy_text (libgomp->soname, sizeof libgomp->soname,
                     object_soname (file)))
    return NULL;
  libgomp->id = file->file.id;
  libgomp->user = NULL;
  find_replacement (process, libgomp);
  return libgomp;
}

const char *
choose_file (const struct process *process, const char *path,
             const struct object *candidate)
{
  pending = NULL;
  if (candidate && !wants_original && is_gcc_libgomp (candidate))
    pending = find_libgomp (process, path, candidate);
  wants_original = false;
  /* The program may have found our first copy by itself.  */
  if (candidate && !copies_used && is_our_runtime (candidate))
    copies_used = 1;
  return pending && *pending->replacement ? pending->replacement : path;
}

const char *
resolve_alias (const char *name)
{
  for (size_t i = 0; i < libgomp_count; i++)
    if (libgomps[i].map && is_alias (name, libgomps[i].soname))
      {
        wants_original = true;
        return libgomps[i].path;
      }
  return name;
}

/* Adjusting what has been mapped.  */

/* With -static-libtsan, a program exports the sanitizer's wrappers of the C
   library, but not the routines by which a runtime describes its locks.  */
static bool
hides_thread_sanitizer (const struct process *process)
{
  struct object program = loaded_object (process->program);
  struct mapped_file file;
  if (process->lessons.thread_sanitizer
      || !find_definition (&program, "pthread_create")
      || !map_file ("/proc/self/exe", &file))
    return false;
  bool found = file_contains (&file, "TSAN_OPTIONS");
  unmap_memory (file.bytes, file.size);
  return found;
}

static void
note_new_libgomp (const struct process *process, const struct libgomp *libgomp)
{
  libgomp_count++;
  if (libgomp->user)
    say_unmet_need (libgomp->user, libgomp->need,
                    "it runs on its own libgomp");
  if (*libgomp->replacement && !copies_used++
      && hides_thread_sanitizer (process))
    SAY (process->name,
         " was linked with -static-libtsan, so the runtime cannot tell "
         "ThreadSanitizer how threads synchronize, and it may report false "
         "races; link without that option");
}

/* Debuggers open the file that l_name names, and the loader has put the
   candidate's path there.  It also matches later requests against each
   object's soname.  With its own, our runtime would be taken for libgomp.so.1
   even where that is LLVM's.  */
static void
take_over_names (struct libgomp *libgomp, struct link_map *map)
{
  struct object runtime = loaded_object (map);
  libgomp->map = map;
  libgomp->loader_name = map->l_name;
  map->l_name = libgomp->replacement;
  find_entry (&runtime, DT_SONAME)->d_un.d_val
      = (uintptr_t)libgomp->soname - (uintptr_t)runtime.strings;
}

/* Serve MAP in some way if it needs more of LIBGOMP than ours has.  */
static void
check_needs (const struct process *process, const struct libgomp *libgomp,
             const struct link_map *map)
{
  struct object user = loaded_object (map);
  struct object runtime = loaded_object (libgomp->map);
  const char *need = unmet_need (&user, &runtime);
  if (need && !process->started)
    {
      struct lessons lessons = process->lessons;
      lessons.stay = true;
      say_unmet_need (map->l_name, need, "it runs on its own libgomp");
      restart (lessons);
    }
  if (need && redirect_to_alias (&user, libgomp->soname) && process->started)
    say_unmet_need (map->l_name, need,
                    "it gets its own libgomp, beside the one that the rest of "
                    "the program is on");
}

/* If our runtime is in the global scope, it would still supply the symbols
   that it has to a library that was redirected.  That is right for OpenACC,
   which is separate from OpenMP.  Otherwise the two halves would not know each
   other's teams.  */
static void
bind_to_original (const struct object *user, const struct object *runtime,
                  const struct object *original)
{
  if (is_redirected (user, original) && unmet_need (user, runtime) != openacc)
    bind_imports (user, "", original, "");
}

/* Bind what LIBGOMP has to do with MAP.  If that is one of the providers, all
   new objects may have been waiting for it.  */
static void
bind_users (const struct process *process, const struct libgomp *libgomp,
            const struct link_map *map)
{
  const struct link_map *found = libgomp->map;
  while (found && strcmp (found->l_name, libgomp->path) != 0)
    found = found->l_next;
  struct object runtime = loaded_object (libgomp->map);
  struct object original = found ? loaded_object (found) : runtime;
  if (map == found || map == libgomp->map)
    map = process->first_new;
  for (; map; map = map->l_next)
    {
      struct object user = loaded_object (map);
      if (found)
        bind_to_original (&user, &runtime, &original);
      /* ThreadSanitizer ignores fences, so our variant wraps those and the
         atomics.  It comes too late in the search order to interpose them.  */
      if (process->lessons.thread_sanitizer && map != libgomp->map)
        bind_imports (&user, "__tsan_atomic", &runtime, "gompd");
    }
}

void
adjust_object (const struct process *process, struct link_map *map)
{
  if (pending == libgomps + libgomp_count)
    note_new_libgomp (process, pending);
  if (pending && *pending->replacement && !pending->map)
    take_over_names (pending, map);
  pending = NULL;
  for (size_t i = 0; i < libgomp_count; i++)
    if (libgomps[i].map)
      {
        check_needs (process, &libgomps[i], map);
        bind_users (process, &libgomps[i], map);
      }
}

void
forget_object (struct link_map *map)
{
  for (size_t i = 0; i < libgomp_count; i++)
    if (libgomps[i].map == map)
      {
        map->l_name = libgomps[i].loader_name;
        libgomps[i].map = NULL;
      }
}

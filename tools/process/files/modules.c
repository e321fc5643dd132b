/* The ELF files of a process, and finding the right ones on disk.  */

#include "process/files/modules.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/core/core.h"
#include "process/files/debugfiles.h"

#define DELETED " (deleted)"
#define MAX_VDSO_SIZE (1 << 20)
#define MAX_MODULE_WARNINGS 5

size_t
length_without_deleted (const char *path)
{
  size_t length = strlen (path), mark = strlen (DELETED);
  return length > mark && strcmp (path + length - mark, DELETED) == 0
             ? length - mark
             : length;
}

void
add_mapping (struct process *process, const char *path, uint64_t start,
             uint64_t end, uint64_t offset)
{
  struct list *modules = &process->modules;
  struct module *last
      = modules->count ? modules->items[modules->count - 1] : NULL;
  path = FORMAT (process, "%.*s", (int)length_without_deleted (path), path);
  if (end <= start || (last && start < last->end))
    return;
  if (last && strcmp (last->path, path) == 0)
    {
      last->end = end;
      last->mappings++;
    }
  else if (offset == 0)
    {
      struct module *module = NEW (&process->arena, struct module);
      *module = (struct module){ .process = process,
                                 .path
                                 = arena_format (&process->arena, "%s", path),
                                 .start = start,
                                 .end = end,
                                 .first_end = end,
                                 .mappings = 1 };
      PUSH (&process->arena, *modules, module);
    }
}

static bool
read_header (struct module *module, void *buffer, size_t size)
{
  struct process *process = module->process;
  return process->core
             ? read_core (process, module->start, buffer, size, false)
             : read_process (process, module->start, buffer, size);
}

Elf *
open_first_page (struct module *module, struct first_page *page,
                 bool from_files)
{
  bool good = from_files ? read_process (module->process, module->start, page,
                                         sizeof *page)
                         : read_header (module, page, sizeof *page);
  return good ? elf_memory (page->bytes, sizeof *page) : NULL;
}

/* Whether the ELF file FD can be the one in memory.  */
static bool
matches_memory (struct module *module, int fd)
{
  struct first_page in_file, in_memory;
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  const void *id;
  ssize_t id_size = dwelf_elf_gnu_build_id (elf, &id);
  ssize_t size = pread (fd, &in_file, sizeof in_file, 0);
  bool matches = elf_kind (elf) == ELF_K_ELF;
  if (id_size > 0 && size > 0 && memmem (&in_file, size, id, id_size)
      && read_header (module, &in_memory, sizeof in_memory))
    matches = memmem (&in_memory, sizeof in_memory, id, id_size) != NULL;
  elf_end (elf);
  return matches;
}

int
open_regular_file (const char *path)
{
  struct stat status;
  errno = 0;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode)
             ? open (path, O_RDONLY | O_CLOEXEC)
             : -1;
}

/* Open the file that MODULE was loaded from and set *PATH; or else return -1
   and set *PROBLEM too.  */
static int
open_module (struct module *module, char **path, const char **problem)
{
  struct process *process = module->process;
  char *candidates[4];
  size_t count = 0;
  if (module->is_program && process->program)
    candidates[count++] = FORMAT (process, "%s", process->program);
  else if (*process->sysroot)
    candidates[count++]
        = FORMAT (process, "%s%s", process->sysroot, module->path);
  if (process->core && !(module->is_program && process->program)
      && (!count || access (candidates[0], F_OK) != 0))
    candidates[count++] = FORMAT (process, "%s", module->path);
  if (!process->core)
    {
      /* The process may be in a container, and its files replaced since.  */
      const char *proc = FORMAT (process, "/proc/%d", process->live_lwp);
      candidates[count++] = FORMAT (process, "%s/root%s", proc, module->path);
      if (module->is_program)
        candidates[count++] = FORMAT (process, "%s/exe", proc);
      candidates[count++]
          = FORMAT (process, "%s/map_files/%" PRIx64 "-%" PRIx64, proc,
                    module->start, module->first_end);
    }

  *problem = "cannot be found";
  *path = candidates[0];
  for (size_t i = 0; i < count; i++)
    {
      int fd = open_regular_file (candidates[i]);
      if (fd < 0)
        continue;
      *path = candidates[i];
      if (matches_memory (module, fd))
        return fd;
      *problem = "does not match the build-id of the file that the "
                 "process had loaded";
      close (fd);
    }
  return -1;
}

/* Have libdwfl look for the file of a core's module by its build id: under
   DEBUG_DIRECTORY, and on the servers in DEBUGINFOD_URLS.  */
static int
find_by_build_id (Dwfl_Module *dwfl, void **data, char **file, Elf **elf)
{
  struct module *module = *data;
  struct first_page page;
  Elf *headers = open_first_page (module, &page, false);
  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id (headers, &id);
  int fd = size > 0 && dwfl_module_report_build_id (dwfl, id, size, 0) == 0
               ? dwfl_build_id_find_elf (dwfl, data, module->path,
                                         module->start, file, elf)
               : -1;
  elf_end (headers);
  return fd;
}

static int
find_elf (Dwfl_Module *dwfl, void **data, const char *name, Dwarf_Addr base,
          char **file, Elf **elf)
{
  struct module *module = *data;
  struct process *process = module->process;
  size_t size = module->end - module->start;
  char *path;
  if (strcmp (name, VDSO_NAME) == 0)
    {
      char *image
          = size <= MAX_VDSO_SIZE ? arena_alloc (&process->arena, size) : NULL;
      if (image && read_header (module, image, size))
        *elf = elf_memory (image, size);
      return -1;
    }

  const char *problem;
  int fd = open_module (module, &path, &problem);
  if (fd >= 0)
    {
      *file = strdup (path);
      return fd;
    }
  if (process->core && (fd = find_by_build_id (dwfl, data, file, elf)) >= 0)
    return fd;
  /* By this name, libdwfl rebuilds what it can from a process's memory.  */
  if (!process->core)
    dwfl_linux_proc_find_elf (
        dwfl, data, FORMAT (process, "[vdso: %d]", process->live_lwp), base,
        file, elf);
  if (*elf || module->is_unusable)
    return -1;
  module->is_unusable = true;
  if (process->unusable_modules++ < MAX_MODULE_WARNINGS)
    WARN_ALWAYS (process, "%s %s, so it is not used%s.",
                 escape (&process->arena, path), problem,
                 !process->core ? ""
                 : module->is_program
                     ? "; name the program after the core"
                     : "; give the right files with --sysroot");
  return -1;
}

/* Files are also mapped as data, even ELF files.  */
static bool
is_loaded_code (struct module *module, bool has_headers)
{
  char magic[SELFMAG];
  if (module->mappings == 1 && strcmp (module->path, VDSO_NAME) != 0)
    return false;
  return read_header (module, magic, sizeof magic)
             ? memcmp (magic, ELFMAG, SELFMAG) == 0
             : !has_headers;
}

Dwfl *
begin_session (struct process *process, debug_file_finder *find_debug_file)
{
  char **debug_path = NEW (&process->arena, char *);
  *debug_path = arena_format (&process->arena, ":.debug:%s" DEBUG_DIRECTORY,
                              process->sysroot);
  Dwfl_Callbacks *callbacks = NEW (&process->arena, Dwfl_Callbacks);
  *callbacks = (Dwfl_Callbacks){ .find_elf = find_elf,
                                 .find_debuginfo = find_debug_file,
                                 .debuginfo_path = debug_path };
  return must (dwfl_begin (callbacks));
}

void
report_module (Dwfl *session, struct module *module)
{
  void **data;
  module->dwfl = must (
      dwfl_report_module (session, module->path, module->start, module->end));
  dwfl_module_info (module->dwfl, &data, NULL, NULL, NULL, NULL, NULL, NULL);
  *data = module;
}

void
report_modules (struct process *process, bool has_headers)
{
  process->dwfl = begin_session (process, find_local_debug_file);
  struct list loaded = { 0 };
  FOR_EACH (struct module, module, process->modules)
    {
      if (!is_loaded_code (module, has_headers))
        continue;
      if (loaded.count == MAX_LIBRARIES)
        {
          WARN_ALWAYS (process, "Only the first %d libraries are used.",
                       MAX_LIBRARIES);
          break;
        }
      report_module (process->dwfl, module);
      PUSH (&process->arena, loaded, module);
    }
  dwfl_report_end (process->dwfl, NULL, NULL);
  process->modules = loaded;
}

struct module *
find_module (struct process *process, uint64_t address)
{
  for (size_t low = 0, high = process->modules.count; low < high;)
    {
      size_t middle = (low + high) / 2;
      struct module *module = process->modules.items[middle];
      if (address < module->start)
        high = middle;
      else if (address >= module->end)
        low = middle + 1;
      else
        return module;
    }
  return NULL;
}

/* Finding and opening a module's debug information.  */

#include "process/files/debugfiles.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "process/input.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* Debug information compresses about fivefold.  */
#define MAX_COMPRESSION 1000

struct debug_files
{
  Dwarf *dwarf;
  Dwarf_Addr bias;
  Dwfl *session; /* See ask_servers.  */
  Elf *unpacked; /* See open_with_zstd.  Then DWARF is ours too.  */
  int fd;
};

/* Return a descriptor of PATH if that has the build id ID, or else -1.  */
static int
open_if_same_build (const char *path, const void *id, ssize_t size)
{
  int fd = open_regular_file (path);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  const void *found;
  bool same = dwelf_elf_gnu_build_id (elf, &found) == size
              && memcmp (found, id, size) == 0;
  elf_end (elf);
  if (!same && fd >= 0)
    close (fd);
  return same ? fd : -1;
}

int
find_local_debug_file (Dwfl_Module *dwfl, void **data, const char *name,
                       Dwarf_Addr base, const char *file, const char *link,
                       GElf_Word checksum, char **found)
{
  const unsigned char *id;
  GElf_Addr id_address;
  int size = dwfl_module_build_id (dwfl, &id, &id_address);
  /* The standard search ends with debuginfod, and loads its dozens of
     libraries even if no server is named.  But that takes a build id.  */
  if (size <= 0)
    return dwfl_standard_find_debuginfo (dwfl, data, name, base, file, link,
                                         checksum, found);
  int fd = dwfl_build_id_find_debuginfo (dwfl, data, name, base, file, link,
                                         checksum, found);
  if (fd >= 0 || !file)
    return fd;

  struct process *process = ((struct module *)*data)->process;
  link = link ? file_name (link)
              : FORMAT (process, "%s.debug", file_name (file));
  int length = file_name (file) - file;
  const char *paths[]
      = { FORMAT (process, "%.*s%s", length, file, link),
          FORMAT (process, "%.*s.debug/%s", length, file, link),
          FORMAT (process, "%s" DEBUG_DIRECTORY "%.*s%s", process->sysroot,
                  (int)(file_name (name) - name), name, link) };
  for (size_t i = 0; i < LENGTH (paths); i++)
    if (strcmp (paths[i], file) != 0
        && (fd = open_if_same_build (paths[i], id, size)) >= 0)
      {
        *found = strdup (paths[i]);
        return fd;
      }
  return -1;
}

static int
find_debug_file_anywhere (Dwfl_Module *dwfl, void **data, const char *name,
                          Dwarf_Addr base, const char *file, const char *link,
                          GElf_Word checksum, char **found)
{
  int fd = dwfl_standard_find_debuginfo (dwfl, data, name, base, file, link,
                                         checksum, found);
  /* A download comes without a name, and open_with_zstd needs one.  */
  if (fd >= 0 && !*found && asprintf (found, "/proc/self/fd/%d", fd) < 0)
    *found = NULL;
  return fd;
}

/* libdwfl remembers that it has found no debug file, so the module moves to a
   session of its own, which may use the network.  Return false if no server is
   named.  */
static bool
ask_servers (struct module *module, struct debug_files *files)
{
  const char *servers = getenv ("DEBUGINFOD_URLS");
  if (!servers || !*servers)
    return false;
  files->session = begin_session (module->process, find_debug_file_anywhere);
  report_module (files->session, module);
  dwfl_report_end (files->session, NULL, NULL);
  module->symbols = NULL;
  files->dwarf = dwfl_module_getdwarf (module->dwfl, &files->bias);
  return true;
}

/* Return the next section of ELF after SECTION that is compressed with zstd.
 */
static Elf_Scn *
next_zstd_section (Elf *elf, Elf_Scn *section, GElf_Chdr *header)
{
  while ((section = elf_nextscn (elf, section)))
    if (gelf_getchdr (section, header) && header->ch_type == ELFCOMPRESS_ZSTD)
      break;
  return section;
}

static bool
unpack_section (struct process *process, Elf *elf, Elf_Scn *section,
                size_t size)
{
  Elf_Data *data = elf_getdata (section, NULL),
           *raw = elf_rawdata (section, NULL);
  size_t skipped = gelf_fsize (elf, ELF_T_CHDR, 1, EV_CURRENT);
  GElf_Shdr header;
  if (!data || !raw || raw->d_size <= skipped
      || size / MAX_COMPRESSION > raw->d_size
      || !gelf_getshdr (section, &header))
    return false;
  char *bytes = arena_alloc (&process->arena, size);
  FILE *file = must (
      fmemopen ((char *)raw->d_buf + skipped, raw->d_size - skipped, "r"));
  struct input input;
  open_input (&input, file);
  bool whole = read_input (&input, bytes, size) == size;
  close_input (&input);
  fclose (file);
  data->d_buf = raw->d_buf = bytes;
  data->d_size = raw->d_size = header.sh_size = size;
  data->d_type = raw->d_type = ELF_T_BYTE;
  header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return whole && gelf_update_shdr (section, &header);
}

/* libelf unpacks zstd only since 0.189, and only if it was built to.  If it
   has left such sections in the module's debug file, unpack those in a private
   copy.  */
static void
open_with_zstd (struct module *module, struct debug_files *files)
{
  GElf_Chdr header;
  const char *main_path, *debug_path;
  dwfl_module_info (module->dwfl, NULL, NULL, NULL, NULL, NULL, &main_path,
                    &debug_path);
  const char *path = debug_path ? debug_path : main_path;
  if (!path
      || (files->dwarf
          && !next_zstd_section (dwarf_getelf (files->dwarf), NULL, &header)))
    return;
  int fd = open_regular_file (path);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP_PRIVATE, NULL);
  Elf_Scn *section = next_zstd_section (elf, NULL, &header);
  bool needed = section;
  while (section
         && unpack_section (module->process, elf, section, header.ch_size))
    section = next_zstd_section (elf, section, &header);
  Dwarf *dwarf
      = needed && !section ? dwarf_begin_elf (elf, DWARF_C_READ, NULL) : NULL;
  if (dwarf)
    {
      *files = (struct debug_files){ dwarf, 0, files->session, elf, fd };
      dwfl_module_getelf (module->dwfl, &files->bias);
      return;
    }
  if (needed)
    WARN_ALWAYS (module->process,
                 "The compressed debug information of %s is damaged.",
                 escape (&module->process->scratch, module->path));
  elf_end (elf);
  if (fd >= 0)
    close (fd);
}

Dwarf *
dwarf_of (struct module *module, Dwarf_Addr *bias)
{
  struct debug_files *files = module->debug_files;
  if (!files)
    {
      files = module->debug_files
          = NEW (&module->process->arena, struct debug_files);
      files->dwarf = dwfl_module_getdwarf (module->dwfl, &files->bias);
      open_with_zstd (module, files);
      if (!files->dwarf && ask_servers (module, files))
        open_with_zstd (module, files);
    }
  *bias = files->bias;
  return files->dwarf;
}

void
close_debug_files (struct module *module)
{
  struct debug_files *files = module->debug_files;
  if (!files)
    return;
  if (files->unpacked)
    {
      dwarf_end (files->dwarf);
      elf_end (files->unpacked);
      close (files->fd);
    }
  dwfl_end (files->session);
}

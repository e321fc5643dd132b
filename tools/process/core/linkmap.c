/* The files of a core that does not list them, such as QEMU's.  The dynamic
   loader has a list, to which the program's DT_DEBUG entry leads.  */

#include "process/core/linkmap.h"

#include <limits.h>
#include <unistd.h>

#include "process/files/modules.h"

/* What the program's file says.  */
struct program
{
  uint64_t dynamic; /* The address of its dynamic section, or 0.  */
  /* The loader's name, which the link map points to but the core omits.  */
  uint64_t loader_address;
  char loader[PATH_MAX];
};

/* Add the segments of the file at PATH, which the process calls NAME, moved by
   BIAS.  If PROGRAM is not null, work that out first, and fill it in.  */
static void
add_elf_file (struct process *process, struct notes *notes, const char *path,
              const char *name, uint64_t bias, struct program *program)
{
  int fd = open_regular_file (path);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  GElf_Phdr segment;
  uint64_t start = UINT64_MAX, end = 0;
  if (program && gelf_getehdr (elf, &header))
    bias = notes->entry - header.e_entry;
  for (int i = 0; gelf_getphdr (elf, i, &segment); i++)
    if (segment.p_type == PT_DYNAMIC && program)
      program->dynamic = bias + segment.p_vaddr;
    else if (segment.p_type == PT_INTERP && program
             && pread (fd, program->loader, PATH_MAX - 1, segment.p_offset)
                    > 0)
      program->loader_address = bias + segment.p_vaddr;
    else if (segment.p_type == PT_LOAD)
      {
        if (start == UINT64_MAX)
          start = bias + segment.p_vaddr - segment.p_offset;
        end = bias + segment.p_vaddr + segment.p_memsz;
      }
  if (end)
    {
      /* As two mappings, since one alone would be taken for data.  */
      add_mapped_file (process, notes,
                       (struct mapped_file){ name, start, start + 1, 0 });
      add_mapped_file (process, notes,
                       (struct mapped_file){ name, start + 1, end, 1 });
    }
  else if (*name == '/' && !process->unusable_modules++)
    WARN (process, "%s cannot be found; give the right files with --sysroot.",
          escape (&process->arena, path));
  elf_end (elf);
  if (fd >= 0)
    close (fd);
}

static uint64_t
word_at (struct process *process, uint64_t address, int index)
{
  uint64_t value = 0;
  read_word (process, address + (uint64_t)index * process->word_size, &value);
  return value;
}

void
read_link_map (struct process *process, struct notes *notes)
{
  struct program program = { 0 };
  add_elf_file (process, notes, process->program, process->program, 0,
                &program);
  uint64_t dynamic = program.dynamic;
  while (word_at (process, dynamic, 0) != DT_NULL
         && word_at (process, dynamic, 0) != DT_DEBUG)
    dynamic += 2 * process->word_size;
  /* r_debug's r_map; then link_map's l_addr, l_name and l_next.  */
  uint64_t link = word_at (process, word_at (process, dynamic, 1), 1);
  for (int i = 0; link && i < MAX_LIBRARIES;
       i++, link = word_at (process, link, 3))
    {
      char buffer[PATH_MAX];
      uint64_t name = word_at (process, link, 1);
      read_string (process, name, buffer, sizeof buffer);
      const char *path
          = name == program.loader_address ? program.loader : buffer;
      if (!strchr (path, '/'))
        continue;

      const char *rooted = FORMAT (process, "%s%s", process->sysroot, path);
      add_elf_file (process, notes, access (rooted, F_OK) == 0 ? rooted : path,
                    FORMAT (process, "%s", path), word_at (process, link, 0),
                    NULL);
    }
}

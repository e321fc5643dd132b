/* The files of a core that does not list them, such as QEMU's.  The dynamic
   loader has a list, to which the program's DT_DEBUG entry leads.  */

#include "process/linkmap.h"

#include <limits.h>
#include <unistd.h>

#include "process/modules.h"

/* Add the segments of the file at PATH, which the process calls NAME, moved by
   BIAS.  For the program, work that out first.  Return the address of its
   dynamic section, or 0.  */
static uint64_t
add_elf_file (struct process *process, struct notes *notes, const char *path,
              const char *name, uint64_t bias, bool is_program)
{
  int fd = open_regular_file (path);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  GElf_Phdr segment;
  uint64_t dynamic = 0, start = UINT64_MAX, end = 0;
  if (is_program && gelf_getehdr (elf, &header))
    bias = notes->entry - header.e_entry;
  for (int i = 0; gelf_getphdr (elf, i, &segment); i++)
    if (segment.p_type == PT_DYNAMIC)
      dynamic = bias + segment.p_vaddr;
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
  return dynamic;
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
  uint64_t dynamic = add_elf_file (process, notes, process->program,
                                   process->program, 0, true);
  while (word_at (process, dynamic, 0) != DT_NULL
         && word_at (process, dynamic, 0) != DT_DEBUG)
    dynamic += 2 * process->word_size;
  /* r_debug's r_map; then link_map's l_addr, l_name and l_next.  */
  uint64_t link = word_at (process, word_at (process, dynamic, 1), 1);
  for (int i = 0; link && i < MAX_LIBRARIES;
       i++, link = word_at (process, link, 3))
    {
      char path[PATH_MAX];
      read_string (process, word_at (process, link, 1), path, sizeof path);
      if (!strchr (path, '/'))
        continue;

      const char *rooted = FORMAT (process, "%s%s", process->sysroot, path);
      add_elf_file (process, notes, access (rooted, F_OK) == 0 ? rooted : path,
                    FORMAT (process, "%s", path), word_at (process, link, 0),
                    false);
    }
}

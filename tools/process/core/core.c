/* Reading a core file, which may be truncated or hostile.  */

#include "process/core/core.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/callbacks.h"
#include "process/core/corefile.h"
#include "process/core/linkmap.h"
#include "process/files/modules.h"
#include "process/unwind.h"

struct core
{
  int fd;
  Elf *elf;
  uint64_t size;
  VECTOR (GElf_Phdr) segments; /* By address.  */
  struct notes notes;
  uint64_t notes_end; /* Of those read so far, in the file.  */
  bool truncated;
};

void
close_core (struct core *core)
{
  elf_end (core->elf);
  close (core->fd);
}

static const GElf_Phdr *
find_segment (const struct core *core, uint64_t address)
{
  for (size_t low = 0, high = core->segments.count; low < high;)
    {
      size_t middle = (low + high) / 2;
      const GElf_Phdr *segment = &core->segments.items[middle];
      if (address < segment->p_vaddr)
        high = middle;
      else if (address - segment->p_vaddr >= segment->p_memsz)
        low = middle + 1;
      else
        return segment;
    }
  return NULL;
}

/* Cores leave out what is unchanged from a file.  If that is not the reason
   for the lack, the file is good only for what is READ_ONLY.  */
static bool
read_from_module (struct process *process, uint64_t address, void *buffer,
                  size_t size, bool read_only)
{
  struct module *module = find_module (process, address);
  GElf_Addr bias = 0;
  GElf_Phdr segment;
  size_t file_size;
  Elf *elf = module && module->dwfl ? dwfl_module_getelf (module->dwfl, &bias)
                                    : NULL;
  const char *image = elf_rawfile (elf, &file_size);
  for (int i = 0; image && gelf_getphdr (elf, i, &segment); i++)
    {
      uint64_t offset = address - bias - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && offset < segment.p_filesz
          && size <= segment.p_filesz - offset && segment.p_offset < file_size
          && segment.p_filesz <= file_size - segment.p_offset
          && !(read_only && (segment.p_flags & PF_W)))
        return memcpy (buffer, image + segment.p_offset + offset, size);
    }
  return false;
}

bool
read_core (struct process *process, uint64_t address, void *buffer,
           size_t size, bool from_files)
{
  for (char *to = buffer; size;)
    {
      const GElf_Phdr *segment = find_segment (process->core, address);
      uint64_t offset = segment ? address - segment->p_vaddr : 0;
      bool dumped = segment && offset < segment->p_filesz;
      size_t part = dumped && segment->p_filesz - offset < size
                        ? segment->p_filesz - offset
                        : size;
      if (!(dumped
            && pread (process->core->fd, to, part, segment->p_offset + offset)
                   == (ssize_t)part)
          && !(from_files
               && read_from_module (process, address, to, part,
                                    dumped || !segment)))
        return false;
      address += part;
      to += part;
      size -= part;
    }
  return true;
}

static void
read_note_segment (struct process *process, const GElf_Phdr *segment)
{
  struct core *core = process->core;
  /* Read no note twice, or a small core could take any amount of memory.  */
  if (segment->p_offset < core->notes_end || segment->p_offset >= core->size)
    return;
  uint64_t size = core->size - segment->p_offset;
  if (segment->p_filesz > size)
    process->has_more_threads = true;
  else
    size = segment->p_filesz;
  core->notes_end = segment->p_offset + size;
  read_notes (
      process, &core->notes,
      elf_getdata_rawchunk (core->elf, segment->p_offset, size, ELF_T_NHDR));
}

static int
compare_segments (const void *a, const void *b)
{
  return COMPARE (((const GElf_Phdr *)a)->p_vaddr,
                  ((const GElf_Phdr *)b)->p_vaddr);
}

/* Return how long the core should be.  */
static uint64_t
read_segments (struct process *process)
{
  struct core *core = process->core;
  uint64_t length = 0;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr (core->elf, i, &segment); i++)
    {
      if (segment.p_filesz && segment.p_offset + segment.p_filesz > length)
        length = segment.p_offset + segment.p_filesz;
      if (segment.p_type == PT_NOTE)
        read_note_segment (process, &segment);
      else if (segment.p_type == PT_LOAD && segment.p_memsz)
        PUSH (&process->arena, core->segments, segment);
    }
  if (core->segments.count)
    qsort (core->segments.items, core->segments.count, sizeof segment,
           compare_segments);
  return length;
}

static int
compare_files (const void *a, const void *b)
{
  return COMPARE ((*(struct mapped_file *const *)a)->start,
                  (*(struct mapped_file *const *)b)->start);
}

static void
find_modules (struct process *process)
{
  struct core *core = process->core;
  struct notes *notes = &core->notes;
  bool lists_files = notes->files.count;
  if (!lists_files && process->program)
    read_link_map (process, notes);
  else if (!lists_files && !process->unusable_modules++)
    WARN_ALWAYS (
        process,
        "The core does not list its files; name the program after it.");
  const GElf_Phdr *vdso
      = notes->vdso ? find_segment (core, notes->vdso) : NULL;
  if (vdso)
    add_mapped_file (process, notes,
                     (struct mapped_file){ VDSO_NAME, notes->vdso,
                                           vdso->p_vaddr + vdso->p_memsz, 0 });

  list_sort (&notes->files, compare_files);
  FOR_EACH (struct mapped_file, file, notes->files)
    add_mapping (process, file->path, file->start, file->end, file->offset);
  struct module *program = find_module (process, notes->entry);
  if (program)
    {
      program->is_program = true;
      process->name = program->path;
    }
  /* The kernel and GDB save the start of every ELF file, or of none.  */
  char byte;
  report_modules (process,
                  lists_files && !core->truncated && program
                      && read_core (process, program->start, &byte, 1, false)
                      && byte);
}

bool
load_core (struct process *process, const char *path)
{
  struct stat status;
  int fd = open_core_file (process, path);
  if (fd < 0)
    return false;
  fstat (fd, &status);
  struct core *core = process->core = NEW (&process->arena, struct core);
  core->fd = fd;
  core->size = status.st_size;
  core->elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  if (!gelf_getehdr (core->elf, &header) || header.e_type != ET_CORE)
    return GIVE_UP (
        process,
        core->size < sizeof header
            ? "the core is truncated to nothing, or is not a core file"
            : "not a core file");
  identify_cpu (process, &header);

  uint64_t length = read_segments (process);
  core->truncated = length > core->size || !length;
  if (!process->threads.count)
    return GIVE_UP (process, "the core is %s, and has no list of threads",
                    core->truncated ? "truncated" : "damaged");
  if (core->truncated)
    WARN (process,
          "The core is truncated: it has %" PRIu64 " of %" PRIu64
          " bytes; see 'ulimit -c' and the space on the disk.",
          core->size, length);
  if (process->threads.count == MAX_THREADS && process->has_more_threads)
    WARN (process, "This is incomplete: the core has more than %zu threads.",
          process->threads.count);

  find_modules (process);
  start_unwinder (process, core->elf);
  open_target (process);
  capture (process);
  explain_lack_of_runtime (process);
  return true;
}

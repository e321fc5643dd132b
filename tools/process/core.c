/* Reading a core file, which may be truncated or hostile.  */

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/process.h"

struct core
{
  int fd;
  Elf *elf;
  uint64_t size;
  VECTOR (GElf_Phdr) segments; /* By address.  */
  uint64_t entry, vdso;        /* From the auxiliary vector.  */
  uint64_t notes_end;          /* Of those read so far, in the file.  */
  bool truncated, has_more_threads;

  struct list files; /* Of struct mapped_file.  */
};

struct mapped_file
{
  const char *path;
  uint64_t start, end, offset;
};

/* A note's contents.  */
struct note
{
  const struct process *process;
  const char *bytes;
  size_t size;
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

/* The integer of SIZE bytes at OFFSET in NOTE, or 0 beyond its end.  */
static uint64_t
field (const struct note *note, size_t offset, int size)
{
  return offset + size <= note->size ? decode_integer (
             note->bytes + offset, size, note->process->big_endian)
                                     : 0;
}

static uint64_t
word (const struct note *note, size_t index)
{
  int size = note->process->word_size;
  return field (note, index * size, size);
}

static bool
is_fault (int signal)
{
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE
         || signal == SIGILL || signal == SIGABRT || signal == SIGSYS;
}

/* struct elf_prstatus has three ints and a short, two signal masks, four pids,
   four timevals and then the registers.  The first is the signalled thread. */
static void
read_status (struct process *process, const struct note *note)
{
  size_t pids = 16 + 2 * process->word_size;
  size_t registers = pids + 16 + 8 * process->word_size;
  if (note->size <= registers)
    return;
  struct os_thread *thread = add_os_thread (process, field (note, pids, 4));
  size_t size = note->size - registers;
  thread->register_bytes
      = size < MAX_REGISTER_BYTES ? size : MAX_REGISTER_BYTES;
  memcpy (thread->registers, note->bytes + registers, thread->register_bytes);
  int signal = field (note, 12, 2);
  if (process->threads.count == 1 && is_fault (signal))
    thread->ids.signal = signal;
  /* A debugger outside the process's PID namespace records other LWPs than the
     runtime.  But here a pthread_t is the base of the FS segment.  */
  const int fs_base_slot = 21;
  if (process->machine == EM_X86_64)
    thread->ids.pthread = field (note, registers + fs_base_slot * 8, 8);
}

static void
read_signal_info (struct process *process, const struct note *note)
{
  struct os_thread *first = process->threads.items[0];
  int code = (int32_t)field (note, 8, 4);
  size_t details = process->word_size == 8 ? 16 : 12;
  if (code > 0)
    first->ids.fault_address = field (note, details, process->word_size);
  /* Someone else's signal is a request for a core, not a crash.  */
  else if (code == SI_USER && field (note, 0, 4)
           && field (note, details, 4) != process->pid)
    first->ids.signal = 0;
}

/* struct elf_prpsinfo ends with four pids, the name and the arguments.  */
static void
read_process_info (struct process *process, const struct note *note)
{
  const size_t pids = 16, name = 16, arguments = 80;
  if (note->size < pids + name + arguments)
    return;
  process->pid = field (note, note->size - arguments - name - pids, 4);
  process->name = FORMAT (process, "%.*s", (int)name,
                          note->bytes + note->size - arguments - name);
}

static void
add_file (struct process *process, const char *path, uint64_t start,
          uint64_t end, uint64_t offset)
{
  struct mapped_file *file = NEW (&process->arena, struct mapped_file);
  *file = (struct mapped_file){ path, start, end, offset };
  PUSH (&process->arena, process->core->files, file);
}

/* A count and the page size, then three words for each mapping, then paths. */
static void
read_files (struct process *process, const struct note *note)
{
  uint64_t count = word (note, 0);
  if (count > note->size)
    return;
  size_t path = (2 + 3 * count) * process->word_size;
  for (size_t i = 0; i < count && path < note->size
                     && memchr (note->bytes + path, '\0', note->size - path);
       i++, path += strlen (note->bytes + path) + 1)
    add_file (process, note->bytes + path, word (note, 2 + 3 * i),
              word (note, 3 + 3 * i), word (note, 4 + 3 * i));
}

static void
read_note (struct process *process, uint32_t type, const struct note *note)
{
  struct core *core = process->core;
  if (type == NT_PRSTATUS && process->threads.count == MAX_THREADS)
    core->has_more_threads = true;
  else if (type == NT_PRSTATUS)
    read_status (process, note);
  else if (type == NT_PRPSINFO)
    read_process_info (process, note);
  else if (type == NT_SIGINFO && process->threads.count == 1)
    read_signal_info (process, note);
  else if (type == NT_FILE)
    read_files (process, note);
  else if (type == NT_AUXV)
    for (size_t i = 0; word (note, i) != AT_NULL; i += 2)
      {
        if (word (note, i) == AT_ENTRY)
          core->entry = word (note, i + 1);
        if (word (note, i) == AT_SYSINFO_EHDR)
          core->vdso = word (note, i + 1);
      }
}

static void
read_notes (struct process *process, const GElf_Phdr *segment)
{
  struct core *core = process->core;
  /* Read no note twice, or a small core could take any amount of memory.  */
  if (segment->p_offset < core->notes_end || segment->p_offset >= core->size)
    return;
  uint64_t size = core->size - segment->p_offset;
  size = segment->p_filesz < size ? segment->p_filesz : size;
  core->notes_end = segment->p_offset + size;
  Elf_Data *data
      = elf_getdata_rawchunk (core->elf, segment->p_offset, size, ELF_T_NHDR);
  GElf_Nhdr header;
  for (size_t next = 0, name, contents;
       data && (next = gelf_getnote (data, next, &header, &name, &contents));)
    if (header.n_namesz >= 4
        && memcmp ((char *)data->d_buf + name, "CORE", 4) == 0)
      read_note (process, header.n_type,
                 &(struct note){ process, (char *)data->d_buf + contents,
                                 header.n_descsz });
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
        read_notes (process, &segment);
      else if (segment.p_type == PT_LOAD && segment.p_memsz)
        PUSH (&process->arena, core->segments, segment);
    }
  if (core->segments.count)
    qsort (core->segments.items, core->segments.count, sizeof segment,
           compare_segments);
  return length;
}

/* Add the segments of the file at PATH, which the process calls NAME, moved by
   BIAS.  For the program, work that out first.  Return the address of its
   dynamic section, or 0.  */
static uint64_t
add_elf_file (struct process *process, const char *path, const char *name,
              uint64_t bias, bool is_program)
{
  int fd = open_regular_file (path);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  GElf_Phdr segment;
  uint64_t dynamic = 0, start = UINT64_MAX, end = 0;
  if (is_program && gelf_getehdr (elf, &header))
    bias = process->core->entry - header.e_entry;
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
      add_file (process, name, start, start + 1, 0);
      add_file (process, name, start + 1, end, 1);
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
  char bytes[8];
  return read_core (process, address + index * process->word_size, bytes,
                    process->word_size, false)
             ? decode_integer (bytes, process->word_size, process->big_endian)
             : 0;
}

/* QEMU's cores do not list their files, so ask the dynamic loader.  */
static void
read_link_map (struct process *process)
{
  uint64_t dynamic
      = add_elf_file (process, process->program, process->program, 0, true);
  while (word_at (process, dynamic, 0) != DT_NULL
         && word_at (process, dynamic, 0) != DT_DEBUG)
    dynamic += 2 * process->word_size;
  /* r_debug's r_map; then link_map's l_addr, l_name and l_next.  */
  uint64_t link = word_at (process, word_at (process, dynamic, 1), 1);
  for (int i = 0; link && i < MAX_LIBRARIES;
       i++, link = word_at (process, link, 3))
    {
      char path[PATH_MAX] = "";
      uint64_t name = word_at (process, link, 1);
      for (size_t n = 0; n + 1 < sizeof path
                         && read_core (process, name + n, &path[n], 1, false)
                         && path[n];)
        n++;
      if (!strchr (path, '/'))
        continue;

      const char *rooted = FORMAT (process, "%s%s", process->sysroot, path);
      add_elf_file (process, access (rooted, F_OK) == 0 ? rooted : path,
                    FORMAT (process, "%s", path), word_at (process, link, 0),
                    false);
    }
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
  bool lists_files = core->files.count;
  if (!lists_files && process->program)
    read_link_map (process);
  else if (!lists_files && !process->unusable_modules++)
    WARN (process,
          "The core does not list its files; name the program after it.");
  const GElf_Phdr *vdso = core->vdso ? find_segment (core, core->vdso) : NULL;
  if (vdso)
    add_file (process, VDSO_NAME, core->vdso, vdso->p_vaddr + vdso->p_memsz,
              0);

  list_sort (&core->files, compare_files);
  FOR_EACH (struct mapped_file, file, core->files)
    add_mapping (process, file->path, file->start, file->end, file->offset);
  struct module *program = find_module (process, core->entry);
  if (program)
    {
      program->is_program = true;
      process->name = program->path;
    }
  /* The kernel and GDB save the start of every ELF file, or of none.  */
  report_modules (process, lists_files && !core->truncated && program
                               && word_at (process, program->start, 0));
}

bool
load_core (struct process *process, const char *path)
{
  struct stat status;
  int fd = open_regular_file (path);
  if (fd < 0 || fstat (fd, &status) != 0)
    return GIVE_UP (process, "%s",
                    errno ? strerror (errno) : "not a regular file");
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
            : "not a core file (if it is compressed, unpack it)");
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
  if (core->has_more_threads)
    WARN (process, "This is incomplete: the core has more than %zu threads.",
          process->threads.count);

  find_modules (process);
  start_unwinder (process, core->elf);
  open_target (process);
  capture (process);
  return true;
}

/* What live processes and cores have in common.  */

#include "process/process.h"

#include <sys/resource.h>
#include <unistd.h>

#include "process/core/core.h"
#include "process/files/debugfiles.h"

#define PAGE 4096
#define CACHED_PAGES 64

struct page
{
  uint64_t address;
  bool filled;
  char bytes[PAGE];
};

void
init_process (struct process *process, const char *sysroot,
              const char *program)
{
  *process = (struct process){ .name = "?",
                               .rank = -1,
                               .sysroot = sysroot,
                               .program = program,
                               .memory_fd = -1 };
  elf_version (EV_CURRENT);
}

void
allow_many_files (void)
{
  struct rlimit limit;
  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE,
               &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

void
close_process (struct process *process)
{
  if (process->target)
    inspect_close (process->target);
  FOR_EACH (struct module, module, process->modules)
    close_debug_files (module);
  dwfl_end (process->dwfl);
  if (process->core)
    close_core (process->core);
  if (process->memory_fd >= 0)
    close (process->memory_fd);
  arena_clear (&process->scratch);
  arena_clear (&process->arena);
  bool brief = process->brief;
  init_process (process, process->sysroot, process->program);
  process->brief = brief;
}

void
add_lasting_warning (struct process *process, char *text)
{
  PUSH (&process->arena, process->lasting_warnings, text);
  PUSH (&process->scratch, process->warnings, text);
}

void
identify_cpu (struct process *process, const GElf_Ehdr *header)
{
  process->machine = header->e_machine;
  process->word_size = header->e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
  process->big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
  process->cpu = find_cpu (process->machine, process->word_size);
}

void
begin_reading (struct process *process)
{
  arena_clear (&process->scratch);
  process->threads = process->warnings = (struct list){ 0 };
  process->children = (struct pids){ 0 };
  process->pages = NULL;
  process->error = NULL;
  FOR_EACH (char, warning, process->lasting_warnings)
    PUSH (&process->scratch, process->warnings, warning);
  if (process->target)
    inspect_forget_state (process->target);
}

struct os_thread *
add_os_thread (struct process *process, uint64_t lwp)
{
  struct os_thread *thread = NEW (&process->scratch, struct os_thread);
  thread->ids.lwp = lwp;
  PUSH (&process->scratch, process->threads, thread);
  return thread;
}

void
capture (struct process *process)
{
  inspect_capture (process->target, !process->brief);
  const char *caveat = inspect_caveat (process->target);
  if (caveat)
    WARN (process, "%s", caveat);
}

uint64_t
decode (const struct process *process, const void *bytes, int size)
{
  uint64_t value = 0;
  for (int i = 0; i < size; i++)
    value = value << 8
            | ((const uint8_t *)bytes)[process->big_endian ? i : size - 1 - i];
  return value;
}

void
decode_registers (const struct process *process, struct os_thread *thread,
                  const void *bytes, size_t size)
{
  size_t word = process->word_size;
  for (size_t slot = 0; slot < THREAD_POINTER_SLOT && slot < size / word;
       slot++)
    set_register (thread, &(struct cpu_register){ .slot = slot },
                  decode (process, (const char *)bytes + slot * word, word));
}

void
decode_thread_pointer (const struct process *process, struct os_thread *thread,
                       const char *bytes, size_t size)
{
  static const struct cpu_register pointer = { .slot = THREAD_POINTER_SLOT };
  if (process->machine != EM_386)
    {
      if (size >= (size_t)process->word_size)
        set_register (thread, &pointer,
                      decode (process, bytes, process->word_size));
      return;
    }
  /* The set has a few of struct user_desc, each of which starts with its
     number and its base.  GS has the number above three bits of flags.  */
  const size_t descriptor = 16;
  uint64_t gs = 0;
  get_register (thread, find_register (process->cpu, "gs"), &gs);
  for (size_t at = 0; at + descriptor <= size; at += descriptor)
    if (decode (process, bytes + at, 4) == (gs & 0xffff) >> 3)
      set_register (thread, &pointer, decode (process, bytes + at + 4, 4));
}

void
set_register (struct os_thread *thread, const struct cpu_register *which,
              uint64_t value)
{
  thread->known |= (uint64_t)1 << which->slot;
  thread->registers[which->slot] = value;
}

bool
get_register (const struct os_thread *thread, const struct cpu_register *which,
              uint64_t *value)
{
  if (!which || !(thread->known >> which->slot & 1))
    return false;
  *value = thread->registers[which->slot];
  return true;
}

bool
read_process (struct process *process, uint64_t address, void *buffer,
              size_t size)
{
  return process->core ? read_core (process, address, buffer, size, true)
                       : pread (process->memory_fd, buffer, size, address)
                             == (ssize_t)size;
}

bool
read_cached (struct process *process, uint64_t address, void *buffer,
             size_t size)
{
  if (!process->pages)
    process->pages
        = NEW_ARRAY (&process->scratch, struct page *, CACHED_PAGES);
  struct page **slot = &process->pages[address / PAGE % CACHED_PAGES];
  if (!*slot)
    *slot = NEW (&process->scratch, struct page);
  struct page *page = *slot;
  size_t offset = address % PAGE;
  if (!page->filled || page->address != address - offset)
    {
      page->address = address - offset;
      page->filled = read_process (process, page->address, page->bytes, PAGE);
    }
  /* A core may have only part of a page.  */
  if (!page->filled || offset + size > PAGE)
    return read_process (process, address, buffer, size);
  memcpy (buffer, page->bytes + offset, size);
  return true;
}

bool
read_word (struct process *process, uint64_t address, uint64_t *value)
{
  char bytes[sizeof *value] = { 0 };
  if (!read_cached (process, address, bytes, process->word_size))
    return false;
  *value = decode (process, bytes, process->word_size);
  return true;
}

void
read_string (struct process *process, uint64_t address, char *buffer,
             size_t size)
{
  size_t length = 0;
  while (length + 1 < size
         && read_cached (process, address + length, &buffer[length], 1)
         && buffer[length])
    length++;
  buffer[length] = '\0';
}

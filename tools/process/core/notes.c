/* The notes of a core, which describe its threads and files.

   libelf finds the notes, but their contents are decoded here, because
   elfutils has no public routine that would serve.  dwfl_core_file_attach
   keeps only the registers that unwinding needs, and so loses the system call
   in progress, the thread pointer and the signal.  dwfl_core_file_report opens
   the files by itself: before elfutils 0.192 it cannot look under a sysroot,
   and it never says that a file is the wrong build.  And the structures of
   <sys/procfs.h> are those of our own CPU, which need not be the core's.  */

#include "process/core/notes.h"

#include <signal.h>

/* A note's contents.  */
struct note
{
  const struct process *process;
  const char *bytes;
  size_t size;
};

/* The integer of SIZE bytes at OFFSET in NOTE, or 0 beyond its end.  */
static uint64_t
field (const struct note *note, size_t offset, int size)
{
  return offset + size <= note->size
             ? decode (note->process, note->bytes + offset, size)
             : 0;
}

static uint64_t
word (const struct note *note, size_t index)
{
  int size = note->process->word_size;
  return field (note, index * size, size);
}

/* The first thread is the one that got the signal, though all name it.  */
static void
read_status (struct process *process, const struct note *note)
{
  /* The offsets of struct elf_prstatus.  It has three ints and a short, two
     signal masks, four pids and four timevals before the registers.  */
  const size_t word_size = process->word_size, pr_cursig = 12;
  const size_t pr_pid = 16 + 2 * word_size;
  const size_t pr_reg = pr_pid + 16 + 8 * word_size;
  if (note->size <= pr_reg)
    return;
  struct os_thread *thread = add_os_thread (process, field (note, pr_pid, 4));
  decode_registers (process, thread, note->bytes + pr_reg,
                    note->size - pr_reg);
  if (process->threads.count == 1)
    {
      /* QEMU writes no NT_SIGINFO, which would tell more.  */
      struct signal *signal = &thread->signal;
      *signal
          = (struct signal){ field (note, pr_cursig, 2), .code = SI_KERNEL };
      if (signal->number == SIGTRAP && process->cpu)
        get_register (thread, PC_REGISTER (process->cpu), &signal->address);
    }
  /* A debugger outside the process's PID namespace records other LWPs than the
     runtime.  But here a pthread_t is the base of the FS segment.  */
  if (process->machine == EM_X86_64 && process->cpu)
    get_register (thread, find_register (process->cpu, "fs_base"),
                  &thread->ids.pthread);
}

static void
read_signal_info (struct process *process, const struct note *note)
{
  /* The offsets of siginfo_t.  si_pid and si_addr share a union.  */
  const size_t si_signo_at = 0, si_code_at = 8;
  const size_t union_at = process->word_size == 8 ? 16 : 12;
  struct signal *signal
      = &((struct os_thread *)process->threads.items[0])->signal;
  if (!field (note, si_signo_at, 4))
    return;
  signal->code = (int32_t)field (note, si_code_at, 4);
  if (signal->code > 0)
    signal->address = field (note, union_at, process->word_size);
  else
    signal->sender = field (note, union_at, 4);
}

static void
read_process_info (struct process *process, const struct note *note)
{
  /* The start of struct elf_prpsinfo depends on the CPU.  It ends with four
     pids, the name and the arguments.  */
  const size_t pids = 16, name = 16, arguments = 80;
  if (note->size < pids + name + arguments)
    return;
  const size_t pr_fname = note->size - arguments - name;
  process->pid = field (note, pr_fname - pids, 4);
  process->parent = field (note, pr_fname - pids + 4, 4);
  process->name = arena_format (&process->arena, "%.*s", (int)name,
                                note->bytes + pr_fname);
}

void
add_mapped_file (struct process *process, struct notes *notes,
                 struct mapped_file file)
{
  struct mapped_file *copy = NEW (&process->arena, struct mapped_file);
  *copy = file;
  PUSH (&process->arena, notes->files, copy);
}

/* A count and the page size, then three words for each mapping, then paths. */
static void
read_files (struct process *process, struct notes *notes,
            const struct note *note)
{
  uint64_t count = word (note, 0);
  if (count > note->size)
    return;
  size_t path = (2 + 3 * count) * process->word_size;
  for (size_t i = 0; i < count && path < note->size
                     && memchr (note->bytes + path, '\0', note->size - path);
       i++, path += strlen (note->bytes + path) + 1)
    add_mapped_file (process, notes,
                     (struct mapped_file){
                         note->bytes + path, word (note, 2 + 3 * i),
                         word (note, 3 + 3 * i), word (note, 4 + 3 * i) });
}

static void
read_auxiliary_vector (struct notes *notes, const struct note *note)
{
  for (size_t i = 0; word (note, i) != AT_NULL; i += 2)
    if (word (note, i) == AT_ENTRY)
      notes->entry = word (note, i + 1);
    else if (word (note, i) == AT_SYSINFO_EHDR)
      notes->vdso = word (note, i + 1);
}

static void
read_note (struct process *process, struct notes *notes, uint32_t type,
           const struct note *note)
{
  if (type == NT_PRSTATUS && process->threads.count == MAX_THREADS)
    process->has_more_threads = true;
  else if (type == NT_PRSTATUS)
    read_status (process, note);
  else if (type == NT_PRPSINFO)
    read_process_info (process, note);
  else if (type == NT_SIGINFO && process->threads.count == 1)
    read_signal_info (process, note);
  else if (type == NT_FILE)
    read_files (process, notes, note);
  else if (type == NT_AUXV)
    read_auxiliary_vector (notes, note);
  else if (type && process->cpu && type == process->cpu->thread_pointer_set
           && process->threads.count && process->threads.count < MAX_THREADS)
    decode_thread_pointer (process,
                           process->threads.items[process->threads.count - 1],
                           note->bytes, note->size);
}

void
read_notes (struct process *process, struct notes *notes, Elf_Data *data)
{
  GElf_Nhdr header;
  for (size_t next = 0, name, contents;
       data && (next = gelf_getnote (data, next, &header, &name, &contents));)
    if (header.n_namesz >= 4
        && (memcmp ((char *)data->d_buf + name, "CORE", 4) == 0
            || memcmp ((char *)data->d_buf + name, "LINUX", 4) == 0))
      read_note (process, notes, header.n_type,
                 &(struct note){ process, (char *)data->d_buf + contents,
                                 header.n_descsz });
}

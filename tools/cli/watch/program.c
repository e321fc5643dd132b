/* Programs that would behave differently under a tracer.

   A thread can have only one tracer.  Debuggers need that place for their
   children, and LeakSanitizer needs it for the program's own threads.  */

#include "cli/watch/program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/watch/environment.h"
#include "inspect/text.h"

/* A build or a test suite runs the same few programs again and again.  */
#define CACHE_SIZE 256

struct judged_file
{
  dev_t device;
  ino_t inode;
  struct timespec changed;
  enum program_kind kind;
};

static bool
contains (const void *bytes, size_t size, const char *text, size_t length)
{
  return bytes && memmem (bytes, size, text, length);
}

/* Whether the string table of the dynamic symbols names ptrace, or a sanitizer
   that looks for leaks.  */
static bool
has_tracing_names (const Elf_Data *strings)
{
  static const char *const names[]
      = { "__asan_init", "__hwasan_init", "__lsan_init" };
  bool found = contains (strings->d_buf, strings->d_size, "\0ptrace",
                         sizeof "\0ptrace");
  for (size_t i = 0; i < LENGTH (names); i++)
    found |= contains (strings->d_buf, strings->d_size, names[i],
                       strlen (names[i]));
  return found;
}

static bool
file_uses_ptrace (const char *path)
{
  static const char leak_options[] = "LSAN_OPTIONS";
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  elf_version (EV_CURRENT);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  bool found = false;
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; !found
                                && (section = elf_nextscn (elf, section))
                                && gelf_getshdr (section, &header);)
    if (header.sh_type == SHT_DYNSYM)
      {
        Elf_Data *strings
            = elf_getdata (elf_getscn (elf, header.sh_link), NULL);
        found = strings && has_tracing_names (strings);
      }
    else if (header.sh_type == SHT_PREINIT_ARRAY)
      {
        /* Few programs have this section, but all with a sanitizer built in
           do, and those have no symbol to go by.  */
        size_t size;
        const char *bytes = elf_rawfile (elf, &size);
        found = contains (bytes, size, leak_options, sizeof leak_options);
      }
  elf_end (elf);
  close (fd);
  return found;
}

static bool
gains_privileges (const char *path, const struct stat *file)
{
  /* Root may trace anything, so the kernel holds nothing back.  */
  return geteuid () != 0
         && ((file->st_mode & S_ISUID && file->st_uid != geteuid ())
             || (file->st_mode & S_ISGID && file->st_gid != getegid ())
             || getxattr (path, "security.capability", NULL, 0) > 0);
}

/* Whether process PID is another "gompd watch".  */
static bool
is_watcher (pid_t pid)
{
  static const char words[] = "gompd\0watch";
  char path[32], line[512];
  snprintf (path, sizeof path, "/proc/%d/cmdline", pid);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  ssize_t size = read (fd, line, sizeof line);
  close (fd);
  const char *found
      = size > 0 ? memmem (line, size, words, sizeof words) : NULL;
  return found && !memchr (line, '\0', found - line);
}

enum program_kind
classify_program (pid_t pid)
{
  static const char *const preloaded_sanitizers[]
      = { "LD_PRELOAD=*[al]san[-.]*", NULL };
  static struct judged_file cache[CACHE_SIZE];
  char path[32];
  struct stat file;
  snprintf (path, sizeof path, "/proc/%d/exe", pid);
  /* The link is also gone if the first thread has ended before the others.  */
  if (stat (path, &file) != 0)
    return errno == EACCES ? PROGRAM_UNREADABLE : PROGRAM_ORDINARY;

  struct judged_file *judged = &cache[file.st_ino % CACHE_SIZE];
  if (judged->device != file.st_dev || judged->inode != file.st_ino
      || memcmp (&judged->changed, &file.st_ctim, sizeof file.st_ctim) != 0)
    *judged
        = (struct judged_file){ file.st_dev, file.st_ino, file.st_ctim,
                                gains_privileges (path, &file)
                                    ? PROGRAM_PRIVILEGED
                                : file_uses_ptrace (path) ? PROGRAM_TRACER
                                                          : PROGRAM_ORDINARY };
  if (judged->kind == PROGRAM_ORDINARY
      && (has_variable (pid, preloaded_sanitizers) || is_watcher (pid)))
    return PROGRAM_TRACER;
  return judged->kind;
}

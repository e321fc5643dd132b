/* Getting at a core that may be compressed or on a pipe.  A core is read in no
   particular order, so such a one is copied into a file without a name.  */

#include "process/core/corefile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/input.h"

#define BLOCK_SIZE (1 << 16)

static bool
is_plain_elf_file (FILE *file)
{
  char magic[SELFMAG];
  struct stat status;
  return fstat (fileno (file), &status) == 0 && S_ISREG (status.st_mode)
         && pread (fileno (file), magic, SELFMAG, 0) == SELFMAG
         && memcmp (magic, ELFMAG, SELFMAG) == 0;
}

static int
open_nameless_file (struct process *process, const char *directory)
{
  char *path = FORMAT (process, "%s/gompd-core-XXXXXX", directory);
  int fd = mkostemp (path, O_CLOEXEC);
  if (fd >= 0)
    unlink (path);
  return fd;
}

/* Most of a core is often zeros, which become holes.  */
static bool
write_block (int fd, const char *block, size_t size, off_t offset)
{
  if (!block[0] && memcmp (block, block + 1, size - 1) == 0)
    return true;
  for (ssize_t part; size; block += part, size -= part, offset += part)
    if ((part = pwrite (fd, block, size, offset)) < 0)
      return false;
  return true;
}

/* Stop after the first block if that is not ELF, which the caller will say. */
static bool
copy_input (struct process *process, struct input *input, int fd)
{
  char *block = arena_alloc (&process->scratch, BLOCK_SIZE);
  off_t length = 0;
  bool is_elf = true;
  for (size_t size; is_elf && (size = read_input (input, block, BLOCK_SIZE));
       length += size)
    {
      is_elf = length || memcmp (block, ELFMAG, SELFMAG) == 0;
      if (!write_block (fd, block, size, length))
        return false;
    }
  return ftruncate (fd, length) == 0;
}

static int
unpack (struct process *process, FILE *file)
{
  /* /tmp is often in memory, and a core may be as large as that.  */
  const char *directory = getenv ("TMPDIR");
  if (!directory || !*directory)
    directory = "/var/tmp";
  struct input input;
  open_input (&input, file);
  int fd = open_nameless_file (process, directory);
  if (fd < 0 || !copy_input (process, &input, fd))
    process->error
        = FORMAT (process, "cannot unpack it in %s: %s; set TMPDIR",
                  escape (&process->scratch, directory), strerror (errno));
  else if (input.error && lseek (fd, 0, SEEK_END) == 0)
    process->error = FORMAT (process, "%s", input.error);
  else if (input.error)
    WARN (process, "Only part of the core could be read: %s.", input.error);
  close_input (&input);
  if (process->error && fd >= 0)
    close (fd);
  return process->error ? -1 : fd;
}

int
open_core_file (struct process *process, const char *path)
{
  struct stat status;
  FILE *file = strcmp (path, "-") == 0 ? stdin : fopen (path, "re");
  if (!file || fstat (fileno (file), &status) != 0)
    {
      process->error = strerror (errno);
      return -1;
    }
  int fd = -1;
  if (S_ISDIR (status.st_mode) || isatty (fileno (file)))
    process->error = "not a regular file or a pipe";
  else if (!is_plain_elf_file (file))
    fd = unpack (process, file);
  else if ((fd = fcntl (fileno (file), F_DUPFD_CLOEXEC, 0)) < 0)
    process->error = strerror (errno);
  if (file != stdin)
    fclose (file);
  return fd;
}

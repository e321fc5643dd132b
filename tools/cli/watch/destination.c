/* Where reports go.  A file is replaced as a whole, by renaming another, and
   does not appear unless there is a report.  */

#include "cli/watch/destination.h"

#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "inspect/text.h"

/* Return PATTERN with its %h, %p and %% replaced, or null if it has another.
 */
static char *
expand (const char *pattern, pid_t pid)
{
  char host[HOST_NAME_MAX + 1] = "", *path;
  size_t size;
  bool good = true;
  gethostname (host, sizeof host - 1);
  FILE *text = must (open_memstream (&path, &size));
  for (; good && *pattern; pattern++)
    if (*pattern != '%' || *++pattern == '%')
      putc (*pattern, text);
    else if (*pattern == 'h')
      fputs (host, text);
    else if (*pattern == 'p')
      fprintf (text, "%d", pid);
    else
      good = false;
  fclose (text);
  if (!good)
    free (path);
  return good ? path : NULL;
}

static bool
write_all (int fd, const char *bytes, size_t size)
{
  while (size)
    {
      /* The program may have made a stream that we share non-blocking.  */
      ssize_t count = write (fd, bytes, size);
      if (count < 0 && errno == EAGAIN)
        poll (&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
      else if (count < 0)
        return false;
      else
        bytes += count, size -= count;
    }
  return true;
}

/* Write SIZE BYTES to a new file beside PATH.  If INSTALL, rename that to
   PATH.  Return false with errno set on failure.  */
static bool
write_beside (const char *path, const char *bytes, size_t size, bool install)
{
  /* The name must not match a pattern that collects reports.  */
  struct arena arena = { 0 };
  char *name = arena_format (&arena, "%.*s.gompd-XXXXXX",
                             (int)(file_name (path) - path), path);
  mode_t mask = umask (0);
  umask (mask);
  int fd = mkostemp (name, O_CLOEXEC);
  bool good = fd >= 0 && write_all (fd, bytes, size);
  if (fd >= 0)
    {
      fchmod (fd, DEFFILEMODE & ~mask);
      good = close (fd) == 0 && good && (!install || rename (name, path) == 0);
      int cause = errno;
      if (!good || !install)
        unlink (name);
      errno = cause;
    }
  arena_clear (&arena);
  return good;
}

/* Whether FILE is a device or pipe, or has our own output.  Replacing it
   would then lose what the program has printed.  */
static bool
is_stream (const struct stat *file)
{
  struct stat stream;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    if (fstat (fd, &stream) == 0 && stream.st_dev == file->st_dev
        && stream.st_ino == file->st_ino)
      return true;
  return !S_ISREG (file->st_mode);
}

static bool
open_path (struct destination *destination, const char *path)
{
  struct stat file;
  bool exists = stat (path, &file) == 0;
  if (!exists && (errno != ENOENT || !*file_name (path)))
    return false;
  if (exists && is_stream (&file))
    {
      destination->fd
          = open (path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
      return destination->fd >= 0;
    }
  destination->path = exists ? realpath (path, NULL) : strdup (path);
  return destination->path && (!exists || access (path, W_OK) == 0)
         && write_beside (destination->path, "\n", 1, false);
}

bool
open_destination (struct destination *destination, const char *pattern,
                  pid_t pid)
{
  *destination = (struct destination){ .fd = pattern ? -1 : STDERR_FILENO };
  destination->text
      = must (open_memstream (&destination->bytes, &destination->size));
  if (!pattern)
    return true;
  char *path = expand (pattern, pid);
  bool good = path && open_path (destination, path);
  if (!path)
    error (0, 0, "'%s' has a %% that is not %%h, %%p or %%%%", pattern);
  else if (!good)
    error (0, errno, "cannot write a report to '%s'", path);
  free (path);
  return good;
}

void
deliver (struct destination *destination)
{
  fflush (destination->text);
  const char *path = destination->path;
  const char *news = destination->bytes + destination->delivered;
  size_t size = destination->size - destination->delivered;
  if (!size)
    return;
  bool good
      = path ? write_beside (path, destination->bytes, destination->size, true)
             : write_all (destination->fd, news, size);
  if (good && path && !destination->delivered)
    error (0, 0, "the report is in %s", path);
  if (!good && destination->fd != STDERR_FILENO)
    {
      error (0, errno, "cannot write the report, so here it is");
      write_all (STDERR_FILENO, news, size);
    }
  destination->delivered = destination->size;
}

/* Reading a file or a pipe that may be compressed, with libarchive.

   That library brings a dozen others, which would add half to the time of a
   small report.  So it is loaded only for input that may need it.  */

#include "process/input.h"

#include <archive.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/containers.h"

/* The name of every release 3.  */
#define LIBARCHIVE "libarchive.so.13"
#define BLOCK_SIZE (1 << 16)

/* How files of gzip, bzip2, xz, lz4, legacy lz4, zstd and pzstd start.  */
#define FIRST_BYTES                                                           \
  "\x1f"                                                                      \
  "B"                                                                         \
  "\xfd"                                                                      \
  "\x04"                                                                      \
  "\x02"                                                                      \
  "\x28"                                                                      \
  "P"

static void *library;

/* The routine NAME of libarchive, with its declared type.  */
#define LOADED(name) ((__typeof__ (&(name)))dlsym (library, #name))

static la_ssize_t
read_block (struct archive *archive, void *data, const void **block)
{
  (void)archive;
  struct input *input = data;
  *block = input->block;
  size_t size = fread (input->block, 1, BLOCK_SIZE, input->file);
  if (ferror (input->file))
    input->error = strerror (errno);
  return input->error ? -1 : (la_ssize_t)size;
}

static void
note_failure (struct input *input)
{
  if (!input->error)
    input->error = LOADED (archive_error_string) (input->archive);
  if (!input->error)
    input->error = "the compressed data is damaged or cut short";
}

void
open_input (struct input *input, FILE *file)
{
  *input = (struct input){ .file = file };
  int first = ungetc (getc (file), file);
  if (ferror (file))
    input->error = strerror (errno);
  if (first <= 0 || !strchr (FIRST_BYTES, first))
    return;
  if (!library && !(library = dlopen (LIBARCHIVE, RTLD_LAZY)))
    {
      input->error = dlerror ();
      return;
    }

  struct archive *archive = input->archive
      = must (LOADED (archive_read_new) ());
  input->block = must (malloc (BLOCK_SIZE));
  LOADED (archive_read_support_filter_gzip) (archive);
  LOADED (archive_read_support_filter_bzip2) (archive);
  LOADED (archive_read_support_filter_xz) (archive);
  LOADED (archive_read_support_filter_lz4) (archive);
  LOADED (archive_read_support_filter_zstd) (archive);
  /* This passes on what no filter knows.  */
  LOADED (archive_read_support_format_raw) (archive);
  struct archive_entry *entry;
  if (LOADED (archive_read_open) (archive, input, NULL, read_block, NULL)
          != ARCHIVE_OK
      || LOADED (archive_read_next_header) (archive, &entry) != ARCHIVE_OK)
    note_failure (input);
}

size_t
read_input (struct input *input, void *buffer, size_t size)
{
  size_t done = 0;
  if (!input->archive && !input->error)
    {
      done = fread (buffer, 1, size, input->file);
      if (ferror (input->file))
        input->error = strerror (errno);
    }
  while (input->archive && !input->error && done < size)
    {
      la_ssize_t part = LOADED (archive_read_data) (
          input->archive, (char *)buffer + done, size - done);
      if (part < 0)
        note_failure (input);
      if (part <= 0)
        break;
      done += part;
    }
  return done;
}

void
close_input (struct input *input)
{
  if (input->archive)
    LOADED (archive_read_free) (input->archive);
  free (input->block);
}

/* Reading a file or a pipe that may be compressed.  */

#ifndef INPUT_H
#define INPUT_H

#include <stdio.h>

struct input
{
  FILE *file;
  const char *error; /* Why reading ended early, or null.  */
  struct archive *archive;
  char *block;
};

/* FILE may be plain, or compressed with gzip, bzip2, xz, lz4 or zstd.  */
void open_input (struct input *, FILE *file);
/* Fill BUFFER, unless the input ends or fails.  Return the number of bytes. */
size_t read_input (struct input *, void *buffer, size_t size);
/* This leaves the file open.  The error lasts until then.  */
void close_input (struct input *);

#endif

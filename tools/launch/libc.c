/* The few routines of <string.h> that the audit module uses, or that the
   compiler may call for it.  kernel.c says why it has no C library.  */

#include <string.h>

void *
memcpy (void *restrict to, const void *restrict from, size_t size)
{
  /* Tables of relocations can be large, so go by words where possible.  */
  typedef size_t __attribute__ ((may_alias, aligned (1))) word;
  size_t i = 0;
  for (; size - i >= sizeof (word); i += sizeof (word))
    *(word *)((char *)to + i) = *(const word *)((const char *)from + i);
  for (; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *
memset (void *to, int byte, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = byte;
  return to;
}

int
memcmp (const void *a, const void *b, size_t size)
{
  const unsigned char *left = a, *right = b;
  for (size_t i = 0; i < size; i++)
    if (left[i] != right[i])
      return left[i] - right[i];
  return 0;
}

void *
memmem (const void *bytes, size_t size, const void *part, size_t part_size)
{
  for (size_t i = 0; i + part_size <= size; i++)
    if (memcmp ((const char *)bytes + i, part, part_size) == 0)
      return (char *)bytes + i;
  return NULL;
}

size_t
strlen (const char *text)
{
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

char *
stpcpy (char *restrict to, const char *restrict from)
{
  size_t length = strlen (from);
  return (char *)memcpy (to, from, length + 1) + length;
}

char *
strchrnul (const char *text, int byte)
{
  while (*text && *text != byte)
    text++;
  return (char *)text;
}

int
strcmp (const char *a, const char *b)
{
  while (*a && *a == *b)
    a++, b++;
  return (unsigned char)*a - (unsigned char)*b;
}

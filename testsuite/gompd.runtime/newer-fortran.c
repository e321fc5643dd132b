/* What only gfortran 13 and later call, written as they call it.  */

#include "support.h"

void omp_get_uid_from_device_ (const char **, size_t *, int32_t);
void omp_get_uid_from_device_8_ (const char **, size_t *, int64_t);
int32_t omp_get_device_from_uid_ (const char *, size_t);
void omp_get_interop_name_ (const char **, size_t *, uintptr_t, int);
void omp_get_interop_rc_desc_ (const char **, size_t *, uintptr_t, int);
void omp_get_interop_type_desc_ (const char **, size_t *, uintptr_t, int);
void omp_get_interop_str_ (const char **, size_t *, uintptr_t, int, int *);
int32_t omp_in_explicit_task_ (void);
void GOMP_target_ext (int, void (*) (void *), size_t, void **, size_t *,
                      unsigned short *, unsigned, void **, void **);

struct descriptor
{
  long length;
  int *items;
};

static void
change_copy (void *addresses)
{
  struct descriptor *array = *(struct descriptor **)addresses;
  CHECK (array->length == 2 && array->items[1]++ == 6);
}

static void
test_firstprivate_array (unsigned flags)
{
  int items[] = { 5, 6 };
  struct descriptor array = { 2, items };
  void *addresses[] = { &array, items, addresses };
  size_t sizes[] = { sizeof array, sizeof items, sizeof array.length };
  unsigned short kinds[] = { 0x30c, 0x20c, 0x50 };
  GOMP_target_ext (-1, change_copy, 3, addresses, sizes, kinds, flags, NULL,
                   NULL);
#pragma omp taskwait
  CHECK (items[1] == 6 && array.items == items);
}

int
main (void)
{
  const char *text;
  size_t length;
  int code;
  omp_get_uid_from_device_ (&text, &length, 0);
  CHECK (omp_get_device_from_uid_ (text, length) == -1);
  CHECK (omp_get_device_from_uid_ (text, length - 1) == -4);
  omp_get_uid_from_device_8_ (&text, &length, 1LL << 32);
  CHECK (!text && length == 0);
  omp_get_interop_name_ (&text, &length, 0, -3);
  CHECK (length == 6 && memcmp (text, "vendor", 6) == 0);
  omp_get_interop_type_desc_ (&text, &length, 0, -3);
  CHECK (!text);
  omp_get_interop_rc_desc_ (&text, &length, 0, 0);
  CHECK (length == strlen ("successful"));
  omp_get_interop_str_ (&text, &length, 0, -2, &code);
  CHECK (!text && code == -1);
  CHECK (!omp_in_explicit_task_ ());
  test_firstprivate_array (0);
  test_firstprivate_array (1); /* nowait */
  return 0;
}

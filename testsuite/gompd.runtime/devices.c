/* The device and interoperability routines.  */

#include <errno.h>
#include <limits.h>

#include "support.h"

/* What GCC 12's omp.h lacks.  */
#if __GNUC__ < 13
int omp_target_is_accessible (const void *, size_t, int);
void *omp_get_mapped_ptr (const void *, int);
int omp_target_memcpy_async (void *, const void *, size_t, size_t, size_t, int,
                             int, int, omp_depend_t *);
int omp_target_memcpy_rect_async (void *, const void *, size_t, int,
                                  const size_t *, const size_t *,
                                  const size_t *, const size_t *,
                                  const size_t *, int, int, int,
                                  omp_depend_t *);
#endif
#if __GNUC__ < 15
typedef int omp_interop_rc_t;
const char *omp_get_uid_from_device (int);
int omp_get_device_from_uid (const char *);
int omp_get_num_interop_properties (uintptr_t);
intptr_t omp_get_interop_int (uintptr_t, int, int *);
void *omp_get_interop_ptr (uintptr_t, int, int *);
const char *omp_get_interop_str (uintptr_t, int, int *);
const char *omp_get_interop_name (uintptr_t, int);
const char *omp_get_interop_type_desc (uintptr_t, int);
const char *omp_get_interop_rc_desc (uintptr_t, int);
#endif
#if __GNUC__ < 16
void *omp_target_memset (void *, int, size_t, int);
void *omp_target_memset_async (void *, int, size_t, int, int, omp_depend_t *);
#endif
void GOMP_interop (int, int, uintptr_t **, const int *, const char **, int,
                   uintptr_t *, int, uintptr_t **, unsigned, void **);
void *GOMP_target_map_indirect_ptr (void *);

enum
{
  ABSENT = 3
};

static void
test_memory (int host)
{
  char text[] = "abcdef";
  char *memory = omp_target_alloc (4, host);
  CHECK (omp_target_memset (memory, 'x', 4, host) == memory);
  CHECK (omp_target_memcpy (memory, text, 2, 1, 4, host, 0) == 0);
  CHECK (omp_target_memcpy (memory, text, 4, 0, 0, host, ABSENT) == EINVAL);
  CHECK (memcmp (memory, "xefx", 4) == 0);
  CHECK (omp_target_associate_ptr (text, memory, 4, 0, host) == EINVAL);
  CHECK (omp_target_disassociate_ptr (text, host) == EINVAL);
  omp_target_free (memory, host);

  CHECK (omp_target_is_present (text, host));
  CHECK (omp_target_is_accessible (text, 1, host));
  CHECK (omp_get_mapped_ptr (text, host) == text);
  CHECK (!omp_target_alloc (4, ABSENT) && !omp_get_mapped_ptr (text, ABSENT));
  CHECK (!omp_target_is_present (text, ABSENT));
  CHECK (!omp_target_is_accessible (text, 1, ABSENT));
  CHECK (omp_get_device_from_uid (omp_get_uid_from_device (host)) == -1);
}

static short source[3][4][5], copy[4][3][6];

/* VOLUME goes from source[1][0][2] to copy[2][1][3].  */
#define BLOCK(to, from, volume)                                               \
  to, from, sizeof (short), 3, volume, (size_t[]){ 2, 1, 3 },                 \
      (size_t[]){ 1, 0, 2 }, (size_t[]){ 4, 3, 6 }, (size_t[]){ 3, 4, 5 }, 0, \
      0

static void
check_block (void)
{
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 6; k++)
        CHECK (copy[i][j][k]
               == (i < 2 || j < 1 || k < 3 ? 0 : source[i - 1][j - 1][k - 1]));
}

static void
test_blocks (void)
{
  size_t volume[] = { 2, 2, 3 };
  for (size_t i = 0; i < sizeof source; i++)
    ((char *)source)[i] = i + 1;
  CHECK (omp_target_memcpy_rect (BLOCK (NULL, NULL, volume)) >= 3);
  CHECK (omp_target_memcpy_rect (BLOCK (copy, NULL, volume)) == EINVAL);
  CHECK (omp_target_memcpy_rect (BLOCK (copy, source, volume)) == 0);
  check_block ();

  /* Nothing moves until the event, and by then the arguments are gone.  */
  omp_event_handle_t event;
  omp_depend_t order;
  short corner = 0;
#pragma omp depobj(order) depend(inout : copy)
#pragma omp task detach(event) depend(out : copy)
  sched_yield ();
  omp_target_memset_async (copy, 0, sizeof copy, 0, 1, &order);
  CHECK (
      !omp_target_memcpy_rect_async (BLOCK (copy, source, volume), 1, &order));
  CHECK (!omp_target_memcpy_async (&corner, copy, 2, 0, sizeof copy - 2, 0, 0,
                                   1, &order));
  memset (volume, 0, sizeof volume);
  memset (copy, 9, sizeof copy);
  omp_fulfill_event (event);
#pragma omp taskwait
  check_block ();
  CHECK (corner == source[2][1][4]);
}

static void
test_interop (void)
{
  uintptr_t object = 7;
  omp_interop_rc_t code;
  GOMP_interop (-5, 1, (uintptr_t *[]){ &object }, (int[]){ 1 }, NULL, 0, NULL,
                0, NULL, 0, NULL);
  CHECK (object == 0 && omp_get_num_interop_properties (object) == 0);
  CHECK (!omp_get_interop_int (object, -1, &code) && code == -1);
  CHECK (!omp_get_interop_ptr (object, -10, &code) && code == -2);
  CHECK (!omp_get_interop_str (object, -2, NULL));
  CHECK (strcmp (omp_get_interop_name (object, -9), "targetsync") == 0);
  CHECK (!omp_get_interop_name (object, 0));
  CHECK (!omp_get_interop_type_desc (object, -1));
  CHECK (strcmp (omp_get_interop_rc_desc (object, 0), "successful") == 0);
  CHECK (!omp_get_interop_rc_desc (object, 2));
}

int
main (void)
{
  CHECK (omp_get_num_devices () == 0 && omp_get_initial_device () == 0);
  CHECK (!omp_get_uid_from_device (ABSENT));
  CHECK (omp_get_device_from_uid ("GPU-1") == -4);
  CHECK (GOMP_target_map_indirect_ptr (main) == main);
  test_memory (0);
  test_memory (-1); /* omp_initial_device */
  test_memory (-5); /* omp_default_device */
#pragma omp parallel num_threads(2)
#pragma omp single
  test_blocks ();
  test_interop ();
  return 0;
}

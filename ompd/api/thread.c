/* Thread handles and native thread ids.  */

#include <string.h>

#include "handle.h"

static ompd_rc_t
check_id (const space_t *space, ompd_thread_id_t kind, ompd_size_t size)
{
  REQUIRE (kind == OMPD_THREAD_ID_PTHREAD || kind == OMPD_THREAD_ID_LWP,
           ompd_rc_unsupported);
  ompd_size_t native
      = kind == OMPD_THREAD_ID_LWP ? 4 : space->target.pointer_size;
  REQUIRE (size == native || size == 8, ompd_rc_bad_input);
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_device_thread_id_kinds (ompd_address_space_handle_t *handle,
                                 ompd_thread_id_t **kinds, ompd_size_t **sizes,
                                 int *count)
{
  CHECK_CALL (handle, kinds && sizes && count);
  ompd_thread_id_t our_kinds[]
      = { OMPD_THREAD_ID_PTHREAD, OMPD_THREAD_ID_LWP };
  ompd_size_t our_sizes[] = { handle->target.pointer_size, 4 };
  SCOPED ompd_thread_id_t *copy = NULL;
  TRY (duplicate (our_kinds, sizeof our_kinds, &copy));
  TRY (duplicate (our_sizes, sizeof our_sizes, sizes));
  *count = COUNT_OF (our_kinds);
  *kinds = copy;
  copy = NULL;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_thread_handle (ompd_address_space_handle_t *handle,
                        ompd_thread_id_t kind, ompd_size_t sizeof_thread_id,
                        const void *thread_id, ompd_thread_handle_t **thread)
{
  CHECK_CALL (handle, thread_id && thread);
  TRY (check_id (handle, kind, sizeof_thread_id));
  uint32_t narrow = 0;
  uint64_t wide = 0;
  memcpy (sizeof_thread_id == 4 ? (void *)&narrow : &wide, thread_id,
          sizeof_thread_id);

  struct thread_facts facts;
  TRY (ASK (handle, find_thread, kind, wide | narrow, &facts));
  return new_thread_handle (handle, &facts, thread);
}

ompd_rc_t
ompd_get_thread_id (ompd_thread_handle_t *thread, ompd_thread_id_t kind,
                    ompd_size_t sizeof_thread_id, void *thread_id)
{
  CHECK_CALL (thread, thread_id);
  TRY (check_id (thread->base.space, kind, sizeof_thread_id));
  /* The id of a thread that has ended may be another's by now.  */
  TRY (ASK (thread->base.space, check_thread, &thread->facts));
  uint64_t wide
      = kind == OMPD_THREAD_ID_LWP ? thread->facts.lwp : thread->facts.pthread;
  uint32_t narrow = wide;
  memcpy (thread_id, sizeof_thread_id == 4 ? (void *)&narrow : &wide,
          sizeof_thread_id);
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_thread_in_parallel (ompd_parallel_handle_t *parallel, int thread_num,
                             ompd_thread_handle_t **thread)
{
  CHECK_CALL (parallel, thread);
  struct thread_facts facts;
  TRY (ASK (parallel->base.space, member_thread, &parallel->facts, thread_num,
            &facts));
  return new_thread_handle (parallel->base.space, &facts, thread);
}

ompd_rc_t
ompd_get_device_from_thread (ompd_thread_handle_t *thread,
                             ompd_address_space_handle_t **device)
{
  CHECK_CALL (thread, device);
  *device = thread->base.space;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_thread_handle_compare (ompd_thread_handle_t *first,
                            ompd_thread_handle_t *second, int *cmp_value)
{
  CHECK_CALL (first && second, cmp_value);
  return compare_handles (&first->base, first->facts.self, &second->base,
                          second->facts.self, cmp_value);
}

ompd_rc_t
ompd_rel_thread_handle (ompd_thread_handle_t *thread)
{
  return release_handle (thread);
}

ompd_rc_t
gompd_thread_id (ompd_thread_handle_t *thread, gompd_id_t *id)
{
  CHECK_CALL (thread, id);
  TRY (ASK (thread->base.space, check_thread, &thread->facts));
  *id = thread->facts.self.address;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_thread_handle (ompd_address_space_handle_t *space, gompd_id_t id,
                     ompd_thread_handle_t **thread)
{
  CHECK_CALL (space, id && thread);
  struct thread_facts facts;
  TRY (ASK (space, open_thread, id, &facts));
  return new_thread_handle (space, &facts, thread);
}

/* Inspects itself, to test libgompd's return codes, the life of its handles,
   what it makes of bad descriptors, and how much it reads.  */

#include <dlfcn.h>
#include <gompd.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "tool.h"

#define GIVES(code, call) CHECK ((call) == ompd_rc_##code)

enum
{
  RUN_SCHED_VAR = 2,
  CANCEL_VAR = 4,
  DEBUG_VAR = 6,
  LEVELS_VAR = 14,
  THREAD_LIMIT_VAR = 16,
  THREAD_NUM_VAR = 21,
  TEAM_SIZE_VAR = 29,
  DEF_ALLOCATOR_VAR = 37,
  LAST_ICV = 49
};

static ompd_address_space_handle_t *space;

/* Outputs.  */
static ompd_address_space_handle_t *some_space;
static ompd_thread_handle_t *some_thread;
static ompd_parallel_handle_t *some_region;
static ompd_task_handle_t *some_task;
static ompd_frame_info_t frame;
static ompd_address_t address;
static ompd_word_t word;
static ompd_size_t *numbers;
static ompd_scope_t scope;
static const char *text, *const *texts;
static uint64_t wide;
static int number;

static ompd_thread_handle_t *
thread_of (pid_t lwp)
{
  ompd_thread_handle_t *thread;
  OK (ompd_get_thread_handle (space, THREAD_LWP, sizeof lwp, &lwp, &thread));
  return thread;
}

/* With all handles and no outputs, or the other way round, each routine gives
   CODE.  */
static void
call_everything (ompd_rc_t code, bool outputs, ompd_address_space_handle_t *s,
                 ompd_thread_handle_t *t, ompd_parallel_handle_t *p,
                 ompd_task_handle_t *k)
{
#define OUT(variable) (outputs ? &(variable) : NULL)
  ompd_rc_t results[] = {
    ompd_device_initialize (s, &target, 2, 8, &wide, OUT (some_space)),
    ompd_get_device_thread_id_kinds (s, &numbers, &numbers, OUT (number)),
    ompd_get_omp_version (s, OUT (word)),
    ompd_get_omp_version_string (s, OUT (text)),
    ompd_get_thread_handle (s, THREAD_LWP, 8, &wide, OUT (some_thread)),
    ompd_get_thread_handle (s, THREAD_LWP, 8, OUT (wide), &some_thread),
    ompd_get_thread_id (t, THREAD_LWP, 8, OUT (wide)),
    ompd_get_thread_in_parallel (p, 0, OUT (some_thread)),
    ompd_get_device_from_thread (t, OUT (some_space)),
    ompd_get_curr_parallel_handle (t, OUT (some_region)),
    ompd_get_enclosing_parallel_handle (p, OUT (some_region)),
    ompd_get_task_parallel_handle (k, OUT (some_region)),
    ompd_get_curr_task_handle (t, OUT (some_task)),
    ompd_get_generating_task_handle (k, OUT (some_task)),
    ompd_get_scheduling_task_handle (k, OUT (some_task)),
    ompd_get_task_in_parallel (p, 0, OUT (some_task)),
    ompd_get_task_function (k, OUT (address)),
    ompd_get_task_frame (k, OUT (frame), &frame),
    ompd_get_task_frame (k, &frame, OUT (frame)),
    ompd_thread_handle_compare (t, t, OUT (number)),
    ompd_parallel_handle_compare (p, p, OUT (number)),
    ompd_task_handle_compare (k, k, OUT (number)),
    ompd_enumerate_states (s, ompt_state_undefined, &word, OUT (text), &word),
    ompd_enumerate_icvs (s, 0, &wide, &text, OUT (scope), &number),
    ompd_get_state (t, OUT (word), NULL),
    ompd_get_display_control_vars (s, OUT (texts)),
    ompd_get_icv_from_scope (p, ompd_scope_parallel, LEVELS_VAR, OUT (word)),
    ompd_get_icv_string_from_scope (p, ompd_scope_parallel, LEVELS_VAR,
                                    OUT (text)),
    ompd_get_tool_data (k, ompd_scope_task, OUT (word), &address),
    gompd_thread_id (t, OUT (wide)),
    gompd_parallel_id (p, OUT (wide)),
    gompd_task_id (k, OUT (wide)),
    gompd_get_worker_root_pc (s, OUT (wide)),
    gompd_get_process_info (s, NULL),
    gompd_get_thread_info (s, 1, NULL),
    gompd_get_parallel_info (s, 1, NULL),
    gompd_get_task_info (s, 1, NULL),
    gompd_get_wait_info (s, 1, NULL),
    gompd_for_each_thread (s, NULL, NULL),
    gompd_for_each_task (s, NULL, NULL),
  };
  for (size_t i = 0; i < COUNT_OF (results); i++)
    CHECK (results[i] == code);
}

static void
test_initialization (void)
{
  OK (ompd_get_api_version (&word));
  OK (ompd_get_version_string (&text));
  CHECK (word == 201811 && strncmp (text, "libgompd ", 9) == 0);
  GIVES (bad_input, ompd_get_api_version (NULL));
  GIVES (bad_input, ompd_get_version_string (NULL));
  GIVES (unsupported, ompd_finalize ());
  GIVES (callback_error, ompd_process_initialize (&target, &space));
  call_everything (ompd_rc_callback_error, true, NULL, NULL, NULL, NULL);

  OK (ompd_initialize (202011, &callbacks));
  OK (ompd_initialize (202111, &callbacks));
  OK (ompd_initialize (202411, &callbacks));
  ompd_callbacks_t incomplete = callbacks;
  incomplete.read_memory = NULL;
  GIVES (bad_input, ompd_initialize (201811, &incomplete));
  GIVES (bad_input, ompd_initialize (201811, NULL));
  GIVES (unsupported, ompd_initialize (201511, &callbacks));

  GIVES (bad_input, ompd_process_initialize (NULL, &space));
  GIVES (bad_input, ompd_process_initialize (&target, NULL));
  GIVES (stale_handle, ompd_process_initialize ((void *)&word, &space));
  OK (ompd_process_initialize (&target, &space));
}

static void
test_enumerations (void)
{
  GIVES (bad_input, ompd_enumerate_states (space, 0x999, &word, &text, &word));
  GIVES (bad_input, ompd_enumerate_states (space, ompt_state_overhead, &word,
                                           &text, &word));
  GIVES (bad_input,
         ompd_enumerate_icvs (space, LAST_ICV, &wide, &text, &scope, &number));
  OK (ompd_enumerate_icvs (space, LAST_ICV - 1, &wide, &text, &scope,
                           &number));
  CHECK (wide == LAST_ICV && number == 0);
  free_result (text);
}

static void
test_scopes (ompd_thread_handle_t *thread, ompd_parallel_handle_t *region,
             ompd_task_handle_t *task)
{
#define GET(handle, scope, id)                                                \
  ompd_get_icv_from_scope (handle, ompd_scope_##scope, id, &word)
  OK (GET (space, global, CANCEL_VAR));
  OK (GET (task, task, THREAD_NUM_VAR));
  OK (GET (task, task, TEAM_SIZE_VAR));
  OK (GET (task, implicit_task, DEF_ALLOCATOR_VAR));
  OK (GET (region, teams, TEAM_SIZE_VAR));
  CHECK (word == 1);
  GIVES (bad_input, GET (space, address_space, ompd_icv_undefined));
  GIVES (bad_input, GET (space, address_space, LAST_ICV + 1));
  GIVES (incompatible, GET (task, task, RUN_SCHED_VAR));
  GIVES (incompatible, GET (thread, thread, CANCEL_VAR));
  GIVES (incompatible, GET (thread, task, THREAD_LIMIT_VAR));
  GIVES (incompatible, GET (space, parallel, LEVELS_VAR));
  GIVES (unsupported,
         ompd_get_tool_data (task, ompd_scope_task, &word, &address));
}

static void
test_arguments (void)
{
  ompd_thread_handle_t *thread = thread_of (gettid ());
  ompd_parallel_handle_t *region;
  ompd_task_handle_t *task;
  OK (ompd_get_curr_parallel_handle (thread, &region));
  OK (ompd_get_curr_task_handle (thread, &task));
  call_everything (ompd_rc_stale_handle, true, NULL, NULL, NULL, NULL);
  call_everything (ompd_rc_bad_input, false, space, thread, region, task);
  GIVES (stale_handle, ompd_rel_address_space_handle (NULL));
  GIVES (stale_handle, ompd_rel_thread_handle (NULL));
  GIVES (stale_handle, ompd_rel_parallel_handle (NULL));
  GIVES (stale_handle, ompd_rel_task_handle (NULL));
  GIVES (bad_input, ompd_rel_display_control_vars (NULL));

  GIVES (unsupported,
         ompd_device_initialize (space, &target, 2, 8, &wide, &some_space));
  GIVES (unsupported, ompd_get_thread_id (thread, 4, 1, &wide));
  GIVES (bad_input, ompd_get_thread_id (thread, THREAD_LWP, 2, &wide));
  GIVES (unavailable,
         ompd_get_thread_handle (space, THREAD_LWP, 8, &wide, &some_thread));
  GIVES (bad_input, ompd_get_thread_in_parallel (region, 1, &some_thread));
  GIVES (bad_input, ompd_get_task_in_parallel (region, -1, &some_task));
  GIVES (unavailable, gompd_get_worker_root_pc (space, &wide));
  CHECK (!some_space && !some_thread && !some_region && !some_task && !wide);
  test_scopes (thread, region, task);
  test_enumerations ();

  OK (ompd_rel_thread_handle (thread));
  OK (ompd_rel_parallel_handle (region));
  OK (ompd_rel_task_handle (task));
}

static ompd_rc_t
write_memory (ompd_address_space_context_t *context,
              ompd_thread_context_t *thread, const ompd_address_t *to,
              ompd_size_t size, const void *buffer)
{
  (void)context, (void)thread;
  memcpy ((void *)(uintptr_t)to->address, buffer, size);
  return ompd_rc_ok;
}

static void
test_debug_switch (void)
{
  GIVES (unsupported, gompd_set_debug_enabled (space, true));
  ompd_callbacks_t writing = callbacks;
  writing.write_memory = write_memory;
  OK (ompd_initialize (201811, &writing));
  for (int enabled = 1; enabled >= 0; enabled--)
    {
      OK (gompd_set_debug_enabled (space, enabled));
      OK (GET (space, address_space, DEBUG_VAR));
      CHECK (word == enabled);
    }
}

struct handles
{
  ompd_thread_handle_t *thread;
  ompd_parallel_handle_t *region;
  ompd_task_handle_t *implicit, *explicit;
};

/* The records of OLD's entities are in use again, for those of NEW.  */
static void
expect_stale (const struct handles *old, const struct handles *new)
{
  GIVES (stale_handle, ompd_get_state (old->thread, &word, NULL));
  GIVES (stale_handle, ompd_get_curr_task_handle (old->thread, &some_task));
  GIVES (stale_handle, ompd_get_task_in_parallel (old->region, 0, &some_task));
  GIVES (stale_handle,
         ompd_get_thread_in_parallel (old->region, 0, &some_thread));
  GIVES (stale_handle, ompd_get_task_frame (old->implicit, &frame, &frame));
  GIVES (stale_handle, ompd_get_task_frame (old->explicit, &frame, &frame));
  GIVES (stale_handle, GET (old->implicit, task, THREAD_LIMIT_VAR));
  GIVES (stale_handle, GET (old->explicit, task, THREAD_LIMIT_VAR));
  GIVES (stale_handle,
         ompd_get_generating_task_handle (old->explicit, &some_task));
  if (!new)
    return;

  int orders[4];
  OK (ompd_thread_handle_compare (old->thread, new->thread, &orders[0]));
  OK (ompd_parallel_handle_compare (old->region, new->region, &orders[1]));
  OK (ompd_task_handle_compare (old->explicit, new->explicit, &orders[2]));
  OK (ompd_task_handle_compare (new->explicit, old->explicit, &orders[3]));
  CHECK (orders[0] && orders[1] && orders[2] * orders[3] < 0);
}

static struct handles lives[2];

static void *
live (void *record)
{
  struct handles *own = record;
#pragma omp parallel num_threads(1)
#pragma omp task if (0)
  {
    own->thread = thread_of (gettid ());
    OK (ompd_get_curr_parallel_handle (own->thread, &own->region));
    OK (ompd_get_curr_task_handle (own->thread, &own->explicit));
    OK (ompd_get_generating_task_handle (own->explicit, &own->implicit));
    if (own != lives)
      expect_stale (lives, own);
  }
  return NULL;
}

static void
test_stale_handles (void)
{
  for (int i = 0; i < 2; i++)
    {
      pthread_t thread;
      CHECK (pthread_create (&thread, NULL, live, &lives[i]) == 0);
      CHECK (pthread_join (thread, NULL) == 0);
      expect_stale (&lives[i], NULL);
    }
  counters.reads = 0;
  for (int i = 0; i < 2; i++)
    {
      OK (ompd_rel_thread_handle (lives[i].thread));
      OK (ompd_rel_parallel_handle (lives[i].region));
      OK (ompd_rel_task_handle (lives[i].implicit));
      OK (ompd_rel_task_handle (lives[i].explicit));
    }
  CHECK (counters.reads == 0);
}

/* What becomes of the first LENGTH bytes of the descriptor, just before
   unreadable memory, with the header's word WHICH changed by CHANGE.  */
static ompd_rc_t
try_descriptor (size_t length, int which, uint32_t change)
{
  size_t page = getpagesize ();
  uint64_t real = target.descriptor;
  uint32_t copy[256];
  memcpy (copy, (void *)(uintptr_t)real, length);
  copy[which] += change;
  char *area = mmap (NULL, 2 * page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (mprotect (area + page, page, PROT_NONE) == 0);
  target.descriptor = (uintptr_t)memcpy (area + page - length, copy, length);

  ompd_address_space_handle_t *other;
  ompd_rc_t rc = ompd_process_initialize (&target, &other);
  if (rc == ompd_rc_ok)
    OK (ompd_rel_address_space_handle (other));
  munmap (area, 2 * page);
  target.descriptor = real;
  return rc;
}

static void
test_bad_descriptors (void)
{
  enum
  {
    MAGIC,
    VERSION,
    OPENMP,
    SIZE,
    POINTER,
    FORM,
    COUNT,
    TABLE
  };
  uint64_t real = target.descriptor;
  const uint32_t *header = (void *)(uintptr_t)real;
  size_t size = header[SIZE];
  CHECK (size < 1024);
  OK (try_descriptor (size, OPENMP, 1));
  GIVES (incompatible, try_descriptor (size, MAGIC, 1));
  GIVES (incompatible, try_descriptor (size, VERSION, 1));
  GIVES (incompatible, try_descriptor (size, VERSION, -header[VERSION]));
  GIVES (incompatible, try_descriptor (size, SIZE, 1u << 31));
  GIVES (incompatible, try_descriptor (size, POINTER, 1));
  GIVES (incompatible, try_descriptor (size, FORM, 2));
  GIVES (incompatible, try_descriptor (size, COUNT, -1));
  GIVES (incompatible, try_descriptor (size, TABLE, -16));
  for (size_t length = sizeof *header; length < size; length++)
    {
      GIVES (incompatible, try_descriptor (length, SIZE, 0));
      GIVES (incompatible, try_descriptor (size, SIZE, length - size));
    }

  /* The second is how some tools report a missing symbol.  */
  target.descriptor = 0;
  GIVES (incompatible, ompd_process_initialize (&target, &some_space));
  target.descriptor = UINT64_MAX;
  GIVES (incompatible, ompd_process_initialize (&target, &some_space));
  target.descriptor = real;
}

static void
test_library_locations (void)
{
  const char **paths
      = *(const char ***)dlsym (RTLD_DEFAULT, "ompd_dll_locations");
  CHECK (paths[0][0] == '/' && strcmp (paths[1], "libgompd.so.1") == 0
         && !paths[2]);
  void *library = dlopen (paths[0], RTLD_NOW | RTLD_NOLOAD);
  CHECK (library && dlsym (library, "ompd_initialize") == ompd_initialize);
}

/* The most reads that it takes to find one of SIZE threads.  */
static long
reads_to_find (int size)
{
  long most = 0;
#pragma omp parallel num_threads(size)
#pragma omp critical
  {
    pthread_t self = pthread_self ();
    counters.reads = 0;
    OK (ompd_rel_thread_handle (thread_of (gettid ())));
    most = counters.reads > most ? counters.reads : most;
    counters.reads = 0;
    OK (ompd_get_thread_handle (space, THREAD_PTHREAD, sizeof self, &self,
                                &some_thread));
    OK (ompd_rel_thread_handle (some_thread));
    most = counters.reads > most ? counters.reads : most;
  }
  return most;
}

/* The walk that debuggers make of each thread at each stop.  */
static void
test_reads_for_a_worker (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    {
      ompd_thread_handle_t *thread = thread_of (gettid ());
      counters.reads = 0;
      OK (ompd_get_state (thread, &word, NULL));
      CHECK (word == ompt_state_work_parallel && counters.reads == 2);
      OK (ompd_get_curr_task_handle (thread, &some_task));
      OK (ompd_get_task_function (some_task, &address));
      OK (ompd_get_task_frame (some_task, &frame, &frame));
      CHECK (counters.reads == 5);
      OK (ompd_rel_task_handle (some_task));
      OK (ompd_rel_thread_handle (thread));
    }
}

int
main (void)
{
  target.pid = getpid ();
  target.descriptor
      = (uintptr_t)dlsym (RTLD_DEFAULT, "GOMP_library_description");
  test_library_locations ();
  test_initialization ();
  test_arguments ();
  test_debug_switch ();
  test_stale_handles ();
  test_bad_descriptors ();
  test_reads_for_a_worker ();
  /* Four, and now and then more for a long run of full slots.  */
  CHECK (reads_to_find (2) <= 7 && reads_to_find (500) <= 8);

  OK (ompd_rel_address_space_handle (space));
  OK (ompd_finalize ());
  GIVES (unsupported, ompd_finalize ());
  CHECK (counters.blocks == 0);
  return 0;
}

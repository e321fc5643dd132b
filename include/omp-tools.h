/* OMPD, the OpenMP debugging interface, as libgompd.so.1 implements it.

   A debugger (the tool) loads the library and gives it callbacks, through
   which alone the library reaches the stopped process or core file (the
   target).  The declarations are compatible with OpenMP 5.0 to 6.0.  Of OMPT
   there are only the types that OMPD needs.  gompd.h has the extensions.

   Only one thread may be in the library at a time.  Any routine may return:

     ompd_rc_callback_error     before ompd_initialize
     ompd_rc_stale_handle       for a null handle, or one whose entity ended
     ompd_rc_bad_input          for any other null pointer
     ompd_rc_nomem              if alloc_memory failed
     ompd_rc_device_read_error  if read_memory failed
     ompd_rc_error              if the target's data makes no sense

   After any code but ompd_rc_ok and ompd_rc_incomplete the outputs are
   untouched.  The tool releases each handle that it gets, in any order, and
   frees each result marked "allocated" as it would a block from its own
   alloc_memory.  */

#ifndef OMP_TOOLS_H
#define OMP_TOOLS_H

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define OMP_TOOLS_BEGIN_DECLS extern "C" {
#define OMP_TOOLS_END_DECLS }
#else
#define OMP_TOOLS_BEGIN_DECLS
#define OMP_TOOLS_END_DECLS
#endif
/* clang-format on */

OMP_TOOLS_BEGIN_DECLS

/* Types shared with OMPT.  */

typedef uint64_t ompt_wait_id_t;
#define ompt_wait_id_none 0

typedef union ompt_data_t
{
  uint64_t value;
  void *ptr;
} ompt_data_t;
#define ompt_data_none                                                        \
  {                                                                           \
    0                                                                         \
  }

typedef struct ompt_frame_t
{
  ompt_data_t exit_frame;
  ompt_data_t enter_frame;
  int exit_frame_flags;
  int enter_frame_flags;
} ompt_frame_t;

/* Whose frame an address is in, plus what kind of address it is.  */
typedef enum ompt_frame_flag_t
{
  ompt_frame_runtime = 0x00,
  ompt_frame_application = 0x01,
  ompt_frame_cfa = 0x10,
  ompt_frame_framepointer = 0x20,
  ompt_frame_stackaddress = 0x30
} ompt_frame_flag_t;

/* ompd_enumerate_states lists the ones that this library reports.  */
typedef enum ompt_state_t
{
  ompt_state_work_serial = 0x000,
  ompt_state_work_parallel = 0x001,
  ompt_state_work_reduction = 0x002,
  ompt_state_work_free_agent = 0x003,
  ompt_state_work_induction = 0x004,
  ompt_state_wait_barrier = 0x010,
  ompt_state_wait_barrier_implicit_parallel = 0x011,
  ompt_state_wait_barrier_implicit_workshare = 0x012,
  ompt_state_wait_barrier_implicit = 0x013,
  ompt_state_wait_barrier_explicit = 0x014,
  ompt_state_wait_barrier_implementation = 0x015,
  ompt_state_wait_barrier_teams = 0x016,
  ompt_state_wait_taskwait = 0x020,
  ompt_state_wait_taskgroup = 0x021,
  ompt_state_wait_mutex = 0x040,
  ompt_state_wait_lock = 0x041,
  ompt_state_wait_critical = 0x042,
  ompt_state_wait_atomic = 0x043,
  ompt_state_wait_ordered = 0x044,
  ompt_state_wait_target = 0x080,
  ompt_state_wait_target_map = 0x081,
  ompt_state_wait_target_update = 0x082,
  ompt_state_idle = 0x100,
  ompt_state_overhead = 0x101,
  ompt_state_undefined = 0x102
} ompt_state_t;

/* Basic types.  They are wide enough for any target.  */

typedef uint64_t ompd_size_t;
typedef uint64_t ompd_addr_t;
typedef uint64_t ompd_seg_t;
typedef int64_t ompd_word_t;
typedef uint64_t ompd_wait_id_t;

typedef uint64_t ompd_icv_id_t;
#define ompd_icv_undefined 0

/* Kinds of device and of native thread identifier; see ompd-types.h.  */
typedef uint64_t ompd_device_t;
typedef uint64_t ompd_thread_id_t;

typedef struct ompd_address_t
{
  ompd_seg_t segment; /* Always ompd_segment_none on the host.  */
  ompd_addr_t address;
} ompd_address_t;
#define ompd_segment_none 0

typedef struct ompd_frame_info_t
{
  ompd_address_t frame_address;
  ompd_word_t frame_flag; /* Of ompt_frame_flag_t.  */
} ompd_frame_info_t;

typedef struct ompd_device_type_sizes_t
{
  uint8_t sizeof_char;
  uint8_t sizeof_short;
  uint8_t sizeof_int;
  uint8_t sizeof_long;
  uint8_t sizeof_long_long;
  uint8_t sizeof_pointer;
} ompd_device_type_sizes_t;

/* The library defines handles.  One names its entity until that ends, also if
   the target runs in between.  */
typedef struct _ompd_aspace_handle ompd_address_space_handle_t;
typedef struct _ompd_thread_handle ompd_thread_handle_t;
typedef struct _ompd_parallel_handle ompd_parallel_handle_t;
typedef struct _ompd_task_handle ompd_task_handle_t;

/* The tool defines contexts, and gets them back in its callbacks.  */
typedef struct _ompd_aspace_cont ompd_address_space_context_t;
typedef struct _ompd_thread_cont ompd_thread_context_t;

typedef enum ompd_rc_t
{
  ompd_rc_ok = 0,
  ompd_rc_unavailable = 1,
  ompd_rc_stale_handle = 2,
  ompd_rc_bad_input = 3,
  ompd_rc_error = 4,
  ompd_rc_unsupported = 5,
  ompd_rc_needs_state_tracking = 6,
  ompd_rc_incompatible = 7,
  ompd_rc_device_read_error = 8,
  ompd_rc_device_write_error = 9,
  ompd_rc_nomem = 10,
  ompd_rc_incomplete = 11,
  ompd_rc_callback_error = 12,
  ompd_rc_incompatible_handle = 13
} ompd_rc_t;

/* Which kind of handle an ICV is read from.  The first two take an address
   space handle, and the last two a parallel handle.  */
typedef enum ompd_scope_t
{
  ompd_scope_global = 1,
  ompd_scope_address_space = 2,
  ompd_scope_thread = 3,
  ompd_scope_parallel = 4,
  ompd_scope_implicit_task = 5,
  ompd_scope_task = 6,
  ompd_scope_teams = 7,
  ompd_scope_target = 8
} ompd_scope_t;

/* What made a region.  */
typedef enum ompd_team_generator_t
{
  ompd_generator_program = 0,
  ompd_generator_parallel = 1,
  ompd_generator_teams = 2,
  ompd_generator_target = 3
} ompd_team_generator_t;

/* Callbacks.  This library always passes a null thread context.  */

typedef ompd_rc_t (*ompd_callback_memory_alloc_fn_t) (ompd_size_t nbytes,
                                                      void **ptr);
typedef ompd_rc_t (*ompd_callback_memory_free_fn_t) (void *ptr);
typedef ompd_rc_t (*ompd_callback_print_string_fn_t) (const char *string,
                                                      int category);
typedef ompd_rc_t (*ompd_callback_sizeof_fn_t) (
    ompd_address_space_context_t *context, ompd_device_type_sizes_t *sizes);
typedef ompd_rc_t (*ompd_callback_symbol_addr_fn_t) (
    ompd_address_space_context_t *context, ompd_thread_context_t *thread,
    const char *symbol_name, ompd_address_t *symbol_addr,
    const char *file_name);

/* These two copy raw bytes, in the target's order.  */
typedef ompd_rc_t (*ompd_callback_memory_read_fn_t) (
    ompd_address_space_context_t *context, ompd_thread_context_t *thread,
    const ompd_address_t *addr, ompd_size_t nbytes, void *buffer);
typedef ompd_rc_t (*ompd_callback_memory_write_fn_t) (
    ompd_address_space_context_t *context, ompd_thread_context_t *thread,
    const ompd_address_t *addr, ompd_size_t nbytes, const void *buffer);

/* Convert the byte order of COUNT integers of UNIT_SIZE bytes.  */
typedef ompd_rc_t (*ompd_callback_device_host_fn_t) (
    ompd_address_space_context_t *context, const void *input,
    ompd_size_t unit_size, ompd_size_t count, void *output);

typedef ompd_rc_t (*ompd_callback_get_thread_context_for_thread_id_fn_t) (
    ompd_address_space_context_t *context, ompd_thread_id_t kind,
    ompd_size_t sizeof_thread_id, const void *thread_id,
    ompd_thread_context_t **thread_context);

/* Those marked optional may be null.  */
typedef struct ompd_callbacks_t
{
  ompd_callback_memory_alloc_fn_t alloc_memory;
  ompd_callback_memory_free_fn_t free_memory;
  ompd_callback_print_string_fn_t print_string; /* Optional.  */
  ompd_callback_sizeof_fn_t sizeof_type;
  ompd_callback_symbol_addr_fn_t symbol_addr_lookup;
  ompd_callback_memory_read_fn_t read_memory;
  ompd_callback_memory_write_fn_t write_memory; /* Optional.  */
  ompd_callback_memory_read_fn_t read_string;   /* Optional.  */
  ompd_callback_device_host_fn_t device_to_host;
  ompd_callback_device_host_fn_t host_to_device; /* Optional.  */
  ompd_callback_get_thread_context_for_thread_id_fn_t
      get_thread_context_for_thread_id; /* Optional.  */
} ompd_callbacks_t;

/* The library.  */

/* These two work before ompd_initialize.  The version is 201811, the only one
   that existing tools know, and the string stays the library's.  */
ompd_rc_t ompd_get_api_version (ompd_word_t *version);
ompd_rc_t ompd_get_version_string (const char **string);

/* Copy CALLBACKS.  API_VERSION is 201811, 202011, 202111 or 202411; any other
   is ompd_rc_unsupported.  May be called again.  */
ompd_rc_t ompd_initialize (ompd_word_t api_version,
                           const ompd_callbacks_t *callbacks);

/* ompd_rc_unsupported if the library is not initialized.  */
ompd_rc_t ompd_finalize (void);

/* Address spaces.  */

/* Start on a target.  ompd_rc_incompatible if it has no runtime that this
   library can read.  */
ompd_rc_t ompd_process_initialize (ompd_address_space_context_t *context,
                                   ompd_address_space_handle_t **handle);

/* Always ompd_rc_unsupported: the runtime has no devices.  */
ompd_rc_t ompd_device_initialize (ompd_address_space_handle_t *host,
                                  ompd_address_space_context_t *device_context,
                                  ompd_device_t kind, ompd_size_t sizeof_id,
                                  void *id,
                                  ompd_address_space_handle_t **device);

ompd_rc_t ompd_rel_address_space_handle (ompd_address_space_handle_t *handle);

/* The kinds of thread identifier and their sizes, as two allocated arrays.  */
ompd_rc_t ompd_get_device_thread_id_kinds (ompd_address_space_handle_t *handle,
                                           ompd_thread_id_t **kinds,
                                           ompd_size_t **sizes, int *count);

/* The runtime's _OPENMP value, and an allocated description of it.  */
ompd_rc_t ompd_get_omp_version (ompd_address_space_handle_t *handle,
                                ompd_word_t *omp_version);
ompd_rc_t ompd_get_omp_version_string (ompd_address_space_handle_t *handle,
                                       const char **string);

/* Threads.  An LWP has 4 or 8 bytes, and a pthread_t 8 or as many as the
   target's pointers.  Both are in the tool's byte order.  Another kind is
   ompd_rc_unsupported, and another size ompd_rc_bad_input.  */

/* ompd_rc_unavailable if it is not an OpenMP thread.  */
ompd_rc_t ompd_get_thread_handle (ompd_address_space_handle_t *handle,
                                  ompd_thread_id_t kind,
                                  ompd_size_t sizeof_thread_id,
                                  const void *thread_id,
                                  ompd_thread_handle_t **thread);
ompd_rc_t ompd_get_thread_id (ompd_thread_handle_t *thread,
                              ompd_thread_id_t kind,
                              ompd_size_t sizeof_thread_id, void *thread_id);

/* ompd_rc_bad_input if the team has no such number, and ompd_rc_unavailable if
   that thread was lost in a fork.  */
ompd_rc_t ompd_get_thread_in_parallel (ompd_parallel_handle_t *parallel,
                                       int thread_num,
                                       ompd_thread_handle_t **thread);

/* The handle that ompd_process_initialize gave, not a new one to release.  */
ompd_rc_t ompd_get_device_from_thread (ompd_thread_handle_t *thread,
                                       ompd_address_space_handle_t **device);

/* An ompt_state_t, and unless WAIT_ID is null the address of what the thread
   waits for, or 0.  */
ompd_rc_t ompd_get_state (ompd_thread_handle_t *thread, ompd_word_t *state,
                          ompd_wait_id_t *wait_id);

/* Start with ompt_state_undefined, and pass *NEXT_STATE back until *MORE_ENUMS
   is 0, which comes with the last state.  The name is allocated.  */
ompd_rc_t ompd_enumerate_states (ompd_address_space_handle_t *handle,
                                 ompd_word_t current_state,
                                 ompd_word_t *next_state,
                                 const char **next_state_name,
                                 ompd_word_t *more_enums);

/* The three comparisons order handles, and give 0 for the same entity.  */
ompd_rc_t ompd_thread_handle_compare (ompd_thread_handle_t *first,
                                      ompd_thread_handle_t *second,
                                      int *cmp_value);
ompd_rc_t ompd_rel_thread_handle (ompd_thread_handle_t *thread);

/* Regions.  An initial thread starts in one of size 1 and level 0, and so does
   each team of a teams construct and each target region.  */

/* ompd_rc_unavailable for an idle worker.  */
ompd_rc_t ompd_get_curr_parallel_handle (ompd_thread_handle_t *thread,
                                         ompd_parallel_handle_t **parallel);

/* ompd_rc_unavailable for an initial thread's own region.  */
ompd_rc_t
ompd_get_enclosing_parallel_handle (ompd_parallel_handle_t *parallel,
                                    ompd_parallel_handle_t **enclosing);

ompd_rc_t ompd_get_task_parallel_handle (ompd_task_handle_t *task,
                                         ompd_parallel_handle_t **parallel);
ompd_rc_t ompd_parallel_handle_compare (ompd_parallel_handle_t *first,
                                        ompd_parallel_handle_t *second,
                                        int *cmp_value);
ompd_rc_t ompd_rel_parallel_handle (ompd_parallel_handle_t *parallel);

/* Tasks.  */

/* ompd_rc_unavailable for an idle worker.  */
ompd_rc_t ompd_get_curr_task_handle (ompd_thread_handle_t *thread,
                                     ompd_task_handle_t **task);

/* The task that created TASK or met its region.  ompd_rc_unavailable if there
   is none or it has finished.  */
ompd_rc_t ompd_get_generating_task_handle (ompd_task_handle_t *task,
                                           ompd_task_handle_t **generating);

/* The task that was set aside to run TASK, on the same stack.
   ompd_rc_unavailable for an implicit task, or one that is on no stack.  */
ompd_rc_t ompd_get_scheduling_task_handle (ompd_task_handle_t *task,
                                           ompd_task_handle_t **scheduling);

/* The implicit task of a team's member.  */
ompd_rc_t ompd_get_task_in_parallel (ompd_parallel_handle_t *parallel,
                                     int thread_num,
                                     ompd_task_handle_t **task);

/* The function that the compiler made of the body.  ompd_rc_unavailable for an
   initial thread's own task.  */
ompd_rc_t ompd_get_task_function (ompd_task_handle_t *task,
                                  ompd_address_t *entry_point);

/* The runtime frame that called the body, and the one that the body has called
   into.  Either is 0 if there is none.  The task's own frames lie between.  */
ompd_rc_t ompd_get_task_frame (ompd_task_handle_t *task,
                               ompd_frame_info_t *exit_frame,
                               ompd_frame_info_t *enter_frame);

ompd_rc_t ompd_task_handle_compare (ompd_task_handle_t *first,
                                    ompd_task_handle_t *second,
                                    int *cmp_value);
ompd_rc_t ompd_rel_task_handle (ompd_task_handle_t *task);

/* Internal control variables.  */

/* Start with ompd_icv_undefined, and pass *NEXT_ID back until *MORE is 0,
   which comes with the last ICV.  The name is allocated.  */
ompd_rc_t ompd_enumerate_icvs (ompd_address_space_handle_t *handle,
                               ompd_icv_id_t current, ompd_icv_id_t *next_id,
                               const char **next_icv_name,
                               ompd_scope_t *next_scope, int *more);

/* ompd_rc_incompatible for the wrong scope or a value that is no integer.
   ompd_rc_incomplete comes with the first item of a longer list.  */
ompd_rc_t ompd_get_icv_from_scope (void *handle, ompd_scope_t scope,
                                   ompd_icv_id_t icv_id,
                                   ompd_word_t *icv_value);

/* Any ICV, as an allocated string.  */
ompd_rc_t ompd_get_icv_string_from_scope (void *handle, ompd_scope_t scope,
                                          ompd_icv_id_t icv_id,
                                          const char **icv_string);

/* A null-terminated vector of "NAME=VALUE", for each environment variable of
   the runtime as of its start.  Only the second routine may free it.  */
ompd_rc_t ompd_get_display_control_vars (ompd_address_space_handle_t *handle,
                                         const char *const **control_vars);
ompd_rc_t ompd_rel_display_control_vars (const char *const **control_vars);

/* Always ompd_rc_unsupported: the runtime has no OMPT.  */
ompd_rc_t ompd_get_tool_data (void *handle, ompd_scope_t scope,
                              ompd_word_t *value, ompd_address_t *ptr);

/* What the runtime defines, for a tool to read or to break on.  */

/* Null, or a null-terminated vector of paths of OMPD libraries.  The runtime
   calls the function once it has set the variable.  */
extern const char **ompd_dll_locations;
void ompd_dll_locations_valid (void);

/* Called only while debug-var is set, as by OMP_DEBUG=enabled.  At the
   parallel and teams ones the current region is the one that begins or ends,
   and the current task is the one that met the construct.  */
void ompd_bp_thread_begin (void);
void ompd_bp_thread_end (void);
void ompd_bp_parallel_begin (void);
void ompd_bp_parallel_end (void);
void ompd_bp_task_begin (void);
void ompd_bp_task_end (void);
void ompd_bp_teams_begin (void);
void ompd_bp_teams_end (void);
void ompd_bp_target_begin (void);
void ompd_bp_target_end (void);
void ompd_bp_device_begin (void);
void ompd_bp_device_end (void);

OMP_TOOLS_END_DECLS

#endif

/* Time an OMPD library on two walks, with one system call for each read.

   Usage: ompd-walk LIBRARY threads|tasks COUNT

   The program inspects itself, on whichever runtime it was started with, and
   prints the reads per item and the median microseconds per walk.  */

#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <omp-tools.h>
#include <ompd-types.h>
#include <omp.h>
#include <sched.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define ROUNDS 21

#define ROUTINES(X)                                                           \
  X (initialize)                                                              \
  X (process_initialize)                                                      \
  X (get_thread_handle)                                                       \
  X (get_state)                                                               \
  X (get_curr_parallel_handle)                                                \
  X (get_enclosing_parallel_handle)                                           \
  X (get_curr_task_handle)                                                    \
  X (get_generating_task_handle)                                              \
  X (get_task_function)                                                       \
  X (get_task_frame)                                                          \
  X (rel_thread_handle)                                                       \
  X (rel_parallel_handle)                                                     \
  X (rel_task_handle)

#define AS_MEMBER(name) __typeof__ (ompd_##name) *name;
static struct
{
  ROUTINES (AS_MEMBER)
} ompd;

struct _ompd_thread_cont
{
  int64_t lwp;
  char *tls; /* Its block of the runtime's thread-local data.  */
};

static ompd_address_space_handle_t *space;
static ompd_thread_context_t *threads;
static int count;
static long reads;
static pid_t pid;
static void *runtime;
static struct link_map *runtime_map;

static void
must (ompd_rc_t rc)
{
  if (rc != ompd_rc_ok)
    errx (1, "an OMPD routine returned %d", rc);
}

static ompd_rc_t
alloc_memory (ompd_size_t size, void **block)
{
  return (*block = malloc (size)) ? ompd_rc_ok : ompd_rc_nomem;
}

static ompd_rc_t
free_memory (void *block)
{
  free (block);
  return ompd_rc_ok;
}

static ompd_rc_t
sizeof_type (ompd_address_space_context_t *context,
             ompd_device_type_sizes_t *sizes)
{
  (void)context;
  *sizes = (ompd_device_type_sizes_t){ 1, 2,
                                       4, sizeof (long),
                                       8, sizeof (void *) };
  return ompd_rc_ok;
}

/* Hash the runtime's symbols, since LLVM's library needs local ones.  */
static void
load_symbols (void)
{
  runtime = dlopen ("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD);
  dlinfo (runtime, RTLD_DI_LINKMAP, &runtime_map);
  setenv ("RUNTIME", runtime_map->l_name, 1);
  FILE *list = popen ("{ nm \"$RUNTIME\"; nm -D \"$RUNTIME\"; } 2>/dev/null"
                      " | sed -n 's/@.*//; /^[0-9a-f]/p'",
                      "r");
  hcreate (100000);
  ENTRY entry;
  while (fscanf (list, "%p %*c %ms", &entry.data, &entry.key) == 2)
    hsearch (entry, ENTER);
  pclose (list);
}

static ompd_rc_t
find_symbol (ompd_address_space_context_t *context,
             ompd_thread_context_t *thread, const char *name,
             ompd_address_t *address, const char *file)
{
  (void)context, (void)file;
  ENTRY *entry = hsearch ((ENTRY){ (char *)name, NULL }, FIND);
  if (!entry)
    return ompd_rc_error;
  uintptr_t base = thread ? (uintptr_t)thread->tls : runtime_map->l_addr;
  *address = (ompd_address_t){ 0, base + (uintptr_t)entry->data };
  return ompd_rc_ok;
}

static ompd_rc_t
read_memory (ompd_address_space_context_t *context,
             ompd_thread_context_t *thread, const ompd_address_t *address,
             ompd_size_t size, void *buffer)
{
  (void)context, (void)thread;
  struct iovec to = { buffer, size };
  struct iovec from = { (void *)(uintptr_t)address->address, size };
  reads++;
  return process_vm_readv (pid, &to, 1, &from, 1, 0) == (ssize_t)size
             ? ompd_rc_ok
             : ompd_rc_error;
}

static ompd_rc_t
convert (ompd_address_space_context_t *context, const void *input,
         ompd_size_t unit, ompd_size_t units, void *output)
{
  (void)context;
  memmove (output, input, unit * units);
  return ompd_rc_ok;
}

/* The walks pass each LWP in its context, so this need not search.  */
static ompd_rc_t
find_thread (ompd_address_space_context_t *context, ompd_thread_id_t kind,
             ompd_size_t size, const void *id, ompd_thread_context_t **thread)
{
  (void)context, (void)kind, (void)size;
  *thread = (ompd_thread_context_t *)id;
  return ompd_rc_ok;
}

static void
attach (const char *path)
{
  static const ompd_callbacks_t callbacks
      = { .alloc_memory = alloc_memory,
          .free_memory = free_memory,
          .sizeof_type = sizeof_type,
          .symbol_addr_lookup = find_symbol,
          .read_memory = read_memory,
          .device_to_host = convert,
          .host_to_device = convert,
          .get_thread_context_for_thread_id = find_thread };
  void *library = dlopen (path, RTLD_NOW);
  if (!library)
    errx (1, "%s", dlerror ());
#define AS_LOOKUP(name) ompd.name = dlsym (library, "ompd_" #name);
  ROUTINES (AS_LOOKUP)
  must (ompd.initialize (201811, &callbacks));
  must (ompd.process_initialize ((void *)&pid, &space));
}

static ompd_thread_handle_t *
thread_handle (int number)
{
  ompd_thread_handle_t *thread;
  must (ompd.get_thread_handle (space, OMPD_THREAD_ID_LWP, 8,
                                &threads[number].lwp, &thread));
  return thread;
}

static ompd_word_t
state_of (ompd_thread_handle_t *thread)
{
  ompd_word_t state;
  ompd_wait_id_t wait_id;
  must (ompd.get_state (thread, &state, &wait_id));
  return state;
}

/* Return how many regions THREAD is in.  */
static int
walk_regions (ompd_thread_handle_t *thread)
{
  ompd_parallel_handle_t *region, *outer;
  must (ompd.get_curr_parallel_handle (thread, &region));
  for (int depth = 1;; depth++, region = outer)
    {
      ompd_rc_t rc = ompd.get_enclosing_parallel_handle (region, &outer);
      must (ompd.rel_parallel_handle (region));
      if (rc != ompd_rc_ok)
        return depth;
    }
}

/* Return the length of the generating chain of THREAD's task.  */
static int
walk_tasks (ompd_thread_handle_t *thread)
{
  ompd_task_handle_t *task, *parent;
  must (ompd.get_curr_task_handle (thread, &task));
  for (int depth = 1;; depth++, task = parent)
    {
      ompd_frame_info_t exit_frame, enter_frame;
      ompd_address_t function;
      must (ompd.get_task_frame (task, &exit_frame, &enter_frame));
      ompd.get_task_function (task, &function);
      ompd_rc_t rc = ompd.get_generating_task_handle (task, &parent);
      must (ompd.rel_task_handle (task));
      if (rc != ompd_rc_ok)
        return depth;
    }
}

static void
walk_all_threads (void)
{
  for (int i = 0; i < count; i++)
    {
      ompd_thread_handle_t *thread = thread_handle (i);
      state_of (thread);
      if (walk_regions (thread) != 2 || walk_tasks (thread) != 2)
        errx (1, "thread %d is not in one parallel region", i);
      must (ompd.rel_thread_handle (thread));
    }
}

static void
walk_nested_tasks (void)
{
  ompd_thread_handle_t *thread = thread_handle (0);
  if (walk_tasks (thread) != count + 2)
    errx (1, "the chain of tasks has the wrong length");
  must (ompd.rel_thread_handle (thread));
}

static int
compare_times (const void *a, const void *b)
{
  const double *first = a, *second = b;
  return (*first > *second) - (*first < *second);
}

static void
measure (void (*walk) (void))
{
  double times[ROUNDS];
  reads = 0;
  for (int i = 0; i < ROUNDS; i++)
    {
      double start = omp_get_wtime ();
      walk ();
      times[i] = omp_get_wtime () - start;
    }
  qsort (times, ROUNDS, sizeof *times, compare_times);
  printf ("%.1f %.0f\n", (double)reads / ROUNDS / count,
          times[ROUNDS / 2] * 1e6);
}

static void
introduce_thread (void)
{
  ompd_thread_context_t *self = &threads[omp_get_thread_num ()];
  self->lwp = gettid ();
  dlinfo (runtime, RTLD_DI_TLS_DATA, &self->tls);
}

static void
nest_tasks (int depth)
{
  if (depth == 0)
    {
      measure (walk_nested_tasks);
      return;
    }
#pragma omp task
  nest_tasks (depth - 1);
#pragma omp taskwait
}

static void
await_barrier (int number)
{
  ompd_thread_handle_t *thread = thread_handle (number);
  while ((state_of (thread) & ~0xf) != ompt_state_wait_barrier)
    sched_yield ();
  must (ompd.rel_thread_handle (thread));
}

int
main (int argc, char **argv)
{
  if (argc != 4 || (count = (int)strtol (argv[3], NULL, 10)) < 1)
    errx (2, "usage: ompd-walk LIBRARY threads|tasks COUNT");
  int team_size = strcmp (argv[2], "threads") == 0 ? count : 1;
  threads = calloc (team_size, sizeof *threads);
  pid = getpid ();
  load_symbols ();

#pragma omp parallel num_threads(team_size)
  {
    introduce_thread ();
#pragma omp barrier
#pragma omp master
    {
      attach (argv[1]);
      for (int i = 1; i < team_size; i++)
        await_barrier (i);
      if (strcmp (argv[2], "threads") == 0)
        measure (walk_all_threads);
      else
        nest_tasks (count);
    }
#pragma omp barrier
  }
  return 0;
}

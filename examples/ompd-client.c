/* A complete OMPD client.  It prints the state of each OpenMP thread of a
   stopped process, and the functions of the tasks that led there.

     cc ompd-client.c $(pkg-config --cflags --libs gompd) -o ompd-client
     ompd-client PID ADDRESS

   ADDRESS is that of GOMP_library_description in the process.  A debugger
   would look the symbol up instead.  */

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <omp-tools.h>
#include <ompd-types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNUSED __attribute__ ((unused))

/* The tool defines this type, and gets it back in each callback.  */
struct _ompd_aspace_cont
{
  int memory;
  ompd_addr_t descriptor;
};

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
sizeof_type (ompd_address_space_context_t *process UNUSED,
             ompd_device_type_sizes_t *sizes)
{
  *sizes = (ompd_device_type_sizes_t){ 1, 2,
                                       4, sizeof (long),
                                       8, sizeof (void *) };
  return ompd_rc_ok;
}

static ompd_rc_t
find_symbol (ompd_address_space_context_t *process,
             ompd_thread_context_t *thread UNUSED, const char *name,
             ompd_address_t *address, const char *file UNUSED)
{
  *address = (ompd_address_t){ ompd_segment_none, process->descriptor };
  return strcmp (name, "GOMP_library_description") == 0 ? ompd_rc_ok
                                                        : ompd_rc_error;
}

static ompd_rc_t
read_memory (ompd_address_space_context_t *process,
             ompd_thread_context_t *thread UNUSED, const ompd_address_t *from,
             ompd_size_t size, void *buffer)
{
  ssize_t got = pread (process->memory, buffer, size, (off_t)from->address);
  return got == (ssize_t)size ? ompd_rc_ok : ompd_rc_error;
}

/* For a target of the other byte order, reverse each unit.  */
static ompd_rc_t
device_to_host (ompd_address_space_context_t *process UNUSED, const void *from,
                ompd_size_t unit, ompd_size_t count, void *to)
{
  memcpy (to, from, unit * count);
  return ompd_rc_ok;
}

static void
print_thread (ompd_address_space_handle_t *space, int32_t lwp)
{
  ompd_thread_handle_t *thread;
  if (ompd_get_thread_handle (space, OMPD_THREAD_ID_LWP, 4, &lwp, &thread))
    return;
  ompd_word_t state = ompt_state_undefined;
  ompd_get_state (thread, &state, NULL);
  printf ("LWP %d: state %#" PRIx64 ", tasks", lwp, state);

  ompd_task_handle_t *task, *parent;
  for (ompd_rc_t rc = ompd_get_curr_task_handle (thread, &task);
       rc == ompd_rc_ok; task = parent)
    {
      ompd_address_t function = { 0 }; /* The initial task has none.  */
      ompd_get_task_function (task, &function);
      printf (" %#" PRIx64, function.address);
      rc = ompd_get_generating_task_handle (task, &parent);
      ompd_rel_task_handle (task);
    }
  putchar ('\n');
  ompd_rel_thread_handle (thread);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    errx (2, "usage: ompd-client PID ADDRESS");
  DIR *threads;
  ompd_address_space_context_t process = { -1, strtoull (argv[2], NULL, 16) };
  if (chdir ("/proc") != 0 || chdir (argv[1]) != 0
      || (process.memory = open ("mem", O_RDONLY)) < 0
      || !(threads = opendir ("task")))
    err (1, "process %s", argv[1]);

  ompd_callbacks_t callbacks = { .alloc_memory = alloc_memory,
                                 .free_memory = free_memory,
                                 .sizeof_type = sizeof_type,
                                 .symbol_addr_lookup = find_symbol,
                                 .read_memory = read_memory,
                                 .device_to_host = device_to_host };
  ompd_address_space_handle_t *space;
  if (ompd_initialize (201811, &callbacks)
      || ompd_process_initialize (&process, &space))
    errx (1, "there is no runtime at that address that libgompd can read");
  for (struct dirent *entry; (entry = readdir (threads));)
    print_thread (space, (int32_t)strtol (entry->d_name, NULL, 10));
  closedir (threads);
  ompd_rel_address_space_handle (space);
  return ompd_finalize ();
}

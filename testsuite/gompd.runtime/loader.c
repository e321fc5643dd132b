/* A program without OpenMP of its own loads the library that $PLUGIN names.
   Needs OMP_NUM_THREADS=3.  */

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include "support.h"

/* An allocator of the program's own, which RTLD_DEEPBIND hides from the
   runtime but not from the C library.  Mixing the two is fatal.  */

static _Alignas(16) char arena[64 << 20];
static size_t arena_used;
static bool use_arena;

void *__libc_malloc (size_t), __libc_free (void *);

void *
malloc (size_t size)
{
  if (!use_arena)
    return __libc_malloc (size);
  return arena + 16
         + __atomic_fetch_add (&arena_used, (size + 31) & -16,
                               __ATOMIC_RELAXED);
}

void
free (void *memory)
{
  if ((uintptr_t)memory - (uintptr_t)arena >= sizeof arena)
    __libc_free (memory);
}

static int
call (void *library, const char *name)
{
  CHECK (library);
  int (*function) (void) = dlsym (library, name);
  CHECK (function);
  return function ();
}

static void *
use_plugin (void *flags)
{
  CHECK (!dlopen ("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD) || !flags);
  void *plugin = dlopen (getenv ("PLUGIN"), RTLD_NOW | (intptr_t)flags);
  CHECK (call (plugin, "plugin_threads") == 3);
  CHECK (dlclose (plugin) == 0);
  return NULL;
}

static void
unloading (void)
{
  for (int round = 0; round < 10; round++)
    {
      pthread_t thread;
      use_plugin (NULL);
      CHECK (pthread_create (&thread, NULL, use_plugin, NULL) == 0);
      pthread_join (thread, NULL);
    }
  AWAIT (process_status ("Threads:") <= 3);
}

static void
deep_binding (void)
{
  /* Naming environ here moves it to the program, and leaves the C library's
     own, which such a library would see, null.  */
  CHECK (environ);
  use_arena = true;
  use_plugin ((void *)RTLD_DEEPBIND);
}

/* Load the library at PATH anew, under another name.  */
static void *
load_copy (const char *path)
{
  char name[40];
  CHECK (path);
  int original = open (path, O_RDONLY), copy = memfd_create ("copy", 0);
  CHECK (sendfile (copy, original, NULL, 1 << 30) > 0);
  close (original);
  snprintf (name, sizeof name, "/proc/self/fd/%d", copy);
  return dlopen (name, RTLD_NOW);
}

static void
no_static_tls (void)
{
  while (load_copy (getenv ("GREEDY")))
    continue;
  CHECK (strstr (dlerror (), "static TLS"));
  unloading ();
}

static void
count_thread (void *count)
{
  bump (count);
}

/* Needs OMP_PROC_BIND=true.  */
static void
two_copies (void)
{
  cpu_set_t cpus;
  Dl_info file;
  CHECK (sched_getaffinity (0, sizeof cpus, &cpus) == 0);
  void *copies[2] = { dlopen ("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL) };
  CHECK (dladdr (dlsym (copies[0], "GOMP_parallel"), &file));
  copies[1] = load_copy (file.dli_fname);
  for (int i = 0; i < 2; i++)
    {
      int count = 0;
      CHECK (call (copies[i], "omp_get_num_places") == CPU_COUNT (&cpus));
      CHECK (call (copies[i], "omp_get_max_threads_") == 3);
      void (*parallel) (void (*) (void *), void *, unsigned, unsigned)
          = dlsym (copies[i], "GOMP_parallel");
      parallel (count_thread, &count, 0, 0);
      CHECK (count == 3);
      void (*set_threads) (int) = dlsym (copies[i], "omp_set_num_threads");
      set_threads (5);
    }
}

static const struct scenario scenarios[]
    = { { "unloading", unloading },
        { "deep-binding", deep_binding },
        { "no-static-tls", no_static_tls },
        { "two-copies", two_copies } };

RUN_SCENARIO (scenarios)

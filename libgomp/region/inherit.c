/* Letting a parked worker pass for a new thread.  */

#include <errno.h>
#include <link.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

#include "region/inherit.h"
#include "base/memory.h"
#include "base/self.h"
#include "env/place-list.h"
#include "sync/mutex.h"
#include "team/fork.h"

/* The floating-point environment.  fegetenv would take the maths library.  */
#if defined __x86_64__ || defined __i386__

struct float_state
{
  char x87[28];
  uint32_t sse;
};

static void
set_float_state (const struct float_state *state)
{
  __asm__ volatile("fldenv %0; ldmxcsr %1" ::"m"(state->x87), "m"(state->sse));
}

/* Storing the x87 state also masks all exceptions, so load it again.  */
static void
get_float_state (struct float_state *state)
{
  __asm__ volatile("fnstenv %0; fldenv %0; stmxcsr %1"
                   : "=m"(state->x87), "=m"(state->sse));
}

#elif defined __aarch64__

struct float_state
{
  uint64_t control, status;
};

static void
set_float_state (const struct float_state *state)
{
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" ::"r"(state->control),
                   "r"(state->status));
}

static void
get_float_state (struct float_state *state)
{
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                   : "=r"(state->control), "=r"(state->status));
}

#else

#include <fpu_control.h>

struct float_state
{
  fpu_control_t control;
};

static void
set_float_state (const struct float_state *state)
{
  _FPU_SETCW (state->control);
}

static void
get_float_state (struct float_state *state)
{
  _FPU_GETCW (state->control);
}

#endif

struct gomp_inheritance
{
  struct float_state floats;
  sigset_t blocked_signals;
  gomp_cpus cpus;
};

void
gomp_save_inheritance (struct gomp_team *team)
{
  if (!team->inheritance)
    team->inheritance = gomp_allocate (sizeof *team->inheritance);
  get_float_state (&team->inheritance->floats);
  pthread_sigmask (SIG_SETMASK, NULL, &team->inheritance->blocked_signals);
  /* With places, each worker is bound to its own.  */
  if (!gomp_settings.num_places)
    gomp_current_cpus (team->inheritance->cpus);
}

void
gomp_inherit (const struct gomp_team *team)
{
  const struct gomp_inheritance *inheritance = team->inheritance;
  set_float_state (&inheritance->floats);
  pthread_sigmask (SIG_SETMASK, &inheritance->blocked_signals, NULL);
  if (gomp_settings.num_places)
    return;
  /* Setting a mask costs far more than reading it.  */
  gomp_cpus cpus;
  gomp_current_cpus (cpus);
  if (!CPU_EQUAL_S (gomp_cpu_set_size, cpus, inheritance->cpus))
    sched_setaffinity (0, gomp_cpu_set_size, inheritance->cpus);
}

static bool
is_zeros (const char *bytes, size_t size)
{
  return !size || (!bytes[0] && memcmp (bytes, bytes + 1, size - 1) == 0);
}

/* The program's results cannot depend on the C library's caches, or on ours.
   In a static program all is one block, which therefore never passes.  */
static bool
is_exempt (const struct dl_phdr_info *module, size_t size)
{
  uintptr_t block = (uintptr_t)module->dlpi_tls_data;
  return (block == (uintptr_t)&gomp_tls_self && size == sizeof gomp_tls_self)
         || ((uintptr_t)&errno - block < size && *module->dlpi_name);
}

/* For dl_iterate_phdr.  A module's block is null until it is first used.  */
static int
has_changed_tls (struct dl_phdr_info *module, size_t size UNUSED,
                 void *argument UNUSED)
{
  const char *block = module->dlpi_tls_data;
  for (int i = 0; block && i < module->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &module->dlpi_phdr[i];
      if (segment->p_type != PT_TLS || is_exempt (module, segment->p_memsz))
        continue;
      const char *image = (const char *)module->dlpi_addr + segment->p_vaddr;
      return memcmp (block, image, segment->p_filesz) != 0
             || !is_zeros (block + segment->p_filesz,
                           segment->p_memsz - segment->p_filesz);
    }
  return false;
}

bool
gomp_tls_is_pristine (void)
{
  /* The C library's data is exempt below, but the program can see this.  */
  if (uselocale ((locale_t)0) != LC_GLOBAL_LOCALE)
    return false;

  /* Keys are small numbers, the lowest free one first, and one that is not in
     use has no value.  */
  for (pthread_key_t key = 0; key < _POSIX_THREAD_KEYS_MAX; key++)
    if (pthread_getspecific (key))
      return false;

  gomp_mutex_lock (&gomp_loader_mutex);
  bool changed = dl_iterate_phdr (has_changed_tls, NULL);
  gomp_mutex_unlock (&gomp_loader_mutex);
  return !changed;
}

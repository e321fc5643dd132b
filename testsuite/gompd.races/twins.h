/* Programs that come in pairs.  "PROGRAM NAME" runs a correct one, and
   "PROGRAM NAME racy" its twin, which lacks one construct.  Without arguments
   the program lists its names.  */

#ifndef TWINS_H
#define TWINS_H

#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool safe;

/* What the twins race for.  ThreadSanitizer remembers only a few accesses to
   each eight bytes, so it has those to itself.  */
static long data;

static inline void
use (long value)
{
  __asm__ volatile("" : : "r"(value));
}

/* These put steps in order without ThreadSanitizer's knowledge.  */

static int steps_done;

__attribute__ ((no_sanitize_thread, noinline, unused)) static void
end_step (void)
{
  __atomic_fetch_add (&steps_done, 1, __ATOMIC_SEQ_CST);
}

__attribute__ ((no_sanitize_thread, noinline, unused)) static void
await_steps (int count)
{
  while (__atomic_load_n (&steps_done, __ATOMIC_SEQ_CST) < count)
    sched_yield ();
}

struct twin
{
  const char *name;
  void (*run) (void);
};

static struct twin twins[100];
static int twin_count;

#define TWIN(name)                                                            \
  static void name (void);                                                    \
  __attribute__ ((constructor)) static void add_##name (void)                 \
  {                                                                           \
    twins[twin_count++] = (struct twin){ #name, name };                       \
  }                                                                           \
  static void name (void)

int
/* NOLINTNEXTLINE(misc-definitions-in-headers): each program is one file.  */
main (int argc, char **argv)
{
  safe = argc < 3;
  for (int i = 0; i < twin_count; i++)
    if (argc < 2)
      puts (twins[i].name);
    else if (strcmp (argv[1], twins[i].name) == 0)
      {
        twins[i].run ();
        return 0;
      }
  return argc >= 2;
}

#endif

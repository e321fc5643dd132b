/* What the tool supplies: the threads, and where each of them is.  */

#include <elf.h>
#include <string.h>

#include "position.h"

#define AARCH64_LINK_REGISTER 30

/* The routines that wait, by the start of their names.  */
static const struct
{
  const char *prefix;
  gompd_wait_kind_t kind;
} routines[] = {
  { "GOMP_parallel", gompd_wait_closing_barrier },
  { "GOMP_loop_end", gompd_wait_workshare_barrier },
  { "GOMP_sections_end", gompd_wait_workshare_barrier },
  { "GOMP_single_copy", gompd_wait_copyprivate },
  { "GOMP_critical_name_start", gompd_wait_named_critical },
  { "GOMP_doacross", gompd_wait_doacross },
  { "omp_set_lock", gompd_wait_lock },
  { "omp_set_nest_lock", gompd_wait_nest_lock },
  /* Of all routines that a body may end by jumping to, only a barrier cannot
     be told by the word that it waits on.  */
  { "", gompd_wait_barrier },
};

/* Return the row's own string for ROUTINE, which the tool need not keep.  */
static const char *
known_routine (const char *routine)
{
  for (size_t i = 0; routine && i < COUNT_OF (routines); i++)
    if (*routines[i].prefix ? strncmp (routine, routines[i].prefix,
                                       strlen (routines[i].prefix))
                                  == 0
                            : !*routine)
      return routines[i].prefix;
  return routine ? "another" : NULL;
}

static ompd_rc_t
begin_supply (space_t *space)
{
  REQUIRE (space->in_snapshot && space->stock->depth == 0, ompd_rc_bad_input);
  forget_model (space);
  return ompd_rc_ok;
}

ompd_rc_t
stock_supply_threads (space_t *space, const gompd_native_thread_t *threads,
                      size_t count)
{
  TRY (begin_supply (space));
  return fill_directory (&space->stock->directory, threads, count);
}

ompd_rc_t
stock_supply_position (space_t *space, int64_t lwp,
                       const gompd_position_t *position)
{
  struct stock *stock = space->stock;
  gompd_native_thread_t thread;
  TRY (begin_supply (space));
  TRY (look_up_thread (&space->target, &stock->build.image, &stock->directory,
                       BY_LWP, lwp, &thread));
  uint64_t number;
  if (!map_find (&stock->positions_by_lwp, lwp, &number))
    {
      TRY (make_room (&stock->positions, sizeof *stock->positions,
                      stock->position_count, &stock->position_capacity));
      TRY (map_add (&stock->positions_by_lwp, lwp, stock->position_count + 1));
      number = ++stock->position_count;
    }
  stock->positions[number - 1] = *position;
  stock->positions[number - 1].routine = known_routine (position->routine);
  return ompd_rc_ok;
}

ompd_rc_t
find_position (space_t *space, int64_t lwp, struct position *position)
{
  const struct stock *stock = space->stock;
  const struct image *image = &stock->build.image;
  uint64_t number;
  if (!map_find (&stock->positions_by_lwp, lwp, &number))
    return ompd_rc_ok;
  const gompd_position_t *supplied = &stock->positions[number - 1];

  position->is_known = true;
  position->has_routine = supplied->routine != NULL;
  for (size_t i = 0; i < COUNT_OF (routines); i++)
    if (supplied->routine == routines[i].prefix)
      position->routine = routines[i].kind;

  /* On AArch64 it sleeps in the C library's syscall, which is a leaf.  */
  bool in_own_code
      = image_contains (image, supplied->pc)
        || (supplied->futex && image->machine == EM_AARCH64
            && image_contains (image,
                               supplied->registers[AARCH64_LINK_REGISTER]));
  position->in_runtime = in_own_code || position->has_routine;
  if (!in_own_code)
    return ompd_rc_ok;
  position->watch = (struct watch){ supplied->futex, supplied->futex_value };
  return supplied->futex
             ? ompd_rc_ok
             : find_spin (&space->target, image, supplied, &position->watch);
}

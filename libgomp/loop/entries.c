/* The entry points for loops and sections.  There is one for each combination
   of index type, schedule and ordering, and each only describes its loop.  */

#include "base/iterations.h"
#include "base/self.h"
#include "debug/events.h"
#include "loop/doacross.h"
#include "loop/loop.h"
#include "loop/ordered.h"
#include "loop/scratch.h"
#include "records.h"
#include "region/parallel.h"
#include "task/barrier.h"
#include "team/thread.h"

typedef unsigned long long ull;

enum
{
  STATIC = GOMP_SCHEDULE_STATIC,
  DYNAMIC = GOMP_SCHEDULE_DYNAMIC,
  GUIDED = GOMP_SCHEDULE_GUIDED,
  RUNTIME = GOMP_SCHEDULE_RUNTIME
};

/* The schedule that the general entry points get as a number.  "auto" stands
   for "runtime".  The top bit says monotonic, which every loop is.  */
static unsigned
decode_schedule (long code)
{
  unsigned kind = code & 7;
  return kind == GOMP_SCHEDULE_AUTO ? RUNTIME : kind;
}

INLINE struct gomp_loop_spec
scheduled (struct gomp_loop_spec spec, unsigned schedule, uint64_t chunk)
{
  spec.schedule = schedule;
  spec.chunk = chunk;
  return spec;
}

static struct gomp_member *
begin (const struct gomp_loop_spec *spec, uintptr_t *reductions,
       void **scratch)
{
  struct gomp_thread *self = gomp_self ();
  gomp_begin_loop (self->task->member, spec);
  gomp_equip_workshare (self, reductions, scratch);
  return self->task->member;
}

/* What differs between the index types.  Only a loop over "ull" is told its
   direction.  */
#define long_BOUNDS long start, long end, long step
#define long_LOOP gomp_signed_loop (start, end, step)
#define long_ARGUMENTS start, end, step
#define ull_BOUNDS bool up, ull start, ull end, ull step
#define ull_LOOP gomp_unsigned_loop (up, start, end, step)
#define ull_ARGUMENTS up, start, end, step

#define DEFINE_ENGINE(type, prefix)                                           \
  INLINE bool type##_chunk (struct gomp_thread *self, type *from, type *to)   \
  {                                                                           \
    struct gomp_member *member = self->task->member;                          \
    struct gomp_loop *loop = &member->loop;                                   \
    gomp_on_chunk_wanted (member, GOMP_CALL_SITE);                            \
    if (!gomp_next_chunk_quickly (self, member))                              \
      return false;                                                           \
    *from = loop->start + loop->first * loop->step;                           \
    *to = GOMP_LOOP_VALUE (loop, loop->last);                                 \
    return true;                                                              \
  }                                                                           \
                                                                              \
  static bool type##_next (type *from, type *to)                              \
  {                                                                           \
    return type##_chunk (gomp_self_if_any (), from, to);                      \
  }                                                                           \
                                                                              \
  static bool type##_ordered_next (type *from, type *to)                      \
  {                                                                           \
    struct gomp_thread *self = gomp_self_if_any ();                           \
    GOMP_ENTER (self);                                                        \
    gomp_finish_ordered_chunk (self);                                         \
    return type##_chunk (self, from, to);                                     \
  }                                                                           \
                                                                              \
  /* Without FROM, the compiled code schedules the loop itself.  */           \
  static bool type##_start (type##_BOUNDS, unsigned schedule, bool ordered,   \
                            type chunk, type *from, type *to,                 \
                            uintptr_t *reductions, void **scratch)            \
  {                                                                           \
    struct gomp_loop_spec spec                                                \
        = scheduled (type##_LOOP, schedule, chunk > 0 ? chunk : 0);           \
    spec.ordered = ordered;                                                   \
    struct gomp_member *member = begin (&spec, reductions, scratch);          \
    if (from)                                                                 \
      return type##_chunk (gomp_self_if_any (), from, to);                    \
    member->loop.kind = GOMP_LOOP_NONE;                                       \
    return true;                                                              \
  }                                                                           \
                                                                              \
  static bool type##_doacross (                                               \
      unsigned dimensions, const type *counts, unsigned schedule, type chunk, \
      type *from, type *to, uintptr_t *reductions, void **scratch)            \
  {                                                                           \
    struct gomp_loop_spec spec = scheduled (                                  \
        gomp_unsigned_loop (true, 0, counts[0] > 0 ? counts[0] : 0, 1),       \
        schedule, chunk > 0 ? chunk : 0);                                     \
    spec.doacross = true;                                                     \
    struct gomp_member *member = begin (&spec, reductions, scratch);          \
    uint64_t *copy = gomp_begin_doacross (gomp_self_if_any (), dimensions);   \
    for (unsigned i = 0; i < dimensions; i++)                                 \
      copy[i] = counts[i];                                                    \
    gomp_measure_doacross (&member->loop);                                    \
    return !from || type##_chunk (gomp_self_if_any (), from, to);             \
  }                                                                           \
                                                                              \
  EXPORT bool prefix##_start (type##_BOUNDS, long code, type chunk,           \
                              type *from, type *to, uintptr_t *reductions,    \
                              void **scratch)                                 \
  {                                                                           \
    return type##_start (type##_ARGUMENTS, decode_schedule (code), false,     \
                         chunk, from, to, reductions, scratch);               \
  }                                                                           \
                                                                              \
  EXPORT bool prefix##_ordered_start (type##_BOUNDS, long code, type chunk,   \
                                      type *from, type *to,                   \
                                      uintptr_t *reductions, void **scratch)  \
  {                                                                           \
    return type##_start (type##_ARGUMENTS, decode_schedule (code), true,      \
                         chunk, from, to, reductions, scratch);               \
  }                                                                           \
                                                                              \
  EXPORT bool prefix##_doacross_start (                                       \
      unsigned dimensions, const type *counts, long code, type chunk,         \
      type *from, type *to, uintptr_t *reductions, void **scratch)            \
  {                                                                           \
    return type##_doacross (dimensions, counts, decode_schedule (code),       \
                            chunk, from, to, reductions, scratch);            \
  }

DEFINE_ENGINE (long, GOMP_loop)
DEFINE_ENGINE (ull, GOMP_loop_ull)

/* The "runtime" entry points take no chunk size.  */
#define CHUNKED_PARAMETER(type) , type chunk
#define CHUNKED_VALUE chunk
#define UNCHUNKED_PARAMETER(type)
#define UNCHUNKED_VALUE 0

#define DEFINE_PAIR(type, name, schedule, form, ordered, next)                \
  EXPORT bool name##_start (type##_BOUNDS form##_PARAMETER (type),            \
                            type *from, type *to)                             \
  {                                                                           \
    return type##_start (type##_ARGUMENTS, schedule, ordered, form##_VALUE,   \
                         from, to, NULL, NULL);                               \
  }                                                                           \
  EXPORT_ALIAS (name##_next, next);

#define DEFINE_DOACROSS(type, name, schedule, form)                           \
  EXPORT bool name##_start (unsigned dimensions,                              \
                            const type *counts form##_PARAMETER (type),       \
                            type *from, type *to)                             \
  {                                                                           \
    return type##_doacross (dimensions, counts, schedule, form##_VALUE, from, \
                            to, NULL, NULL);                                  \
  }

#define COMBINED_PARAMETERS(form)                                             \
  void (*fn) (void *), void *data, unsigned num_threads,                      \
      long_BOUNDS form##_PARAMETER (long)

#define RUN_COMBINED(run, schedule, form, flags)                              \
  struct gomp_loop_spec spec                                                  \
      = scheduled (long_LOOP, schedule, form##_VALUE > 0 ? form##_VALUE : 0); \
  run (&(struct gomp_parallel){ fn, data, num_threads, flags, &spec, NULL })

#define DEFINE_SCHEDULE(name, schedule, form)                                 \
  DEFINE_PAIR (long, GOMP_loop_##name, schedule, form, false, long_next)      \
  DEFINE_PAIR (ull, GOMP_loop_ull_##name, schedule, form, false, ull_next)    \
  EXPORT void GOMP_parallel_loop_##name (COMBINED_PARAMETERS (form),          \
                                         unsigned flags)                      \
  {                                                                           \
    RUN_COMBINED (gomp_parallel, schedule, form, flags);                      \
  }

#define DEFINE_MONOTONIC_SCHEDULE(name, schedule, form)                       \
  DEFINE_SCHEDULE (name, schedule, form)                                      \
  DEFINE_PAIR (long, GOMP_loop_ordered_##name, schedule, form, true,          \
               long_ordered_next)                                             \
  DEFINE_PAIR (ull, GOMP_loop_ull_ordered_##name, schedule, form, true,       \
               ull_ordered_next)                                              \
  DEFINE_DOACROSS (long, GOMP_loop_doacross_##name, schedule, form)           \
  DEFINE_DOACROSS (ull, GOMP_loop_ull_doacross_##name, schedule, form)        \
  EXPORT void GOMP_parallel_loop_##name##_start (COMBINED_PARAMETERS (form))  \
  {                                                                           \
    RUN_COMBINED (gomp_parallel_start, schedule, form, 0);                    \
  }

DEFINE_MONOTONIC_SCHEDULE (static, STATIC, CHUNKED)
DEFINE_MONOTONIC_SCHEDULE (dynamic, DYNAMIC, CHUNKED)
DEFINE_MONOTONIC_SCHEDULE (guided, GUIDED, CHUNKED)
DEFINE_MONOTONIC_SCHEDULE (runtime, RUNTIME, UNCHUNKED)
DEFINE_SCHEDULE (nonmonotonic_dynamic, DYNAMIC, CHUNKED)
DEFINE_SCHEDULE (nonmonotonic_guided, GUIDED, CHUNKED)
DEFINE_SCHEDULE (nonmonotonic_runtime, RUNTIME, UNCHUNKED)
DEFINE_SCHEDULE (maybe_nonmonotonic_runtime, RUNTIME, UNCHUNKED)

static void
end_loop (struct gomp_thread *self)
{
  struct gomp_loop *loop = &self->task->member->loop;
  loop->kind = GOMP_LOOP_NONE;
  if (unlikely (loop->doacross))
    gomp_end_doacross (self);
}

EXPORT void
GOMP_loop_end_nowait (void)
{
  end_loop (gomp_self ());
}

EXPORT bool
GOMP_loop_end_cancel (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  end_loop (self);
  return gomp_barrier (self, GOMP_WAIT_WORKSHARE_BARRIER);
}

EXPORT void
GOMP_loop_end (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  end_loop (self);
  gomp_barrier (self, GOMP_WAIT_WORKSHARE_BARRIER);
}

static struct gomp_loop_spec
describe_sections (unsigned count)
{
  struct gomp_loop_spec spec
      = scheduled (gomp_unsigned_loop (true, 0, count, 1), DYNAMIC, 1);
  spec.sections = true;
  return spec;
}

/* Return the number of a section, from 1, or 0 if none is left.  */
EXPORT unsigned
GOMP_sections_next (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  struct gomp_member *member = self->task->member;
  gomp_on_chunk_wanted (member, GOMP_CALL_SITE);
  return gomp_next_chunk (self, member) ? member->loop.last : 0;
}

EXPORT unsigned
GOMP_sections2_start (unsigned count, uintptr_t *reductions, void **scratch)
{
  struct gomp_loop_spec spec = describe_sections (count);
  begin (&spec, reductions, scratch);
  return GOMP_sections_next ();
}

EXPORT unsigned
GOMP_sections_start (unsigned count)
{
  return GOMP_sections2_start (count, NULL, NULL);
}

EXPORT void
GOMP_parallel_sections (void (*fn) (void *), void *data, unsigned num_threads,
                        unsigned count, unsigned flags)
{
  struct gomp_loop_spec spec = describe_sections (count);
  gomp_parallel (
      &(struct gomp_parallel){ fn, data, num_threads, flags, &spec, NULL });
}

EXPORT void
GOMP_parallel_sections_start (void (*fn) (void *), void *data,
                              unsigned num_threads, unsigned count)
{
  struct gomp_loop_spec spec = describe_sections (count);
  gomp_parallel_start (
      &(struct gomp_parallel){ fn, data, num_threads, 0, &spec, NULL });
}

EXPORT_ALIAS (GOMP_sections_end, GOMP_loop_end);
EXPORT_ALIAS (GOMP_sections_end_cancel, GOMP_loop_end_cancel);
EXPORT_ALIAS (GOMP_sections_end_nowait, GOMP_loop_end_nowait);

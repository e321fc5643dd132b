/* Random programs that mix tiny and long tasks and iterations, hold locks
   across task creation and waits, and wait for flags.  Each always ends on
   GCC's libgomp, in a team of at least two.  The tests check that it does on
   ours, and the benchmark compares the times.  */

#ifndef MIXED_PROGRAM_H
#define MIXED_PROGRAM_H

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

/* One stage of a program, with the random choices that shape it.  */
struct stage
{
  unsigned seed;
  int count;      /* Of tasks or iterations.  */
  int long_every; /* One in about this many pieces is long.  */
  int long_steps, tiny_steps;
  bool in_bursts; /* The long pieces come together.  */

  omp_lock_t lock;
  pthread_mutex_t mutex;
  bool uses_mutex;
  /* How often each piece has run, each in a cache line of its own.  */
  struct
  {
    _Alignas(64) int runs;
  } * pieces;
};

static void
compute (int steps)
{
  unsigned long value = 1;
  for (int i = 0; i < steps; i++)
    {
      value = value * 6364136223846793005u + 1;
      __asm__ volatile("" : "+r"(value));
    }
}

static void
run_piece (struct stage *stage, int i)
{
  unsigned hash = (stage->seed + (stage->in_bursts ? i / 8 : i)) * 2654435761u;
  compute ((hash >> 12) % stage->long_every ? stage->tiny_steps
                                            : stage->long_steps);
  __atomic_store_n (&stage->pieces[i].runs, stage->pieces[i].runs + 1,
                    __ATOMIC_RELEASE);
}

static void
await_piece (struct stage *stage, int i)
{
  while (!__atomic_load_n (&stage->pieces[i].runs, __ATOMIC_ACQUIRE))
    sched_yield ();
}

static void
lock (struct stage *stage)
{
  if (stage->uses_mutex)
    pthread_mutex_lock (&stage->mutex);
  else
    omp_set_lock (&stage->lock);
}

static void
unlock (struct stage *stage)
{
  if (stage->uses_mutex)
    pthread_mutex_unlock (&stage->mutex);
  else
    omp_unset_lock (&stage->lock);
}

static void
spawn_locking (struct stage *stage, int i)
{
#pragma omp task
  {
    lock (stage);
    unlock (stage);
    run_piece (stage, i);
  }
}

static void
stream (struct stage *stage)
{
  int pause = stage->seed % 2 * 500;
#pragma omp single
  for (int i = 0; i < stage->count; i++)
    {
      compute (pause);
#pragma omp task
      run_piece (stage, i);
      if (stage->seed % 3 == 0 && i % 50 == 0)
        {
#pragma omp taskyield
        }
    }
}

static void
chains (struct stage *stage)
{
#pragma omp single
  for (int i = 0; i < stage->count; i++)
#pragma omp task depend(inout : stage->pieces[i % (2 + stage->seed % 30)])
    run_piece (stage, i);
}

static void
divide (struct stage *stage, int first, int last, bool waits)
{
  if (last - first == 1)
    return run_piece (stage, first);
  int middle = first + 1 + (last - first - 2) / (2 + (first + last) % 3);
#pragma omp task
  divide (stage, first, middle, waits);
#pragma omp task
  divide (stage, middle, last, waits);
  if (waits)
    {
#pragma omp taskwait
    }
}

static void
tree (struct stage *stage)
{
#pragma omp single
  divide (stage, 0, stage->count, stage->seed % 2);
}

/* The creator holds a lock that only tasks outside its wait want.  A batch is
   small enough for libgomp to queue it whole.  */
static void
locked_batches (struct stage *stage)
{
  int batch = 4 + stage->seed % 50 * 2;
#pragma omp single
  for (int first = 0; first < stage->count; first += batch)
#pragma omp taskgroup
    {
      int last = first + batch < stage->count ? first + batch : stage->count;
      lock (stage);
      for (int i = first; i < last; i += 2)
        if (first / batch % 2)
          spawn_locking (stage, i);
        else
#pragma omp task
          spawn_locking (stage, i);
      if (first / batch % 2 == 0)
        {
#pragma omp taskwait
        }
#pragma omp taskgroup
      for (int i = first + 1; i < last; i += 2)
#pragma omp task if (first / batch % 2)
        run_piece (stage, i);
      unlock (stage);
    }
}

/* Tasks wait for older ones, and for their creator to have gone on.  */
static void
flag_batches (struct stage *stage)
{
  int batch = 3 + stage->seed % 100;
  for (int first = 0; first < stage->count; first += batch)
#pragma omp single
    {
      for (int i = first + 1; i < first + batch && i < stage->count; i++)
#pragma omp task
        {
          await_piece (stage, i % 7 ? first : i - 1);
          run_piece (stage, i);
        }
      run_piece (stage, first);
    }
}

static void
taskloops (struct stage *stage)
{
  int length = 10 + stage->seed % 400;
#pragma omp single
  for (int first = 0; first < stage->count; first += length)
#pragma omp taskloop grainsize(1)
    for (int i = first; i < first + length; i++)
      if (i < stage->count)
        run_piece (stage, i);
}

/* A few iterations wait for the next one.  */
static void
dynamic_loop (struct stage *stage)
{
#pragma omp for schedule(dynamic)
  for (int i = 0; i < stage->count; i++)
    {
      if (i % 1000 == 500 && i + 1 < stage->count)
        await_piece (stage, i + 1);
      run_piece (stage, i);
    }
}

static void
ordered_loop (struct stage *stage)
{
#pragma omp for schedule(dynamic) ordered
  for (int i = 0; i < stage->count; i++)
    {
      run_piece (stage, i);
#pragma omp ordered
      if (i && !stage->pieces[i - 1].runs)
        abort ();
    }
}

static void (*const stage_kinds[]) (struct stage *)
    = { stream,       chains,    tree,         locked_batches,
        flag_batches, taskloops, dynamic_loop, ordered_loop };

enum
{
  STAGE_KINDS = sizeof stage_kinds / sizeof *stage_kinds,
  MOST_PIECES = 4000
};

/* Run the stage of KIND that SEED describes.  Return whether each of its
   pieces ran once.  */
static bool
run_stage (int kind, unsigned seed)
{
  static __typeof (*((struct stage *)NULL)->pieces) pieces[MOST_PIECES];
  struct stage stage
      = { .mutex = PTHREAD_MUTEX_INITIALIZER, .pieces = pieces };
  stage.seed = rand_r (&seed);
  stage.count = 100 + rand_r (&seed) % (MOST_PIECES - 100);
  stage.long_every = 4 << rand_r (&seed) % 9;
  stage.long_steps = stage.long_every * (50 << rand_r (&seed) % 5);
  stage.tiny_steps = rand_r (&seed) % 3 * 40;
  stage.in_bursts = rand_r (&seed) % 2;
  stage.uses_mutex = rand_r (&seed) % 2;
  omp_init_lock (&stage.lock);
#pragma omp parallel
  stage_kinds[kind](&stage);

  bool right = true;
  for (int i = 0; i < stage.count; i++)
    {
      right &= pieces[i].runs == 1;
      pieces[i].runs = 0;
    }
  return right;
}

#endif

/* The front end's threads and frames, matched with the runtimes' threads.  */

#include "inspect/model/threads.h"

#include <elf.h>
#include <signal.h>

#include "inspect/model/registers.h"
#include "inspect/model/snapshot.h"
#include "inspect/stock/stock.h"

static uint64_t
own_lwp (const struct inspect_thread *ids)
{
  return ids->inner_lwp ? ids->inner_lwp : ids->lwp;
}

struct omp_thread *
find_omp_thread (struct runtime *runtime, const struct inspect_thread *ids)
{
  uint64_t key = ids->pthread ? ids->pthread : own_lwp (ids);
  ompd_thread_id_t kind
      = ids->pthread ? OMPD_THREAD_ID_PTHREAD : OMPD_THREAD_ID_LWP;
  ompd_thread_handle_t *handle;
  gompd_id_t id = 0;
  supply_stock_threads (runtime);
  if (key
      && succeeded (runtime,
                    ompd_get_thread_handle (runtime->space, kind, sizeof key,
                                            &key, &handle),
                    "its threads"))
    {
      gompd_thread_id (handle, &id);
      ompd_rel_thread_handle (handle);
    }
  return get_omp_thread (runtime, id);
}

/* A thread that several runtimes know can wait in only one of them.  */
static uint64_t
busyness (const struct omp_thread *omp)
{
  return !omp || !omp->task                  ? omp != NULL
         : omp->wait.kind != gompd_wait_none ? UINT64_MAX
                                             : 2ULL + omp->region->info.level;
}

struct omp_thread *
find_busy_omp_thread (struct inspect_target *target,
                      const struct inspect_thread *ids)
{
  struct omp_thread *best = NULL;
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      struct omp_thread *omp = find_omp_thread (runtime, ids);
      if (busyness (omp) > busyness (best))
        best = omp;
    }
  return best;
}

static struct thread *
add_thread (struct state *state, const struct inspect_thread *ids)
{
  struct thread *thread = NEW (&state->arena, struct thread);
  thread->ids = *ids;
  thread->order = state->threads.count;
  PUSH (&state->arena, state->threads, thread);
  return thread;
}

void
inspect_reply_thread (struct inspect_target *target,
                      const struct inspect_thread *ids, const char *label)
{
  struct state *state = &target->state;
  struct thread *thread = add_thread (state, ids);
  thread->label = escape (&state->arena, label);
  thread->listed = true;
  map_put (&state->arena, &state->threads_by_id, ids->id, thread);
  if (own_lwp (ids))
    map_put (&state->arena, &state->threads_by_lwp, own_lwp (ids), thread);
  if (ids->pthread)
    map_put (&state->arena, &state->threads_by_pthread, ids->pthread, thread);
  target->reply = thread;
}

void
inspect_reply_more_threads (struct inspect_target *target)
{
  target->state.damage = "some threads may be missing";
}

int
inspect_is_crash (uint64_t pid, int number, int code, uint64_t sender)
{
  if (number == SIGTRAP)
    return code == SI_TKILL;
  /* A "kill" by another process only asks for a core file.  */
  return (number == SIGSEGV || number == SIGBUS || number == SIGILL
          || number == SIGFPE || number == SIGABRT || number == SIGSYS)
         && (code != SI_USER || sender == pid);
}

/* Whether the program's own code traps at ADDRESS, as for __builtin_trap on
   most CPUs but x86.  A debugger's breakpoint gives the same signal, but does
   not show in memory.  */
static bool
has_trap_instruction (struct inspect_target *target, uint64_t address)
{
  static const struct
  {
    int machine;
    uint32_t mask, instruction;
  } traps[] = { { EM_AARCH64, 0xffe0001f, 0xd4200000 }, /* brk */
                { EM_PPC64, 0xf8000000, 0x08000000 },   /* tdi, twi */
                { EM_PPC64, 0xfc00077e, 0x7c000008 },   /* td, tw */
                { EM_RISCV, 0xffffffff, 0x00100073 },   /* ebreak */
                { EM_RISCV, 0x0000ffff, 0x00009002 } }; /* c.ebreak */
  uint64_t word;
  for (size_t i = 0; i < LENGTH (traps); i++)
    if (traps[i].machine == target->machine
        && read_integer (target, address, 4, &word)
        && (word & traps[i].mask) == traps[i].instruction)
      return true;
  return false;
}

void
inspect_reply_signal (struct inspect_target *target, int number, int code,
                      uint64_t sender, uint64_t address)
{
  struct thread *thread = target->reply;
  if (!inspect_is_crash (target->pid, number, code, sender)
      && !(number == SIGTRAP && code > 0
           && has_trap_instruction (target, address)))
    return;
  thread->ids.signal = number;
  thread->signal_code = code;
  /* Only the kernel's signals have an address.  */
  thread->ids.fault_address = code > 0 ? address : 0;
}

void
inspect_reply_kernel_state (struct inspect_target *target, int letter)
{
  struct thread *thread = target->reply;
  thread->kernel_state = (char)letter;
}

const struct list *
all_threads (struct inspect_target *target)
{
  if (!target->state.threads_listed)
    target->callbacks.list_threads (target->context);
  target->state.threads_listed = true;
  return &target->state.threads;
}

struct thread *
thread_of (struct runtime *runtime, gompd_id_t id)
{
  struct omp_thread *omp = get_omp_thread (runtime, id);
  if (!omp || omp->thread)
    return omp ? omp->thread : NULL;

  struct state *state = &runtime->target->state;
  all_threads (runtime->target);
  struct thread *thread
      = map_get (&state->threads_by_pthread, omp->info.pthread);
  if (!thread)
    {
      thread = map_get (&state->threads_by_lwp, omp->info.lwp);
      if (thread && thread->ids.pthread && omp->info.pthread
          && thread->ids.pthread != omp->info.pthread)
        thread = NULL;
    }
  /* A core from outside the process's PID namespace has other LWPs.  */
  if (!thread && omp->info.pthread)
    thread = thread_by_pthread (runtime->target, omp->info.pthread);
  /* Only damage gives a thread two parts in one runtime.  */
  for (struct omp_thread *other = thread ? thread->omp : NULL; other;
       other = other->next)
    if (other->runtime == runtime)
      thread = NULL;
  if (!thread)
    thread = add_thread (
        state, &(struct inspect_thread){ .lwp = omp->info.lwp,
                                         .pthread = omp->info.pthread });
  struct omp_thread **link = &thread->omp;
  while (busyness (*link) >= busyness (omp))
    link = &(*link)->next;
  omp->next = *link;
  *link = omp;
  return omp->thread = thread;
}

struct thread *
find_thread (struct inspect_target *target, const struct inspect_thread *ids)
{
  all_threads (target);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      struct omp_thread *omp = find_omp_thread (runtime, ids);
      if (omp)
        thread_of (runtime, omp->info.id);
    }
  return map_get (&target->state.threads_by_id, ids->id);
}

struct thread *
thread_by_lwp (struct inspect_target *target, uint64_t lwp)
{
  all_threads (target);
  return map_get (&target->state.threads_by_lwp, lwp);
}

struct thread *
thread_by_pthread (struct inspect_target *target, uint64_t pthread)
{
  struct state *state = &target->state;
  if (!state->pthreads_derived)
    FOR_EACH (struct thread, thread, *all_threads (target))
      if (thread->listed && pthread_of (target, thread))
        map_put (&state->arena, &state->threads_by_pthread,
                 pthread_of (target, thread), thread);
  state->pthreads_derived = true;
  return map_get (&state->threads_by_pthread, pthread);
}

static int
compare_threads (const void *a, const void *b)
{
  return COMPARE ((*(struct thread *const *)a)->order,
                  (*(struct thread *const *)b)->order);
}

void
sort_threads (struct list *threads)
{
  list_sort (threads, compare_threads);
  size_t kept = 0;
  for (size_t i = 0; i < threads->count; i++)
    if (!kept || threads->items[i] != threads->items[kept - 1])
      threads->items[kept++] = threads->items[i];
  threads->count = kept;
}

void
inspect_reply_frame (struct inspect_target *target, uint64_t pc, uint64_t sp,
                     uint64_t flags)
{
  struct thread *thread = target->reply;
  if (thread->frames.count < (size_t)thread->frame_limit)
    PUSH (&target->state.arena, thread->frames,
          (struct inspect_frame){ pc, sp, flags });
}

void
load_frames (struct inspect_target *target, struct thread *thread, int limit)
{
  if (!thread->listed || thread->ids.running || limit <= thread->frame_limit
      || thread->frames.count < (size_t)thread->frame_limit)
    return;
  thread->frames.items = NULL;
  thread->frames.count = 0;
  thread->frame_limit = limit;
  target->reply = thread;
  target->callbacks.list_frames (target->context, thread->ids.id, limit);
}

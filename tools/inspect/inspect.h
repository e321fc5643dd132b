/* libgompd-inspect: what the GDB and LLDB extensions and the gompd command
   share.  A front end supplies memory, symbols, threads and frames of a
   stopped process, and gets back text and answers.

   The library lies beside the runtime as libgompd-inspect.so and is private to
   one installation, so this interface has no version.  It is made for ctypes:
   there are no unions, bit-fields or structures passed by value, enumerations
   travel as int, and no memory changes hands.

   Text is UTF-8, with the target's control characters escaped.  Text and
   arrays that a call returns last until the next call on the same target.
   Only one thread at a time may use the library.  */

#ifndef INSPECT_H
#define INSPECT_H

#include <stdint.h>

#pragma GCC visibility push(default)

/* One process or core file, with any number of runtimes in it.  */
struct inspect_target;

/* What the front end supplies.  */

struct inspect_thread
{
  uint64_t id;        /* The front end's own, such as GDB's thread number.  */
  uint64_t lwp;       /* As the front end sees it; 0 if unknown.  */
  uint64_t inner_lwp; /* In its own PID namespace; 0 if unknown or the same. */
  uint64_t pthread;   /* Its pthread_t; 0 if unknown.  */
  uint64_t fault_address; /* The si_addr of SIGNAL; 0 if unknown.  */
  int32_t signal;  /* The fatal signal that it got, by Linux number, or 0.  */
  int32_t running; /* Not stopped, as in GDB's non-stop mode.  */
};

enum inspect_frame_flag
{
  /* PC is the next instruction to run, not a return address: the frame is the
     innermost one, or was interrupted by a signal.  */
  INSPECT_FRAME_EXACT = 1,
  INSPECT_FRAME_SIGNAL = 2 /* The trampoline that called a signal handler.  */
};

struct inspect_frame
{
  uint64_t pc, sp;
  uint64_t flags;
};

/* Each callback gets the CONTEXT given to inspect_open_process, and is called
   only when its answer is needed and not cached.  Those that return nothing
   answer by calling the inspect_reply function named, or not at all if they
   know nothing.  They must call no other function that takes the target.  */
struct inspect_callbacks
{
  /* Return 0 if all SIZE bytes were copied.  Reads are mostly whole pages.  */
  int (*read_memory) (void *context, uint64_t address, void *buffer,
                      uint64_t size);
  /* Likewise.  Only inspect_enable_breakpoints writes; may be null.  */
  int (*write_memory) (void *context, uint64_t address, const void *buffer,
                       uint64_t size);
  /* inspect_reply_address, for each module that defines the symbol NAME.  */
  void (*find_symbol) (void *context, const char *name);
  /* inspect_reply_module, for the file whose code or data is at ADDRESS.  */
  void (*find_module) (void *context, uint64_t address);
  /* inspect_reply_code, for the instruction at ADDRESS: once for each inlined
     function, innermost first, and then for the real one.  Return addresses
     have already been moved back into their call.  */
  void (*describe_code) (void *context, uint64_t address);
  /* inspect_reply_data, for the variable or function that ADDRESS lies in.  */
  void (*describe_data) (void *context, uint64_t address);
  /* inspect_reply_thread, for every thread, OpenMP or not.  */
  void (*list_threads) (void *context);
  /* inspect_reply_frame, innermost first, for up to LIMIT frames on the own
     stack of the thread with that ID: no inlined frames, no borrowed ones.  */
  void (*list_frames) (void *context, uint64_t id, int limit);

  /* The rest may be null, at the price of a poorer diagnosis.  */

  /* inspect_reply_register, for those of the null-terminated NAMES that the
     thread with that ID has in its innermost frame.  The names are GDB's, and
     replies for others are ignored.  A front end that can read /proc may add
     inspect_reply_system_call, or give only that.  */
  void (*list_registers) (void *context, uint64_t id,
                          const char *const *names);
  /* inspect_reply_module_range, for every loaded ELF file.  */
  void (*list_modules) (void *context);
  /* inspect_reply_child for each child process.  This is asked only if a
     thread waits for one.  */
  void (*describe_process) (void *context);
};

/* Arguments are copied.  An unknown string is null and an unknown line 0.  */
void inspect_reply_address (struct inspect_target *, uint64_t address);
void inspect_reply_module (struct inspect_target *, const char *path);
/* The library demangles symbols, and tidies up names like f._omp_fn.0.  */
void inspect_reply_code (struct inspect_target *, const char *function,
                         const char *file, int line);
void inspect_reply_data (struct inspect_target *, const char *symbol,
                         uint64_t offset);
/* LABEL is what the user calls the thread, such as "3" or "2.3".  Without one,
   text names it by its OpenMP number and LWP.  */
void inspect_reply_thread (struct inspect_target *,
                           const struct inspect_thread *, const char *label);
void inspect_reply_frame (struct inspect_target *, uint64_t pc, uint64_t sp,
                          uint64_t flags);
/* After inspect_reply_code: the name of the function that this one is nested
   in by its debug information.  Only that tells what the Fortran program is
   called whose regions are MAIN__._omp_fn.N.  */
void inspect_reply_enclosing (struct inspect_target *, const char *function);

/* From list_threads: there may be more, as in a truncated core.  Then no proof
   rests on the absence of a thread.  */
void inspect_reply_more_threads (struct inspect_target *);

/* These two add to the latest inspect_reply_thread.  */

/* The siginfo_t of its last signal, whatever that was: si_signo, si_code,
   si_pid and si_addr.  The library decides whether it stands for a crash.  */
void inspect_reply_signal (struct inspect_target *, int number, int code,
                           uint64_t sender, uint64_t address);
/* The letter for its state in /proc, from before it was stopped.  */
void inspect_reply_kernel_state (struct inspect_target *, int letter);

void inspect_reply_register (struct inspect_target *, const char *name,
                             uint64_t value);
/* The call that the thread is blocked in, with its six ARGUMENTS, as in
   /proc/PID/task/LWP/syscall.  A NUMBER of -1 means that it is in none.  */
void inspect_reply_system_call (struct inspect_target *, int64_t number,
                                const uint64_t *arguments);
/* START is the address of the ELF header, and END that after its last byte. */
void inspect_reply_module_range (struct inspect_target *, const char *path,
                                 uint64_t start, uint64_t end);
/* INNER_PID is as INNER_LWP of a thread.  */
void inspect_reply_child (struct inspect_target *, uint64_t pid,
                          uint64_t inner_pid, const char *name);
/* From list_threads: the signals with a handler, as SigCgt in /proc.  Bit 0 is
   signal 1.  */
void inspect_reply_caught_signals (struct inspect_target *, uint64_t mask);

/* Whether a signal stands for a crash of process PID.  The other arguments are
   those of inspect_reply_signal.  */
int inspect_is_crash (uint64_t pid, int number, int code, uint64_t sender);

/* The life of a target.  */

struct inspect_process
{
  uint64_t pid;
  const char *name; /* Of its program; may be null.  */
  int32_t machine;  /* As e_machine in ELF; 0 if unknown.  */
  int32_t pointer_size, big_endian;
};

/* This copies CALLBACKS and PROCESS, and calls no callback.  */
struct inspect_target *
inspect_open_process (const struct inspect_callbacks *callbacks, void *context,
                      const struct inspect_process *process);
void inspect_close (struct inspect_target *);

/* Drop cached memory, threads and frames.  Call this when the process has run
   or been written to; it is cheap.  */
void inspect_forget_state (struct inspect_target *);
/* Drop runtimes and symbols too: a library was loaded or unloaded.  */
void inspect_forget_symbols (struct inspect_target *);

/* One line, without a newline, that says why the last call failed.  */
const char *inspect_error (struct inspect_target *);

enum inspect_status
{
  INSPECT_READY,        /* There is at least one runtime that we can read.  */
  INSPECT_NO_RUNTIME,   /* No OpenMP runtime is loaded, or not yet.  */
  INSPECT_FOREIGN,      /* The stock libgomp, or another vendor's runtime.  */
  INSPECT_INCOMPATIBLE, /* Ours, but libgompd does not accept it.  */
  INSPECT_UNREADABLE    /* Ours, but its descriptor cannot be read.  */
};

/* Unless the result is INSPECT_READY, inspect_error says why there is nothing
   to show of OpenMP and what to do about it.  The views that need no runtime
   end with that message, and all other calls below fail with it, so there is
   no need to ask first.  */
int inspect_status (struct inspect_target *);

/* Text.  */

enum inspect_view
{
  INSPECT_VIEW_WHY,
  INSPECT_VIEW_THREADS, /* Marks THREAD, if given, with a star.  */
  INSPECT_VIEW_TEAMS,
  INSPECT_VIEW_TASKS,
  INSPECT_VIEW_LOCKS,
  INSPECT_VIEW_ICVS, /* As THREAD sees them.  */
  INSPECT_VIEW_ENV,
  INSPECT_VIEW_ANCESTRY, /* The generating chain of THREAD's task.  */
  INSPECT_VIEW_BACKTRACE /* THREAD's stack, folded, across threads.  */
};

/* Return VIEW as whole lines, or null on failure.  THREAD is the selected
   thread, or null if there is none.  */
const char *inspect_view (struct inspect_target *, int view,
                          const struct inspect_thread *thread);

/* The source name of the real function around ADDRESS, or null on failure.
   For the body of a construct, that is the function it is written in.  */
const char *inspect_function (struct inspect_target *, uint64_t address);

/* Questions.  Those that return int give 0, or -1 on failure.  The first two
   take a few reads however many threads there are, and call neither
   list_threads nor list_frames.  */

struct inspect_position
{
  /* What omp_get_thread_num, omp_get_num_threads and omp_get_level would
     return: 0, 1 and 0 on an idle thread or one that OpenMP does not know.  */
  int64_t thread_num, team_size, level;
  /* Entry points of the bodies of the current task and region, or 0.  In
     ompd_bp_parallel_begin, REGION_FUNCTION is that of the new region.  */
  uint64_t task_function, region_function;
  int64_t explicit_task; /* Whether the current task is an explicit one.  */
  /* The current task and its generating task, or 0.  These ids stay the same
     as long as the tasks live.  */
  uint64_t task, parent_task;
};

int inspect_position (struct inspect_target *, const struct inspect_thread *,
                      struct inspect_position *result);

/* Point *IDS to the unfinished explicit children of TASK, which
   inspect_position gave.  Return their number, or -1.  This reads all tasks.
 */
int inspect_children (struct inspect_target *, uint64_t task,
                      const uint64_t **ids);

struct inspect_crossing
{
  /* The encountering thread, by the ids that the runtime has for it.  */
  uint64_t lwp, pthread;
  /* Its registers inside the runtime's frame that runs the region.  That frame
     has saved all callee-saved registers, so ordinary unwinding goes on.  */
  uint64_t pc, sp, fp;
  /* Or go by way of a signal frame, so that the other stack may lie at any
     address: make the caller's pc BRIDGE_PC and its frame pointer BRIDGE_FP,
     and its unwind information yields the three registers above.  */
  uint64_t bridge_pc, bridge_fp;
  /* The worker has reached the region's closing barrier, so that the region
     can end under it if other threads run.  */
  int64_t may_end;
  uint64_t function; /* The region's, as in inspect_position.  */
  uint64_t site;     /* The return address of the call that started it.  */
};

/* Say whether a backtrace that began on THREAD goes on from the frame with PC
   and SP into another thread, and fill in RESULT if so.  That takes a worker's
   root frame, which in a nest may be another worker's than THREAD's.  Return 1
   to cross, and otherwise 0; this never fails, and is cheap for other pcs.  */
int inspect_cross (struct inspect_target *,
                   const struct inspect_thread *thread, uint64_t pc,
                   uint64_t sp, struct inspect_crossing *result);

/* A task that can be far from its generator.  The frames below it may hold
   another activation of the function that contains its directive, so a
   debugger that finds variables by frame must not borrow those.  */
struct inspect_stacked_task
{
  uint64_t function, region_function; /* As in inspect_position.  */
  int64_t borrowed;                   /* It is on another thread's stack.  */
  /* Its directive is known to be written inside that of its region, so the
     frames that met the region are the right ones for it too.  -1 if the
     runtime does not record that.  */
  int64_t in_region;
};

/* Point *TASKS to the deferred explicit tasks in THREAD's backtrace across
   threads, innermost first.  Return their number, or -1.  */
int inspect_stacked_tasks (struct inspect_target *,
                           const struct inspect_thread *thread,
                           const struct inspect_stacked_task **tasks);

/* Consecutive frames that show as one line.  */
struct inspect_fold
{
  int32_t first, count; /* Which frames.  */
  /* The directive in the spelling of its source, as "#pragma omp task" or
     "!$omp barrier", or a routine, as "omp_set_lock".  */
  const char *text;
  /* Null, or what to add, as "continues on thread 1" or "run in taskwait".  */
  const char *note;
  const char *file; /* Of the directive; may be null.  */
  int32_t line;
  int32_t crosses; /* Whether later frames are another thread's.  */
};

/* Find what to fold in the COUNT innermost FRAMES of THREAD's backtrace, as
   the debugger shows it: inlined and borrowed frames included.  Point *FOLDS
   to the folds, in order, and return their number, or -1.  Frames in no fold
   show as usual.

   COMPLETE says that there are no more frames.  Otherwise only the first
   *SETTLED are decided; to stay lazy, ask again with twice as many.  */
int inspect_fold (struct inspect_target *, const struct inspect_thread *thread,
                  const struct inspect_frame *frames, int count, int complete,
                  const struct inspect_fold **folds, int *settled);

struct inspect_parent
{
  uint64_t id;     /* Of the thread that runs the generating task.  */
  uint64_t pc, sp; /* Of its frame there, as list_frames gave them.  */
};

/* Find the generating task of the task that owns the frame with stack pointer
   SP in THREAD's backtrace; the frame may be a borrowed one.  It is a failure,
   with a message, if there is no such task or it has finished.  */
int inspect_parent (struct inspect_target *,
                    const struct inspect_thread *thread, uint64_t sp,
                    struct inspect_parent *result);

/* Make every runtime pass through its ompd_bp_* functions, as under
   OMP_DEBUG=enabled, or stop doing so.  Return whether any did before, or
   -1.  */
int inspect_enable_breakpoints (struct inspect_target *, int enable);

#pragma GCC visibility pop

#endif

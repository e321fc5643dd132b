/* The sources of waits, on a process that is made up of the fuzzer's input:
   its CPU, its threads' registers and frames, and its memory.  A byte stands
   for a value that means something to some source, so that short inputs get
   past the checks.  */

#include <elf.h>
#include <linux/futex.h>
#include <stdlib.h>

#include "check.h"
#include "inspect/model/nptl.h"
#include "inspect/model/registers.h"
#include "inspect/report.h"
#include "inspect/waits/sources.h"

#define THREADS 3
#define FRAMES 5
#define FIRST_TID 100

/* The address space.  A function's module is told by its address.  */
enum
{
  DATA = 0x20000,
  DATA_SIZE = 1024,
  DESCRIPTORS = 0x21000,
  DESCRIPTOR_SIZE = 1024,
  CODE = 0x22000,
  FUNCTION_SIZE = 64,
  END = 0x23000
};

static const struct function
{
  const char *module, *name;
} functions[] = {
  { "libc.so.6", NULL },
  { "libc.so.6", NULL },
  { "libc.so.6", "syscall" },
  { "libc.so.6", "pthread_mutex_lock" },
  { "libc.so.6", "pthread_rwlock_rdlock" },
  { "libc.so.6", "pthread_rwlock_wrlock" },
  { "libc.so.6", "pthread_cond_timedwait" },
  { "libc.so.6", "pthread_barrier_wait" },
  { "libc.so.6", "pthread_spin_lock" },
  { "libc.so.6", "pthread_once" },
  { "libc.so.6", "sem_wait" },
  { "libc.so.6", "malloc" },
  { "libc.so.6", "_IO_link_in" },
  { "libc.so.6", "wait4" },
  { "ld-linux.so", NULL },
  { "libgfortran.so.5", NULL },
  { "libstdc++.so.6", "__cxa_guard_acquire" },
  { "libstdc++.so.6", "_ZNSt28__atomic_futex_unsigned_base4waitEv" },
  { "python3", "PyGILState_Ensure" },
  { "program", "main" },
  { "program", NULL },
};

static const struct inspect_process processes[] = {
  { 1, "p", EM_X86_64, 8, 0 },  { 1, "p", EM_386, 4, 0 },
  { 1, "p", EM_AARCH64, 8, 0 }, { 1, "p", EM_S390, 8, 1 },
  { 1, "p", EM_PPC64, 8, 0 },   { 1, "p", EM_RISCV, 8, 0 },
};

struct input
{
  uint8_t process, symbols;
  struct
  {
    uint8_t style, number, registers[THREAD_POINTER_HIGH + 1];
    uint8_t frames[FRAMES][2];
  } threads[THREADS];
  uint8_t data[DATA_SIZE / 4];
};

static struct input input;
static struct inspect_target *target;
static uint8_t memory[END - DATA];

static uint64_t
value_of (uint8_t byte)
{
  static const int64_t special[] = { 0,
                                     1,
                                     2,
                                     3,
                                     4,
                                     6,
                                     16,
                                     32,
                                     64,
                                     128,
                                     FUTEX_WAIT_BITSET,
                                     FUTEX_WAIT_BITSET_PRIVATE,
                                     FUTEX_LOCK_PI_PRIVATE,
                                     0x10100,
                                     5000,
                                     FIRST_TID,
                                     FIRST_TID + 1,
                                     FIRST_TID + THREADS,
                                     FUTEX_WAITERS | FIRST_TID,
                                     DESCRIPTORS,
                                     DESCRIPTORS + DESCRIPTOR_SIZE,
                                     DESCRIPTORS + THREADS * DESCRIPTOR_SIZE,
                                     -1,
                                     -4,
                                     -512,
                                     -516,
                                     INT64_MIN,
                                     END - 4 };
  return byte >= 128               ? DATA + (byte - 128u) * 4
         : byte >= 96              ? CODE + (byte - 96u) * FUNCTION_SIZE
         : byte < LENGTH (special) ? (uint64_t)special[byte]
                                   : 0;
}

static void
store (uint64_t address, uint32_t value)
{
  for (int i = 0; i < 4; i++)
    memory[address - DATA + (target->big_endian ? 3 - i : i)] = value >> 8 * i;
}

static int
read_memory (void *context, uint64_t address, void *buffer, uint64_t size)
{
  (void)context;
  if (address < DATA || address > END || size > END - address)
    return -1;
  memcpy (buffer, memory + (address - DATA), size);
  return 0;
}

static const struct function *
function_at (uint64_t address)
{
  uint64_t index = (address - CODE) / FUNCTION_SIZE;
  return index < LENGTH (functions) ? &functions[index] : NULL;
}

static void
reply_symbol (void *context, const char *name)
{
  (void)context;
  for (size_t i = 0; i < LENGTH (functions); i++)
    if (functions[i].name && strcmp (functions[i].name, name) == 0)
      inspect_reply_address (target, CODE + i * FUNCTION_SIZE);
  if (input.symbols & 1 && strcmp (name, "__libc_start_main") == 0)
    inspect_reply_address (target,
                           CODE + (LENGTH (functions) - 1) * FUNCTION_SIZE);
  if (input.symbols & 2
      && (starts_with (name, "_IO_") || starts_with (name, "_rtld_")
          || starts_with (name, "_thread_db_")))
    inspect_reply_address (target, DATA + strlen (name) % 8 * 8);
}

static void
reply_module (void *context, uint64_t address)
{
  (void)context;
  if (function_at (address))
    inspect_reply_module (target, function_at (address)->module);
}

static void
describe_code (void *context, uint64_t address)
{
  (void)context;
  if (function_at (address))
    inspect_reply_code (target, function_at (address)->name, "f.cc",
                        (int)(address % 4));
}

static void
describe_data (void *context, uint64_t address)
{
  (void)context;
  if (function_at (address))
    inspect_reply_data (target, function_at (address)->name,
                        address % FUNCTION_SIZE);
  else if (input.symbols & 4)
    inspect_reply_data (target, "_ZGVZ1fvE1t", 0);
}

static void
list_threads (void *context)
{
  (void)context;
  for (uint64_t i = 0; i < THREADS; i++)
    inspect_reply_thread (
        target,
        &(struct inspect_thread){ .id = i,
                                  .lwp = FIRST_TID + i,
                                  .pthread
                                  = input.threads[i].style & 1
                                        ? DESCRIPTORS + i * DESCRIPTOR_SIZE
                                        : 0 },
        NULL);
}

static void
list_frames (void *context, uint64_t id, int limit)
{
  (void)context;
  for (int i = 0; i < input.threads[id].style >> 5 && i < FRAMES && i < limit;
       i++)
    {
      const uint8_t *frame = input.threads[id].frames[i];
      inspect_reply_frame (
          target, CODE + frame[0] % 32 * FUNCTION_SIZE + 8 + frame[0] / 64,
          value_of (frame[1]),
          (i ? 0 : INSPECT_FRAME_EXACT)
              | (frame[0] & 32 ? INSPECT_FRAME_SIGNAL : 0));
    }
}

/* The instruction for a system call is at the start of the code.  */
static void
list_registers (void *context, uint64_t id, const char *const *names)
{
  (void)context, (void)names;
  const struct call_abi *abi
      = find_call_abi (target->machine, target->pointer_size);
  uint8_t style = input.threads[id].style;
  uint64_t values[LENGTH (input.threads[id].registers)];
  for (size_t i = 0; i < LENGTH (values); i++)
    values[i] = value_of (input.threads[id].registers[i]);
  int number = input.threads[id].number;
  number = number < 128 ? call_by_function ("futex")->numbers[abi->numbering]
                        : (number - 128) * 3;
  values[style & 2 ? OVERWRITTEN : CALL_NUMBER] = number;
  values[PROGRAM_COUNTER] = CODE + (style & 4 ? abi->instruction_size : 0);
  if (style & 8)
    inspect_reply_system_call (target, number, values);
  for (size_t i = 0; i < LENGTH (values); i++)
    if (i != OVERWRITTEN || !(style & 16))
      inspect_reply_register (target, abi->registers[i], values[i]);
}

static void
check_wait (const struct wait *wait)
{
  bool has_holder = wait->holder_status == HOLDER_KNOWN
                    || wait->holder_status == HOLDER_LIKELY;
  CHECK (has_holder == (wait->holder != NULL));
  CHECK (!wait->asleep || (wait->held_up && !wait->open_ended));
  CHECK (!wait->timed || wait->open_ended);
  CHECK (wait->holder_lwp < FIRST_TID
         || wait->holder_lwp >= FIRST_TID + THREADS);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const struct inspect_callbacks callbacks
      = { read_memory,  NULL,          reply_symbol,
          reply_module, describe_code, describe_data,
          list_threads, list_frames,   .list_registers = list_registers };
  memset (&input, 0, sizeof input);
  memcpy (&input, data, size < sizeof input ? size : sizeof input);
  target = inspect_open_process (
      &callbacks, NULL, &processes[input.process % LENGTH (processes)]);

  memset (memory, 0, sizeof memory);
  for (size_t i = 0; i < sizeof input.data; i++)
    store (DATA + 4 * i, value_of (input.data[i]));
  for (uint64_t i = 0; i < THREADS; i++)
    store (tid_address (target, DESCRIPTORS + i * DESCRIPTOR_SIZE),
           FIRST_TID + i);
  /* A function can also pass for a table of functions.  */
  for (uint64_t at = CODE + FUNCTION_SIZE; at < END; at += FUNCTION_SIZE)
    store (at, at);
  memcpy (&memory[CODE - DATA],
          find_call_abi (target->machine, target->pointer_size)->instructions,
          4);

  inspect_capture (target, true);
  FOR_EACH (struct thread, thread, *all_threads (target))
    check_wait (wait_of_thread (target, thread));
  static FILE *sink;
  sink = sink ? sink : fopen ("/dev/null", "w");
  inspect_print_report (sink, target, false);
  inspect_print_graph (sink, target, 0);
  inspect_close (target);
  return 0;
}

/* Waits that are not on a futex: for a child, in the other system calls that
   block, and for a spin lock.  */

#include "inspect/waits/system/calls.h"

#include <elf.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inspect/model/facts.h"

static const struct child *
find_child (struct inspect_target *target, uint64_t pid, bool inner)
{
  FOR_EACH (struct child, child, process_facts (target)->children)
    if ((inner ? child->inner_pid : child->pid) == pid)
      return child;
  return NULL;
}

static const char *
name_child (struct inspect_target *target, const struct wait *wait)
{
  if (!wait->child)
    return NULL;
  const struct child *child = find_child (target, wait->child, false);
  return child && child->name
             ? SAY (target, "child process %" PRIu64 " (%s)", wait->child,
                    child->name)
             : SAY (target, "child process %" PRIu64, wait->child);
}

static const struct wait_kind child_kind
    = { "child", "for a child process", .name_object = name_child };

bool
find_child_wait (struct inspect_target *target, struct thread *thread,
                 struct wait *wait)
{
  const struct system_call *call = system_call_of (target, thread);
  const uint64_t *arguments = call->arguments;
  bool by_id = call->kind == CALL_WAITID;
  if ((!by_id && call->kind != CALL_WAIT4)
      || arguments[by_id ? 3 : 2] & WNOHANG)
    return false;
  *wait = (struct wait){ &child_kind, .held_up = true, .open_ended = true };

  /* Under QEMU, the first argument is either intact or the result, which for
     wait4 is the child too.  */
  int32_t pid = !by_id                  ? (int32_t)arguments[0]
                : arguments[0] == P_PID ? (int32_t)arguments[1]
                                        : 0;
  const struct list *children = &process_facts (target)->children;
  const struct child *child = pid > 0 ? find_child (target, pid, true)
                              : children->count == 1 ? children->items[0]
                                                     : NULL;
  wait->object = wait->child = child     ? child->pid
                               : pid > 0 ? (uint64_t)pid
                                         : 0;
  return true;
}

/* WAIT's DETAIL is its file descriptor plus 1, or 0.  */
static const char *
name_transfer (struct inspect_target *target, const struct wait *wait)
{
  static const char *const standard[]
      = { "standard input", "standard output", "standard error" };
  uint64_t descriptor = wait->detail - 1;
  const char *verb
      = strcmp (wait->kind->name, "read") == 0 ? "reading" : "writing to";
  return !wait->detail ? NULL
         : descriptor <= STDERR_FILENO
             ? SAY (target, "%s %s", verb, standard[descriptor])
             : SAY (target, "%s file descriptor %" PRIu64, verb, descriptor);
}

static const struct wait_kind activities[] = {
  [CALL_OTHER] = { "system_call", "in a system call", "in a system call" },
  [CALL_FUTEX] = { "futex", "on a futex", "waiting on a futex" },
  [CALL_SLEEP] = { "sleep", "for time to pass", "sleeping" },
  [CALL_PAUSE] = { "signal", "for a signal", "waiting for a signal" },
  [CALL_READ] = { "read", "for input", "reading", name_transfer },
  [CALL_WRITE] = { "write", "to write", "writing", name_transfer },
  [CALL_POLL] = { "poll", "for I/O", "waiting for I/O" },
  [CALL_ACCEPT] = { "accept", "for a connection", "waiting for a connection" },
  [CALL_CONNECT] = { "connect", "to connect", "connecting" },
  [CALL_OPEN] = { "open", "to open a file", "opening a file" },
  [CALL_FILE_LOCK]
  = { "file_lock", "for a file lock", "waiting for a file lock" },
  [CALL_RESTART] = { "sleep", "for time to pass", "sleeping" },
};

static bool
waits_for_file_lock (const struct system_call *call)
{
  /* These are flock's LOCK_SH and LOCK_EX, and fcntl's F_SETLKW, F_SETLKW64
     and F_OFD_SETLKW.  fcntl's 1 and 2 return at once.  */
  uint32_t command = call->arguments[1];
  return command == 1 || command == 2 || command == 7 || command == 14
         || command == 38;
}

bool
find_blocking_call (struct inspect_target *target, struct thread *thread,
                    struct wait *wait)
{
  const struct system_call *call = system_call_of (target, thread);
  enum call_kind kind = call->kind;
  if (kind == CALL_UNKNOWN
      && (thread->kernel_state == 'S' || thread->kernel_state == 'D'))
    kind = CALL_OTHER;
  else if (kind == CALL_FILE_LOCK && !waits_for_file_lock (call))
    kind = CALL_OTHER;
  /* A futex call that is left for us is no wait, unless its address is lost.
   */
  if (!activities[kind].name
      || (kind == CALL_FUTEX && (call->finished || !call->first_is_lost)))
    return false;
  *wait = (struct wait){ &activities[kind], .held_up = true,
                         .open_ended = true, .timed = call->timed };
  if ((kind == CALL_READ || kind == CALL_WRITE) && !call->first_is_lost)
    wait->detail = (uint64_t)(uint32_t)call->arguments[0] + 1;
  return true;
}

static const char *
name_spin_lock (struct inspect_target *target, const struct wait *wait)
{
  return wait->object ? name_variable (target, wait, "spin lock") : NULL;
}

static const struct wait_kind spin_lock
    = { "spin_lock", "for a spin lock", .name_object = name_spin_lock,
        "held by", .is_lock = true };

bool
find_spin_wait (struct inspect_target *target, struct thread *thread,
                struct wait *wait)
{
  if (system_call_of (target, thread)->kind != CALL_NONE)
    return false;
  load_frames (target, thread, 1);
  if (!thread->frames.count
      || !frame_matches (target, thread, 0, "pthread_spin_lock*"))
    return false;

  *wait = (struct wait){ &spin_lock, .holder_status = HOLDER_NOT_RECORDED,
                         .held_up = true };

  /* On most CPUs the argument stays in its register.  */
  const struct call_abi *abi
      = find_call_abi (target->machine, target->pointer_size);
  const char *name
      = target->machine == EM_386 ? "eax" : abi->registers[FIRST_ARGUMENT];
  uint64_t lock, word;
  if (read_register (target, thread, name, &lock)
      && read_integer (target, lock, 4, &word))
    {
      /* x86 counts down from 1, and the others set a word that was 0.  */
      bool is_x86 = target->machine == EM_X86_64 || target->machine == EM_386;
      wait->object = lock;
      wait->held_up = is_x86 ? (int32_t)word <= 0 : word != 0;
    }
  return true;
}

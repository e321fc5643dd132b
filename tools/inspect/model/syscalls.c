/* How each CPU makes a system call under Linux.  */

#include "inspect/model/syscalls.h"

#include <elf.h>
#include <string.h>

/* AArch64 and RISC-V share the kernel's generic numbers.  */
enum numbering
{
  X86_64,
  I386,
  GENERIC,
  S390X,
  PPC64
};

/* After the registers with a role come those that can hold the address of a
   lock on which a thread spins.  */
static const struct call_abi abis[] = {
  { EM_X86_64, 8, X86_64, CALL_NUMBER, 2,
    .instructions = { { 0x0f, 0x05 } }, /* syscall */
    .registers = { "rdi",      "rsi", "rdx",     "r10", "r8",  "r9",  "rax",
                   "orig_rax", "rip", "fs_base", "",    "rbx", "rcx", "rbp",
                   "rsp",      "r11", "r12",     "r13", "r14", "r15" } },
  /* A call by sysenter also returns to just after an int $0x80.  */
  { EM_386, 4, I386, CALL_NUMBER, 2,
    .instructions = { { 0xcd, 0x80 } }, /* int $0x80 */
    .registers = { "ebx", "ecx", "edx", "esi", "edi", "ebp", "eax", "orig_eax",
                   "eip", "gs_base", "", "esp" } },
  { EM_AARCH64, 8, GENERIC, FIRST_ARGUMENT, 4,
    .instructions = { { 0x01, 0, 0, 0xd4 } }, /* svc #0 */
    .registers
    = { "x0",    "x1",  "x2",  "x3",  "x4",  "x5",  "x8",  "",    "pc",
        "tpidr", "",    "sp",  "x6",  "x7",  "x19", "x20", "x21", "x22",
        "x23",   "x24", "x25", "x26", "x27", "x28", "x29", "x30" } },
  { EM_RISCV, 8, GENERIC, FIRST_ARGUMENT, 4,
    .instructions = { { 0x73, 0, 0, 0 } }, /* ecall */
    .registers
    = { "a0", "a1", "a2", "a3", "a4", "a5", "a7", "", "pc", "tp", "", "sp" } },
  { EM_S390, 8, S390X, FIRST_ARGUMENT, 2,
    .instructions = { { 0x0a, 0 } }, /* svc NUMBER */
    .operand = { 0, 0xff },
    .registers = { "r2", "r3", "r4", "r5", "r6", "r7", "r1", "orig_r2", "pc",
                   "acr1", "acr0", "r15" } },
  { EM_PPC64, 8, PPC64, FIRST_ARGUMENT, 4,
    .instructions = { { 2, 0, 0, 0x44 }, { 1, 0, 0, 0x44 } }, /* sc, scv 0 */
    .registers = { "r3", "r4", "r5", "r6", "r7", "r8", "r0", "orig_r3", "pc",
                   "r13", "", "r1" } },
};

const struct call_abi *
find_call_abi (int machine, int pointer_size)
{
  for (size_t i = 0; i < LENGTH (abis); i++)
    if (abis[i].machine == machine && abis[i].pointer_size == pointer_size)
      return &abis[i];
  return NULL;
}

static const struct blocking_call calls[] = {
  { "futex", CALL_FUTEX, 4, { 202, 240, 98, 238, 221 } },
  { "futex_time64", CALL_FUTEX, 4, { -1, 422, -1, -1, -1 } },
  { "restart_syscall", CALL_RESTART, 0, { 219, 0, 128, 7, 0 } },
  { "wait4", CALL_WAIT4, 0, { 61, 114, 260, 114, 114 } },
  { "waitpid", CALL_WAIT4, 0, { -1, 7, -1, -1, 7 } },
  { "waitid", CALL_WAITID, 0, { 247, 284, 95, 281, 272 } },
  { "clock_nanosleep", CALL_SLEEP, 3, { 230, 267, 115, 262, 248 } },
  { "clock_nanosleep_time64", CALL_SLEEP, 3, { -1, 407, -1, -1, -1 } },
  { "nanosleep", CALL_SLEEP, 1, { 35, 162, 101, 162, 162 } },
  { "pause", CALL_PAUSE, 0, { 34, 29, -1, 29, 29 } },
  { "sigsuspend", CALL_PAUSE, 0, { 130, 179, 133, 179, 178 } },
  { "sigtimedwait", CALL_PAUSE, 3, { 128, 177, 137, 177, 176 } },
  { "sigtimedwait_time64", CALL_PAUSE, 3, { -1, 421, -1, -1, -1 } },
  { "read", CALL_READ, 0, { 0, 3, 63, 3, 3 } },
  { "readv", CALL_READ, 0, { 19, 145, 65, 145, 145 } },
  { "pread64", CALL_READ, 0, { 17, 180, 67, 180, 179 } },
  { "recv", CALL_READ, 0, { -1, -1, -1, -1, 336 } },
  { "recvfrom", CALL_READ, 0, { 45, 371, 207, 371, 337 } },
  { "recvmsg", CALL_READ, 0, { 47, 372, 212, 372, 342 } },
  { "write", CALL_WRITE, 0, { 1, 4, 64, 4, 4 } },
  { "writev", CALL_WRITE, 0, { 20, 146, 66, 146, 146 } },
  { "pwrite64", CALL_WRITE, 0, { 18, 181, 68, 181, 180 } },
  { "send", CALL_WRITE, 0, { -1, -1, -1, -1, 334 } },
  { "sendto", CALL_WRITE, 0, { 44, 369, 206, 369, 335 } },
  { "sendmsg", CALL_WRITE, 0, { 46, 370, 211, 370, 341 } },
  { "poll", CALL_POLL, -3, { 7, 168, -1, 168, 167 } },
  { "ppoll", CALL_POLL, 3, { 271, 309, 73, 302, 281 } },
  { "ppoll_time64", CALL_POLL, 3, { -1, 414, -1, -1, -1 } },
  { "select", CALL_POLL, 5, { 23, 142, -1, 142, 142 } },
  { "pselect", CALL_POLL, 5, { 270, 308, 72, 301, 280 } },
  { "pselect_time64", CALL_POLL, 5, { -1, 413, -1, -1, -1 } },
  { "epoll_wait", CALL_POLL, -4, { 232, 256, -1, 251, 238 } },
  { "epoll_pwait", CALL_POLL, -4, { 281, 319, 22, 312, 303 } },
  { "epoll_pwait2", CALL_POLL, 4, { 441, 441, 441, 441, 441 } },
  { "accept", CALL_ACCEPT, 0, { 43, -1, 202, -1, 330 } },
  { "accept4", CALL_ACCEPT, 0, { 288, 364, 242, 364, 344 } },
  { "connect", CALL_CONNECT, 0, { 42, 362, 203, 362, 328 } },
  { "open", CALL_OPEN, 0, { 2, 5, -1, 5, 5 } },
  { "openat", CALL_OPEN, 0, { 257, 295, 56, 288, 286 } },
  { "flock", CALL_FILE_LOCK, 0, { 73, 143, 32, 143, 143 } },
  { "fcntl", CALL_FILE_LOCK, 0, { 72, 55, 25, 55, 55 } },
  { "fcntl64", CALL_FILE_LOCK, 0, { -1, 221, -1, -1, -1 } },
};

const struct blocking_call *
call_by_number (const struct call_abi *abi, int64_t number)
{
  for (size_t i = 0; number >= 0 && i < LENGTH (calls); i++)
    if (calls[i].numbers[abi->numbering] == number)
      return &calls[i];
  return NULL;
}

const struct blocking_call *
call_by_function (const char *symbol)
{
  size_t length = strcspn (symbol, "@");
  for (size_t i = 0; i < LENGTH (calls); i++)
    {
      size_t wanted = strlen (calls[i].name);
      if (wanted <= length
          && memcmp (symbol + length - wanted, calls[i].name, wanted) == 0
          && (wanted == length || symbol[length - wanted - 1] == '_'))
        return &calls[i];
    }
  return NULL;
}

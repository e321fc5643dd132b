/* How each CPU makes a system call under Linux.  */

#ifndef SYSCALLS_H
#define SYSCALLS_H

#include "inspect/containers.h"

#define MAX_ABI_REGISTERS 32

/* The first registers of every CPU's list have these roles.  */
enum
{
  FIRST_ARGUMENT,
  CALL_NUMBER = FIRST_ARGUMENT + 6,
  /* The kernel's copy of the register that the result overwrites: the number
     on x86, and elsewhere the first argument.  It is "" if there is none.  */
  OVERWRITTEN,
  PROGRAM_COUNTER,
  THREAD_POINTER,
  THREAD_POINTER_HIGH /* Only s390 splits it over two registers.  */
};

struct call_abi
{
  int machine, pointer_size;
  int numbering; /* Which of a call's NUMBERS is this CPU's.  */
  int result;    /* The register that gets the result.  */
  /* An instruction makes a call if the bits outside OPERAND are those of one
     of the INSTRUCTIONS.  If OPERAND has any bits set, they are the number. */
  int instruction_size;
  uint8_t instructions[2][4], operand[4];   /* In the order of memory.  */
  const char *registers[MAX_ABI_REGISTERS]; /* By GDB's names.  */
};

/* Return null for a CPU that we do not know.  */
const struct call_abi *find_call_abi (int machine, int pointer_size);

enum call_kind
{
  CALL_UNKNOWN, /* The front end has no registers for the thread.  */
  CALL_NONE,    /* It is in no system call, or in one that has finished.  */
  CALL_OTHER,
  CALL_FUTEX,
  CALL_WAIT4, /* Or waitpid, whose arguments start alike.  */
  CALL_WAITID,
  CALL_SLEEP,
  CALL_PAUSE, /* Or another call that only a signal ends.  */
  CALL_READ,  /* These two start with a file descriptor.  */
  CALL_WRITE,
  CALL_POLL, /* Or select, or epoll_wait.  */
  CALL_ACCEPT,
  CALL_CONNECT,
  CALL_OPEN,
  CALL_FILE_LOCK,
  /* A sleep, a poll or a futex wait with a timeout that the kernel resumed
     after an earlier stop.  The arguments are still the first call's.  */
  CALL_RESTART
};

#define NUMBERINGS 5

/* A system call that can block.  */
struct blocking_call
{
  const char *name;
  enum call_kind kind;
  /* Which argument, counted from 1, points to a timeout.  If this is negative,
     the argument is a number of milliseconds.  */
  int timeout;
  int16_t numbers[NUMBERINGS]; /* -1 where the call does not exist.  */
};

/* These return null for any other call.  */
const struct blocking_call *call_by_number (const struct call_abi *, int64_t);
/* SYMBOL is the C library's function, as "read" or "__libc_read".  */
const struct blocking_call *call_by_function (const char *symbol);

#endif

/* System calls without a C library.

   An audit module that used one would bring a second copy of it into every
   process.  That would double the cost of a start, and show debuggers two of
   each of its functions and variables.  */

#include "launch/kernel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* The sixth argument is always 0, which is the offset that mmap needs.  */
long
system_call (long number, long a, long b, long c, long d, long e)
{
#if defined __x86_64__
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = 0;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#elif defined __i386__
  __asm__ volatile("push %%ebp; xor %%ebp, %%ebp; int $0x80; pop %%ebp"
                   : "+a"(number)
                   : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                   : "memory", "cc");
  return number;
#else
#define ARGUMENTS(n, r0, r1, r2, r3, r4, r5)                                  \
  register long code __asm__(n) = number, x0 __asm__(r0) = a;                 \
  register long x1 __asm__(r1) = b, x2 __asm__(r2) = c;                       \
  register long x3 __asm__(r3) = d, x4 __asm__(r4) = e;                       \
  register long x5 __asm__(r5) = 0
#define OPERANDS                                                              \
  "+r"(code), "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3), "+r"(x4), "+r"(x5)
#if defined __aarch64__
  ARGUMENTS ("x8", "x0", "x1", "x2", "x3", "x4", "x5");
  __asm__ volatile("svc 0" : OPERANDS : : "memory");
#elif defined __s390x__
  ARGUMENTS ("r1", "r2", "r3", "r4", "r5", "r6", "r7");
  __asm__ volatile("svc 0" : OPERANDS : : "memory");
#elif defined __powerpc64__
  ARGUMENTS ("r0", "r3", "r4", "r5", "r6", "r7", "r8");
  __asm__ volatile("sc; bns+ 1f; neg %1, %1; 1:"
                   : OPERANDS
                   :
                   : "r9", "r10", "r11", "r12", "cr0", "ctr", "xer", "memory");
#else
  ARGUMENTS ("a7", "a0", "a1", "a2", "a3", "a4", "a5");
  __asm__ volatile("ecall" : OPERANDS : : "memory");
#endif
  return x0;
#endif
}

/* The calls that take the C library's struct stat64, and any size of file.  */
#ifdef __i386__
#define FSTAT SYS_fstat64
#define MMAP SYS_mmap2
#else
#define FSTAT SYS_fstat
#define MMAP SYS_mmap
#endif

static void *
map (size_t size, long protection, long flags, long fd)
{
#ifdef __s390x__
  long arguments[] = { 0, size, protection, flags, fd, 0 };
  long result = system_call (MMAP, (long)arguments, 0, 0, 0, 0);
#else
  long result = system_call (MMAP, 0, size, protection, flags, fd);
#endif
  return (unsigned long)result > -4096UL ? NULL : (void *)result;
}

void *
map_memory (size_t size)
{
  return map (size, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

void
unmap_memory (const void *start, size_t size)
{
  system_call (SYS_munmap, (long)start, size, 0, 0, 0);
}

static long
open_file (const char *path)
{
  return system_call (SYS_openat, AT_FDCWD, (long)path,
                      O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0, 0);
}

bool
map_file (const char *path, struct mapped_file *file)
{
  struct stat64 status = { 0 };
  long fd = open_file (path);
  if (fd < 0)
    return false;
  system_call (FSTAT, fd, (long)&status, 0, 0, 0);
  file->size = status.st_size;
  file->id = (struct file_id){ status.st_dev, status.st_ino };
  file->bytes = S_ISREG (status.st_mode)
                    ? map (file->size, PROT_READ, MAP_PRIVATE, fd)
                    : NULL;
  system_call (SYS_close, fd, 0, 0, 0, 0);
  return file->bytes != NULL;
}

size_t
read_file (const char *path, char *buffer, size_t size)
{
  long fd = open_file (path), count;
  size_t total = 0;
  if (fd < 0)
    return 0;
  while ((count = system_call (SYS_read, fd, (long)(buffer + total),
                               size - total, 0, 0))
         > 0)
    total += count;
  system_call (SYS_close, fd, 0, 0, 0, 0);
  return total;
}

/* System calls without a C library, and what else differs between CPUs.  */

#ifndef LAUNCH_KERNEL_H
#define LAUNCH_KERNEL_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The relocation that asks the dynamic loader for an offset in static TLS.  */
#if defined __x86_64__
#define STATIC_TLS_RELOCATION R_X86_64_TPOFF64
#elif defined __i386__
#define STATIC_TLS_RELOCATION R_386_TLS_TPOFF
#elif defined __aarch64__
#define STATIC_TLS_RELOCATION R_AARCH64_TLS_TPREL
#elif defined __s390x__
#define STATIC_TLS_RELOCATION R_390_TLS_TPOFF
#elif defined __powerpc64__
#define STATIC_TLS_RELOCATION R_PPC64_TPREL64
#elif defined __riscv && __riscv_xlen == 64
#define STATIC_TLS_RELOCATION R_RISCV_TLS_TPREL64
#else
#error "port this file and kernel.c to the CPU, or use --disable-tools"
#endif

/* Two names lead to the same file if these are equal.  */
struct file_id
{
  uint64_t device, inode;
};

struct mapped_file
{
  const char *bytes;
  size_t size;
  struct file_id id;
};

/* Return the result of system call NUMBER, or a negated error number.  */
long system_call (long number, long a, long b, long c, long d, long e);

/* Return SIZE bytes of zeros, or null.  */
void *map_memory (size_t size);
void unmap_memory (const void *, size_t size);
/* Map the whole file at PATH for reading; unmap_memory undoes that.  */
bool map_file (const char *path, struct mapped_file *);
/* Read up to SIZE bytes of a file that cannot be mapped.  Return how many.  */
size_t read_file (const char *path, char *buffer, size_t size);

#endif

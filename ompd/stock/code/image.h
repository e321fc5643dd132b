/* A little-endian ELF file as the dynamic linker has loaded it.  All that is
   read here survives stripping.  */

#ifndef OMPD_STOCK_IMAGE_H
#define OMPD_STOCK_IMAGE_H

#include "ompd/target.h"

#define MAX_VERSION_NAME 32

struct image
{
  int machine, pointer_size;
  ompd_addr_t start, end;
  ompd_addr_t bias; /* What loading has added to the file's addresses.  */
  uint64_t tls_size;
  /* Data that nothing writes to once it is relocated.  */
  ompd_addr_t relro_start, relro_end;

  /* The tables that the dynamic section names; 0 for those it lacks.  */
  ompd_addr_t symbols, strings, gnu_hash, hash, versions, relocations;
  uint64_t relocations_size;
};

static inline bool
image_contains (const struct image *image, ompd_addr_t address)
{
  return address >= image->start && address < image->end;
}

/* Find the file that has code at ADDRESS.  ompd_rc_incompatible if no header
   lies within a few megabytes before that.  */
ompd_rc_t load_image (const struct target *target, ompd_addr_t address,
                      struct image *image);

/* Set *ADDRESS to that of the symbol NAME that IMAGE exports, or to 0.  */
ompd_rc_t find_export (const struct target *target, const struct image *image,
                       const char *name, ompd_addr_t *address);

/* Set NAME, which has MAX_VERSION_NAME bytes, to the highest symbol version
   that IMAGE defines of the form "GOMP_1.2", or to "".  */
ompd_rc_t find_newest_version (const struct target *target,
                               const struct image *image, char *name);

/* Set *IS_TLS_SLOT to whether the dynamic linker stores at SLOT how far the
   image's thread-local storage is from the thread pointer.  Set *CONSISTENT to
   whether the relocated data is what the file's relocations say, which it is
   not if a core's data has been put together with another build's file.  */
ompd_rc_t check_relocations (const struct target *target,
                             const struct image *image, ompd_addr_t slot,
                             bool *is_tls_slot, bool *consistent);

/* The unsigned little-endian integer of SIZE bytes at BYTES.  */
uint64_t little_endian (const unsigned char *bytes, size_t size);

#endif

/* The target's memory, through a cache, and the callbacks of libgompd.  */

#ifndef MODEL_MEMORY_H
#define MODEL_MEMORY_H

#include "gompd.h"
#include "inspect/inspect.h"

extern const ompd_callbacks_t ompd_callbacks;
bool read_target (struct inspect_target *, uint64_t address, void *buffer,
                  size_t size);
/* Likewise, past the cache.  */
bool read_directly (struct inspect_target *, uint64_t address, void *buffer,
                    size_t size);
uint64_t decode_integer (const void *bytes, int size, bool big_endian);
/* Read an unsigned integer of SIZE bytes, at most 8.  */
bool read_integer (struct inspect_target *, uint64_t address, int size,
                   uint64_t *value);
bool read_pointer (struct inspect_target *, uint64_t address, uint64_t *value);

#endif

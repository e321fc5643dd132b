/* A hash map between 64-bit integers, in the tool's memory.  */

#ifndef OMPD_MAP_H
#define OMPD_MAP_H

#include "tool.h"

/* Starts as zeros.  */
struct map
{
  struct map_item *items;
  unsigned bits;
  size_t count;
};

/* Whether KEY is there.  If not, *VALUE becomes 0.  */
bool map_find (const struct map *map, uint64_t key, uint64_t *value);

/* Does nothing if KEY is 0 or already there.  */
ompd_rc_t map_add (struct map *map, uint64_t key, uint64_t value);

void map_clear (struct map *map);

#endif

/* A hash map with linear probing, at most half full.  */

#include <string.h>

#include "libgomp/codes.h"
#include "map.h"

#define FIRST_BITS 4
#define MAX_BITS 26

struct map_item
{
  uint64_t key, value;
};

static size_t
capacity (const struct map *map)
{
  return map->items ? (size_t)1 << map->bits : 0;
}

/* The item that has KEY, or else the empty one where it belongs.  */
static struct map_item *
probe (const struct map *map, uint64_t key)
{
  size_t i = gomp_hash (key, map->bits);
  while (map->items[i].key != key && map->items[i].key != 0)
    i = (i + 1) & (capacity (map) - 1);
  return &map->items[i];
}

static ompd_rc_t
grow (struct map *map)
{
  struct map larger
      = { NULL, map->items ? map->bits + 1 : FIRST_BITS, map->count };
  REQUIRE (larger.bits <= MAX_BITS, ompd_rc_nomem);
  size_t size = sizeof (struct map_item) << larger.bits;
  TRY (allocate (size, &larger.items));
  memset (larger.items, 0, size);
  for (size_t i = 0; i < capacity (map); i++)
    if (map->items[i].key != 0)
      *probe (&larger, map->items[i].key) = map->items[i];
  release (map->items);
  *map = larger;
  return ompd_rc_ok;
}

bool
map_find (const struct map *map, uint64_t key, uint64_t *value)
{
  struct map_item item = map->items ? *probe (map, key) : (struct map_item){};
  *value = item.value;
  return item.key != 0;
}

ompd_rc_t
map_add (struct map *map, uint64_t key, uint64_t value)
{
  if (map->count >= capacity (map) / 2)
    TRY (grow (map));
  struct map_item *item = probe (map, key);
  if (item->key != key)
    {
      *item = (struct map_item){ key, value };
      map->count++;
    }
  return ompd_rc_ok;
}

void
map_clear (struct map *map)
{
  release (map->items);
  *map = (struct map){ 0 };
}

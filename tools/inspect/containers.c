/* Memory and containers.  */

#include "inspect/containers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE ((size_t)32 * 1024)
#define FIRST_CAPACITY 4

struct arena_block
{
  struct arena_block *next;
  uint64_t data[];
};

struct map_slot
{
  uint64_t key;
  void *value;
};

void *
must (void *pointer)
{
  if (!pointer)
    {
      fputs ("gompd: out of memory\n", stderr);
      abort ();
    }
  return pointer;
}

static void *
add_block (struct arena *arena, size_t size)
{
  struct arena_block *block = must (calloc (1, sizeof *block + size));
  block->next = arena->blocks;
  arena->blocks = block;
  return block->data;
}

void *
arena_alloc (struct arena *arena, size_t size)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  /* Let the sanitizer see the bounds of each object.  */
  return add_block (arena, size);
#endif
  size = (size + 7) & ~(size_t)7;
  if (size > BLOCK_SIZE / 4)
    return add_block (arena, size);
  if (size >= arena->left)
    {
      arena->next = add_block (arena, BLOCK_SIZE);
      arena->left = BLOCK_SIZE;
    }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}

void
arena_clear (struct arena *arena)
{
  for (struct arena_block *block = arena->blocks, *next; block; block = next)
    {
      next = block->next;
      free (block);
    }
  *arena = (struct arena){ 0 };
}

char *
arena_format (struct arena *arena, const char *template, ...)
{
  char small[256];
  va_list args;
  va_start (args, template);
  size_t size = vsnprintf (small, sizeof small, template, args) + 1;
  va_end (args);
  char *text = arena_alloc (arena, size + 1);
  if (size <= sizeof small)
    return memcpy (text, small, size);
  va_start (args, template);
  vsnprintf (text, size, template, args);
  va_end (args);
  return text;
}

/* A vector's capacity is its count, rounded up to a power of two.  */
void *
vector_grow (struct arena *arena, void *items, size_t count, size_t size)
{
  if (!items)
    return arena_alloc (arena, FIRST_CAPACITY * size);
  if (count < FIRST_CAPACITY || (count & (count - 1)))
    return items;
  return memcpy (arena_alloc (arena, 2 * count * size), items, count * size);
}

void
list_sort (struct list *list, int (*compare) (const void *, const void *))
{
  if (list->count)
    qsort (list->items, list->count, sizeof *list->items, compare);
}

static uint64_t
mix (uint64_t key)
{
  key = (key ^ (key >> 32)) * 0x9e3779b97f4a7c15u;
  return key ^ (key >> 32);
}

static struct map_slot *
find_slot (const struct map *map, uint64_t key)
{
  for (size_t i = mix (key);; i++)
    {
      struct map_slot *slot = &map->slots[i & (map->capacity - 1)];
      if (!slot->value || slot->key == key)
        return slot;
    }
}

void *
map_get (const struct map *map, uint64_t key)
{
  return map->count ? find_slot (map, key)->value : NULL;
}

void
map_put (struct arena *arena, struct map *map, uint64_t key, void *value)
{
  if (4 * map->count >= 3 * map->capacity)
    {
      struct map old = *map;
      map->capacity = old.capacity ? 4 * old.capacity : 16;
      map->slots = NEW_ARRAY (arena, struct map_slot, map->capacity);
      for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
          *find_slot (map, old.slots[i].key) = old.slots[i];
    }
  struct map_slot *slot = find_slot (map, key);
  map->count += !slot->value;
  *slot = (struct map_slot){ key, value };
}

static uint64_t
hash_bytes (const char *bytes, size_t size)
{
  uint64_t hash = size;
  for (size_t i = 0; i < size; i += sizeof hash)
    {
      uint64_t word = 0;
      memcpy (&word, bytes + i,
              size - i < sizeof word ? size - i : sizeof word);
      hash = mix (hash + word);
    }
  return hash;
}

struct group *
group_for (struct arena *arena, struct groups *groups, const void *key,
           size_t size)
{
  uint64_t hash = hash_bytes (key, size);
  struct group *group;
  for (; (group = map_get (&groups->by_hash, hash)); hash++)
    if (group->key_size == size && memcmp (group->key, key, size) == 0)
      return group;
  group = NEW (arena, struct group);
  group->key = memcpy (arena_alloc (arena, size + 1), key, size);
  group->key_size = size;
  map_put (arena, &groups->by_hash, hash, group);
  PUSH (arena, groups->all, group);
  return group;
}

struct group *
group_for_text (struct arena *arena, struct groups *groups, const char *key)
{
  return group_for (arena, groups, key, strlen (key));
}

/* Memory and containers.  Almost everything lives in an arena and goes with
   it.  What a target can make us allocate is bounded, so that running out of
   memory is fatal here, as it is in the debuggers themselves.  */

#ifndef CONTAINERS_H
#define CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof (array) / sizeof *(array))
#define PRINTF(n) __attribute__ ((format (printf, n, (n) + 1)))

/* All of these types start out as zeros.  */

struct arena
{
  struct arena_block *blocks;
  char *next;
  size_t left;
};

/* Return POINTER, the result of an allocation, unless that failed.  */
void *must (void *pointer) __attribute__ ((returns_nonnull));

/* The memory is zeroed.  */
void *arena_alloc (struct arena *, size_t size)
    __attribute__ ((returns_nonnull));
void arena_clear (struct arena *);
char *arena_format (struct arena *, const char *template, ...) PRINTF (2);
#define NEW(arena, type) ((type *)arena_alloc (arena, sizeof (type)))
#define NEW_ARRAY(arena, type, count)                                         \
  ((type *)arena_alloc (arena, (count) * sizeof (type)))

#define VECTOR(type)                                                          \
  struct                                                                      \
  {                                                                           \
    type *items;                                                              \
    size_t count;                                                             \
  }

/* Return ITEMS, or a copy, with room for one more than COUNT.  */
void *vector_grow (struct arena *, void *items, size_t count, size_t size);
#define PUSH(arena, vector, ...)                                              \
  ((vector).items = vector_grow (arena, (vector).items, (vector).count,       \
                                 sizeof *(vector).items),                     \
   (vector).items[(vector).count] = (__VA_ARGS__), (void)(vector).count++)

/* A vector of pointers.  */
struct list
{
  void **items;
  size_t count;
};

#define FOR_EACH(type, item, list)                                            \
  for (type * item,                                                           \
       **item##_at = (type **)(list).items,                                   \
       **item##_end = item##_at ? item##_at + (list).count : NULL;            \
       item##_at != item##_end && (item = *item##_at, true); item##_at++)

/* COMPARE gets the addresses of two items.  */
void list_sort (struct list *, int (*compare) (const void *, const void *));
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* From numbers to pointers that are not null.  */
struct map
{
  struct map_slot *slots;
  size_t count, capacity;
};

void *map_get (const struct map *, uint64_t key);
void map_put (struct arena *, struct map *, uint64_t key, void *value);

/* Items sorted into groups by equal keys.  */
struct group
{
  const void *key; /* A copy, with a NUL after it.  */
  size_t key_size;
  struct list members;
  void *data; /* For the user.  */
};

struct groups
{
  struct map by_hash;
  struct list all; /* In order of first appearance.  */
};

/* Find or make the group for the SIZE bytes at KEY.  */
struct group *group_for (struct arena *, struct groups *, const void *key,
                         size_t size);
struct group *group_for_text (struct arena *, struct groups *,
                              const char *key);

#endif

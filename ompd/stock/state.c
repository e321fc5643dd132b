/* The life of the model.  */

#include <string.h>

#include "state.h"

#define BLOCK_SIZE 16384

struct block
{
  struct block *previous;
  size_t used, size;
  uint64_t words[];
};

ompd_rc_t
keep (space_t *space, size_t size, void *result)
{
  struct model *model = &space->stock->model;
  struct block *block = model->blocks;
  size = (size + 7) / 8 * 8;
  if (!block || size > block->size - block->used)
    {
      size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
      TRY (allocate (sizeof *block + room, &block));
      *block = (struct block){ model->blocks, 0, room };
      model->blocks = block;
    }
  void *start = memset (block->words + block->used / 8, 0, size);
  block->used += size;
  memcpy (result, &start, sizeof start);
  return ompd_rc_ok;
}

void *
kept (const struct map *map, gompd_id_t id)
{
  uint64_t value;
  map_find (map, id, &value);
  return (void *)(uintptr_t)value;
}

void
forget_model (space_t *space)
{
  struct model *model = &space->stock->model;
  while (model->blocks)
    {
      struct block *block = model->blocks;
      model->blocks = block->previous;
      release (block);
    }
  map_clear (&model->threads);
  map_clear (&model->regions);
  map_clear (&model->pool_owners);
  map_clear (&model->implicit_tasks);
  map_clear (&model->running_threads);
  map_clear (&model->tasks);
  map_clear (&model->tasks_by_record);
  map_clear (&model->taskgroups);
  map_clear (&model->unfinished);
  *model = (struct model){ 0 };
}

void
forget_stop (space_t *space)
{
  struct stock *stock = space->stock;
  if (stock->depth != 0)
    return;
  forget_model (space);
  stock->directory.is_current = false;
  stock->position_count = 0;
  map_clear (&stock->positions_by_lwp);
}

space_t *
enter_model (space_t *space)
{
  space->stock->depth++;
  return space;
}

void
leave_model (space_t *const *space)
{
  (*space)->stock->depth--;
  if (!(*space)->in_snapshot)
    forget_stop (*space);
}

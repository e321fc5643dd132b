/* Memory for the data of tasks, which the program reads and writes.  */

#ifndef GOMP_TSAN_MEMORY_H
#define GOMP_TSAN_MEMORY_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Like gomp_block_take and gomp_block_give.  But all that was done to the
   block before happens before the thread that takes it, so its reuse is never
   taken for a race.  */
void *gomp_take_task_data (size_t size);
void gomp_give_task_data (void *block, size_t size);

/* Free the blocks that the calling thread has kept.  */
void gomp_drop_task_data (void);

#pragma GCC visibility pop

#endif

/* The layouts of the releases of GCC's libgomp.  */

#include <string.h>

#include "layouts.h"

/* The offset and width of a field, or the size of a whole record.  */
struct row
{
  uint8_t record, field;
  uint16_t offset;
  int8_t width;
};

#define WHOLE_RECORD UINT8_MAX
#define SIZE(record, size)                                                    \
  {                                                                           \
    RECORD_##record, WHOLE_RECORD, size, 0                                    \
  }
#define FIELD(record, name, offset, width)                                    \
  {                                                                           \
    RECORD_##record, FIELD_INDEX (record, name), offset, width                \
  }
#define LAYOUT(version, pointer_size, tls_size, openmp_version, rows)         \
  {                                                                           \
    version, pointer_size, tls_size, openmp_version, rows, COUNT_OF (rows)    \
  }

#include "layouts.def"

/* No build of GCC 4.8 to 5 with DWARF is to be had, so these are written by
   hand, and tested on 4.8.5 and 5.2.  */

/* clang-format off */
#define OLD_ROWS                                                              \
  FIELD (thread, pending_work, 0, 8), FIELD (thread, team, 16, 8),            \
  FIELD (thread, workshare, 24, 8), FIELD (thread, num, 40, 4),               \
  FIELD (thread, level, 44, 4), FIELD (thread, active_level, 48, 4),          \
  SIZE (pool, 192), FIELD (pool, threads, 0, 8), FIELD (pool, size, 12, 4),   \
  FIELD (pool, last_team, 16, 8), FIELD (pool, dock, 68, 0),                  \
  SIZE (team, 1344), FIELD (team, size, 0, 4),                                \
  FIELD (team, outer_team, 8, 8), FIELD (team, outer_num, 32, 4),             \
  FIELD (team, outer_level, 36, 4), FIELD (team, outer_active_level, 40, 4),  \
  FIELD (team, total, 128, 4), FIELD (team, generation, 132, 4),              \
  FIELD (team, awaited_inner, 192, 4), FIELD (team, task_lock, 1280, -4),     \
  FIELD (team, queue, 1288, 0), FIELD (team, task_count, 1296, 4),            \
  SIZE (workshare, 128), FIELD (workshare, schedule, 0, 4),                   \
  FIELD (workshare, order, 32, 8), FIELD (workshare, turn, 48, 4),            \
  FIELD (workshare, lock, 64, 0), FIELD (workshare, next, 72, -8),            \
  FIELD (task, parent, 0, 8), FIELD (task, children, 8, 0),                   \
  FIELD (task, next_child, 16, 8), FIELD (task, next_queued, 32, 8),          \
  FIELD (icvs, nthreads, 0, 8), FIELD (icvs, run_sched, 8, 4),                \
  FIELD (icvs, run_sched_chunk, 12, -4),                                      \
  SIZE (queue, 8), FIELD (queue, ring, 0, 8)

static const struct row gcc_4_8_rows[] = {
  OLD_ROWS,
  SIZE (thread, 96), FIELD (thread, task, 72, 8),
  FIELD (thread, static_chunks, 64, 8),
  FIELD (thread, release, 80, 0), FIELD (thread, pool, 88, 8),
  FIELD (team, primary_release, 64, 0), FIELD (team, releases, 72, 8),
  FIELD (team, implicit_tasks, 1304, 0),
  SIZE (task, 104), FIELD (task, icvs, 48, 0), FIELD (task, function, 72, 8),
  FIELD (task, kind, 88, 4), FIELD (task, is_final, 94, 1),
  FIELD (task, taskwait_semaphore, 96, 0),
  SIZE (icvs, 24), FIELD (icvs, dyn, 16, 1),
};

static const struct row gcc_5_rows[] = {
  OLD_ROWS,
  SIZE (thread, 104), FIELD (thread, task, 80, 8),
  FIELD (thread, static_chunks, 72, 8),
  FIELD (thread, release, 88, 0), FIELD (thread, pool, 96, 8),
  FIELD (team, primary_release, 72, 0), FIELD (team, releases, 80, 8),
  FIELD (team, awaited_closing, 196, 4), FIELD (team, implicit_tasks, 1320, 0),
  SIZE (task, 176), FIELD (task, next_in_group, 48, 8),
  FIELD (task, taskgroup, 64, 8), FIELD (task, dependers, 72, 8),
  FIELD (task, taskwait, 88, 8), FIELD (task, dependence_count, 96, 8),
  FIELD (task, unmet_dependences, 104, 8), FIELD (task, icvs, 112, 0),
  FIELD (task, function, 152, 8), FIELD (task, kind, 168, 4),
  FIELD (task, is_final, 173, 1), FIELD (task, parent_waits, 175, 1),
  FIELD (task, dependences, 176, 0),
  SIZE (icvs, 40), FIELD (icvs, default_device, 16, -4),
  FIELD (icvs, thread_limit, 20, 4), FIELD (icvs, dyn, 24, 1),
  FIELD (icvs, bind, 26, 1),
  SIZE (taskwait, 32), FIELD (taskwait, dependence_count, 8, 8),
  FIELD (taskwait, semaphore, 24, 0),
  SIZE (taskgroup, 32), FIELD (taskgroup, outer, 0, 8),
  FIELD (taskgroup, queue, 8, 0), FIELD (taskgroup, cancelled, 17, 1),
  FIELD (taskgroup, semaphore, 20, 0),
  SIZE (dependence, 40), FIELD (dependence, location, 0, 8),
  FIELD (dependence, kind, 32, 1),
  SIZE (dependers, 16), FIELD (dependers, count, 0, 8),
  FIELD (dependers, tasks, 16, 0),
};
/* clang-format on */

static const struct layout old_layouts[] = {
  LAYOUT ("GOMP_3.0", 8, 100, 201107, gcc_4_8_rows),
  /* GCC 4.9 has no offloading, whose state is the rest of GCC 5's TLS.  */
  LAYOUT ("GOMP_4.0", 8, 108, 201307, gcc_5_rows),
  LAYOUT ("GOMP_4.0.1", 8, 120, 201307, gcc_5_rows),
};

static const struct layout *
search_layouts (const struct layout *layouts, size_t count,
                const char *version, int pointer_size)
{
  for (size_t i = 0; i < count; i++)
    if (layouts[i].pointer_size == pointer_size
        && strcmp (layouts[i].version, version) == 0)
      return &layouts[i];
  return NULL;
}

const struct layout *
find_layout (const char *version, int pointer_size)
{
  const struct layout *layout = search_layouts (
      generated_layouts, COUNT_OF (generated_layouts), version, pointer_size);
  return layout ? layout
                : search_layouts (old_layouts, COUNT_OF (old_layouts), version,
                                  pointer_size);
}

#define AS_FIELD_COUNT(name, type) sizeof (struct name##_record) / 8 - 1,

void
expand_layout (const struct layout *layout, struct shape *shapes)
{
  static const uint8_t field_counts[] = { RECORDS (AS_FIELD_COUNT) };
  for (int i = 0; i < RECORD_COUNT; i++)
    {
      shapes[i] = (struct shape){ .field_count = field_counts[i] };
      for (int j = 0; j < field_counts[i]; j++)
        shapes[i].fields[j].width = WIDTH_ABSENT;
    }
  for (size_t i = 0; i < layout->row_count; i++)
    {
      struct row row = layout->rows[i];
      if (row.field == WHOLE_RECORD)
        shapes[row.record].size = row.offset;
      else
        shapes[row.record].fields[row.field]
            = (struct field){ row.offset, row.width };
    }
  for (int i = 0; i < RECORD_COUNT; i++)
    measure_shape (&shapes[i]);
}

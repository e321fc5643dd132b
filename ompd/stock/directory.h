/* The threads of the process.  libgomp keeps no list of them, so they come
   from the tool, or else from glibc.  */

#ifndef OMPD_STOCK_DIRECTORY_H
#define OMPD_STOCK_DIRECTORY_H

#include "ompd/stock/code/image.h"
#include "ompd/map.h"

enum thread_key
{
  BY_LWP,
  BY_PTHREAD,
  BY_THREAD_POINTER,
  KEY_COUNT
};

/* Starts as zeros.  */
struct directory
{
  gompd_native_thread_t *threads;
  size_t count, capacity;
  struct map indexes[KEY_COUNT]; /* To a position in THREADS, plus one.  */
  /* THREADS was made since the target last ran.  Otherwise it is kept only to
     spare a walk through glibc's lists, and an entry is checked before use. */
  bool is_current;

  /* What glibc tells libthread_db, once it HAS_LOOKED.  */
  bool has_looked;
  ompd_addr_t lists[2];
  uint64_t link_offset, tid_offset, thread_pointer_offset;
};

/* Replace the threads of DIRECTORY by the tool's.  */
ompd_rc_t fill_directory (struct directory *directory,
                          const gompd_native_thread_t *threads, size_t count);

/* Make THREADS current.  It is empty if there is no way to find them.  */
ompd_rc_t update_directory (const struct target *target,
                            const struct image *image,
                            struct directory *directory);

/* ompd_rc_unavailable if there is no such thread.  */
ompd_rc_t look_up_thread (const struct target *target,
                          const struct image *image,
                          struct directory *directory, enum thread_key key,
                          uint64_t value, gompd_native_thread_t *thread);

void clear_directory (struct directory *directory);

#endif

/* The threads of the process, from the tool or from glibc's lists.  */

#include <elf.h>
#include <string.h>

#include "directory.h"
#include "ompd/cycle.h"

void
clear_directory (struct directory *directory)
{
  release (directory->threads);
  directory->threads = NULL;
  directory->count = directory->capacity = 0;
  directory->is_current = false;
  for (int key = 0; key < KEY_COUNT; key++)
    map_clear (&directory->indexes[key]);
}

static ompd_rc_t
add_thread (struct directory *directory, gompd_native_thread_t thread)
{
  EXPECT (directory->count < MAX_THREADS);
  TRY (make_room (&directory->threads, sizeof thread, directory->count,
                  &directory->capacity));
  directory->threads[directory->count++] = thread;
  const uint64_t keys[KEY_COUNT]
      = { [BY_LWP] = thread.lwp,
          [BY_PTHREAD] = thread.pthread,
          [BY_THREAD_POINTER] = thread.thread_pointer };
  for (int key = 0; key < KEY_COUNT; key++)
    if (keys[key])
      TRY (map_add (&directory->indexes[key], keys[key], directory->count));
  return ompd_rc_ok;
}

ompd_rc_t
fill_directory (struct directory *directory,
                const gompd_native_thread_t *threads, size_t count)
{
  clear_directory (directory);
  for (size_t i = 0; i < count; i++)
    if (threads[i].thread_pointer)
      TRY (add_thread (directory, threads[i]));
  directory->is_current = true;
  return ompd_rc_ok;
}

/* glibc describes a field to libthread_db as three 32-bit words, of which the
   last is its offset.  */
static ompd_rc_t
find_offset (const struct target *target, const char *name, uint64_t *offset)
{
  ompd_addr_t address;
  TRY (find_symbol_address (target, name, &address));
  return read_integer (target, address + 8, 4, offset);
}

/* Find the heads of glibc's two lists.  The first is for stacks that it did
   not allocate, and so ends with the main thread.  */
static ompd_rc_t
find_lists (const struct target *target, ompd_addr_t *lists)
{
  ompd_addr_t loader;
  uint64_t first, second;
  ompd_rc_t rc = find_symbol_address (target, "__nptl_rtld_global", &loader);
  if (rc == ompd_rc_incompatible)
    {
      /* Before glibc 2.34, they are variables of libpthread.  */
      TRY (find_symbol_address (target, "__stack_user", &lists[0]));
      return find_symbol_address (target, "stack_used", &lists[1]);
    }
  TRY (rc);
  TRY (read_integer (target, loader, target->pointer_size, &loader));
  TRY (find_offset (target, "_thread_db_rtld_global__dl_stack_user", &first));
  TRY (find_offset (target, "_thread_db_rtld_global__dl_stack_used", &second));
  REQUIRE (loader, ompd_rc_incompatible);
  lists[0] = loader + first;
  lists[1] = loader + second;
  return ompd_rc_ok;
}

static ompd_rc_t
look_at_glibc (const struct target *target, const struct image *image,
               struct directory *directory)
{
  TRY (find_lists (target, directory->lists));
  TRY (find_offset (target, "_thread_db_pthread_list",
                    &directory->link_offset));
  TRY (find_offset (target, "_thread_db_pthread_tid", &directory->tid_offset));
  if (image->machine == EM_AARCH64)
    {
      /* The thread pointer lies after glibc's descriptor, not at its start. */
      ompd_addr_t size;
      TRY (find_symbol_address (target, "_thread_db_sizeof_pthread", &size));
      TRY (read_integer (target, size, 4, &directory->thread_pointer_offset));
    }
  directory->has_looked = true;
  return ompd_rc_ok;
}

static ompd_rc_t
read_lwp (const struct target *target, const struct directory *directory,
          uint64_t pthread, int64_t *lwp)
{
  uint64_t value;
  TRY (read_integer (target, pthread + directory->tid_offset, -4, &value));
  *lwp = (int64_t)value;
  return ompd_rc_ok;
}

static ompd_rc_t
walk_list (const struct target *target, struct directory *directory,
           ompd_addr_t head, bool ends_with_main)
{
  ompd_addr_t link;
  TRY (read_integer (target, head, target->pointer_size, &link));
  for (struct cycle_check chain = { 0 }; link && link != head;)
    {
      gompd_native_thread_t thread
          = { .pthread = link - directory->link_offset };
      thread.thread_pointer
          = thread.pthread + directory->thread_pointer_offset;
      TRY (follow (&chain, link));
      TRY (read_integer (target, link, target->pointer_size, &link));
      TRY (read_lwp (target, directory, thread.pthread, &thread.lwp));
      thread.is_main = ends_with_main && link == head;
      /* One that has yet to start, or has ended, has no id.  */
      if (thread.lwp > 0)
        TRY (add_thread (directory, thread));
    }
  return ompd_rc_ok;
}

ompd_rc_t
update_directory (const struct target *target, const struct image *image,
                  struct directory *directory)
{
  if (directory->is_current)
    return ompd_rc_ok;
  clear_directory (directory);
  ompd_rc_t rc = directory->has_looked
                     ? ompd_rc_ok
                     : look_at_glibc (target, image, directory);
  if (rc != ompd_rc_incompatible)
    {
      TRY (rc);
      TRY (walk_list (target, directory, directory->lists[0], true));
      TRY (walk_list (target, directory, directory->lists[1], false));
    }
  directory->is_current = true;
  return ompd_rc_ok;
}

static bool
find_entry (const struct directory *directory, enum thread_key key,
            uint64_t value, gompd_native_thread_t *thread)
{
  uint64_t position;
  if (!map_find (&directory->indexes[key], value, &position))
    return false;
  *thread = directory->threads[position - 1];
  return true;
}

ompd_rc_t
look_up_thread (const struct target *target, const struct image *image,
                struct directory *directory, enum thread_key key,
                uint64_t value, gompd_native_thread_t *thread)
{
  if (!directory->is_current && directory->has_looked
      && find_entry (directory, key, value, thread))
    {
      /* The stack of a thread that has ended may be gone.  */
      int64_t lwp;
      if (read_lwp (target, directory, thread->pthread, &lwp) == ompd_rc_ok
          && lwp == thread->lwp)
        return ompd_rc_ok;
    }
  TRY (update_directory (target, image, directory));
  REQUIRE (find_entry (directory, key, value, thread), ompd_rc_unavailable);
  return ompd_rc_ok;
}

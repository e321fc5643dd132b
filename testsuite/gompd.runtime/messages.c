/* Ways to make the runtime warn or give up.  */

#include "support.h"

static void
warning (void)
{
#pragma omp error at(execution) severity(warning) message("take 100%s care")
}

static void
error (void)
{
#pragma omp parallel num_threads(2)
#pragma omp masked filter(1)
  {
#pragma omp error at(execution)
  }
}

static omp_allocator_handle_t
small_pool (omp_uintptr_t fallback)
{
  omp_alloctrait_t traits[]
      = { { omp_atk_pool_size, 100 }, { omp_atk_fallback, fallback } };
  return omp_init_allocator (omp_default_mem_space, 2, traits);
}

static void
abort_fallback (void)
{
  printf ("%p\n", omp_alloc (5000, small_pool (omp_atv_abort_fb)));
}

static void
allocate_clause (void)
{
  char text[5000] = "";
  omp_set_default_allocator (small_pool (omp_atv_null_fb));
#pragma omp parallel num_threads(1) firstprivate(text) allocate(text)
  puts (text);
}

static void
invalid_device (void)
{
  omp_target_free (omp_target_alloc (1, -4), -4);
}

static void
default_device (void)
{
#pragma omp target
  puts ("on the host");
}

static void
host_device (void)
{
#pragma omp target device(omp_get_initial_device())
  puts ("on the host");
}

static void
bad_format (void)
{
  for (int i = 0; i < 2; i++)
    omp_display_affinity ("%n %z %05n %{nope} %");
}

static void
display_env (void)
{
  omp_display_env (true);
}

static const struct scenario scenarios[]
    = { { "warning", warning },
        { "error", error },
        { "abort-fallback", abort_fallback },
        { "allocate-clause", allocate_clause },
        { "invalid-device", invalid_device },
        { "default-device", default_device },
        { "host-device", host_device },
        { "bad-format", bad_format },
        { "display-env", display_env } };

RUN_SCENARIO (scenarios)

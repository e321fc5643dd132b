/* Tells client.c what to expect of this program.  */

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <string.h>
#include <unwind.h>

#include "stage.h"

static __thread const struct mark *top;
static int reports, checks;

void
begin_mark (struct mark *mark, const struct mark *parent, bool implicit)
{
  void *function
      = _Unwind_FindEnclosingFunction (__builtin_return_address (0));
  CHECK (function);
  *mark = (struct mark){ .function = parent || !implicit ? function : NULL,
                         .generating = parent,
                         .scheduling = implicit ? NULL : top,
                         .below = top,
                         .implicit = implicit };
  top = mark;
}

void
end_mark (struct mark *mark)
{
  top = mark->below;
}

const struct mark *
current_mark (void)
{
  return top;
}

static void
say (const char *subject, const char *format, va_list arguments)
{
  char line[256];
  vsnprintf (line, sizeof line, format, arguments);
  /* One write, so that the lines of threads do not mix.  */
  dprintf (STDOUT_FILENO, "expect %s%s\n", subject, line);
}

void
expect (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  say ("", format, arguments);
  va_end (arguments);
}

void
expect_own (const char *format, ...)
{
  int prefix = strncmp (format, "gompd ", 6) == 0 ? 6 : 0;
  char subject[32];
  snprintf (subject, sizeof subject, "%.*s%d ", prefix, format, gettid ());
  va_list arguments;
  va_start (arguments, format);
  say (subject, format + prefix, arguments);
  va_end (arguments);
}

void
introduce (pid_t lwp)
{
  dprintf (STDOUT_FILENO, "lwp %d\n", lwp);
}

static void
expect_icv (const char *name, long value)
{
  expect_own ("%s = %ld", name, value);
  expect_own ("%s number = %ld", name, value);
}

static void
report_icvs (void)
{
  expect_icv ("dyn-var", omp_get_dynamic ());
  expect_icv ("default-device-var", omp_get_default_device ());
  expect_icv ("thread-limit-var", omp_get_thread_limit ());
  expect_icv ("structured-thread-limit-var", omp_get_thread_limit ());
  expect_icv ("max-active-levels-var", omp_get_max_active_levels ());
  expect_icv ("thread-num-var", omp_get_thread_num ());
  expect_icv ("final-task-var", omp_in_final ());
  expect_icv ("implicit-task-var", top->implicit);
  expect_icv ("explicit-task-var", !top->implicit);
  expect_icv ("def-allocator-var", (long)omp_get_default_allocator ());
  expect_icv ("league-size-var", omp_get_num_teams ());
  expect_icv ("team-num-var", omp_get_team_num ());

  static const char *const kinds[] = { "static", "dynamic", "guided", "auto" };
  omp_sched_t kind;
  int chunk;
  omp_get_schedule (&kind, &chunk);
  expect_own ("run-sched-var = %s%s,%d",
              kind & omp_sched_monotonic ? "monotonic:" : "",
              kinds[(kind & ~omp_sched_monotonic) - 1], chunk);
  expect_own ("run-sched-var number = none");
}

static void
report_regions (void)
{
  int level = omp_get_level ();
  for (int depth = 0; depth <= level; depth++)
    {
      expect_own ("region %d levels-var = %d", depth, level - depth);
      expect_own ("region %d team-size-var number = %d", depth,
                  omp_get_team_size (level - depth));
      expect_own ("region %d member %d belongs = 1", depth,
                  omp_get_ancestor_thread_num (level - depth));
    }
  expect_own ("region 0 active-levels-var = %d", omp_get_active_level ());
  expect_own ("region 0 member %d lwp = %d", omp_get_thread_num (), gettid ());
}

static void
report_chain (bool generating, bool waiting)
{
  const char *name = generating ? "generating" : "scheduling";
  int depth = 0;
  for (const struct mark *mark = top; mark;
       mark = generating ? mark->generating : mark->scheduling, depth++)
    {
      if (mark->function)
        expect_own ("%s %d function = %#jx", name, depth,
                    ADDRESS (mark->function));
      else
        expect_own ("%s %d function = none", name, depth);
      expect_own ("%s %d called = %d", name, depth, mark->function != NULL);
      expect_own ("%s %d frames ~ %#jx", name, depth, ADDRESS (mark));
      if (depth == 0 || !generating)
        expect_own ("%s %d entered = %d", name, depth, depth > 0 || waiting);
    }
  expect_own ("%s %d = none", name, depth);
}

static void
report (const char *state, const char *wait, pid_t awaited)
{
  bool waiting = strcmp (wait, "none") != 0;
  introduce (gettid ());
  expect_own ("lwp = %d", gettid ());
  expect_own ("pthread = %ju", ADDRESS (pthread_self ()));
  expect_own ("found by pthread = 1");
  expect_own ("state = ompt_state_%s", state);
  expect_own ("has wait id = %d", waiting);
  report_icvs ();
  report_regions ();
  /* In the closing barrier, the task's body has returned.  */
  if (strcmp (wait, "closing barrier") != 0)
    {
      report_chain (true, waiting);
      report_chain (false, waiting);
      if (waiting)
        expect_own ("gompd wait site + %#jx", ADDRESS (top->function));
    }

  expect_own ("gompd wait = %s", wait);
  expect_own ("gompd held up = %d", waiting);
  expect_own ("gompd awaited thread = %d", awaited);
  expect_own ("gompd thread id kept = 1");
  expect_own ("gompd task id kept = 1");
  expect_own ("gompd parallel id kept = 1");
  __atomic_fetch_add (&reports, 1, __ATOMIC_SEQ_CST);
}

void
report_working (void)
{
  report (omp_get_level () ? "work_parallel" : "work_serial", "none", 0);
}

void
report_waiting (const char *state, const char *wait, pid_t awaited)
{
  report (state, wait, awaited);
}

void
check_scene (const char *name, int threads)
{
  while (__atomic_load_n (&reports, __ATOMIC_SEQ_CST) < threads)
    sched_yield ();
  CHECK (__atomic_exchange_n (&reports, 0, __ATOMIC_SEQ_CST) == threads);
  dprintf (STDOUT_FILENO, "check %s\n", name);
  char go_on;
  CHECK (read (STDIN_FILENO, &go_on, 1) == 1);
  __atomic_fetch_add (&checks, 1, __ATOMIC_SEQ_CST);
}

void
pose (bool leads, const char *name, int threads)
{
  int before = __atomic_load_n (&checks, __ATOMIC_SEQ_CST);
  report_working ();
  if (leads)
    check_scene (name, threads);
  while (__atomic_load_n (&checks, __ATOMIC_SEQ_CST) == before)
    sched_yield ();
}

void
post (int *flag, int value)
{
  __atomic_store_n (flag, value, __ATOMIC_SEQ_CST);
}

int
await (const int *flag)
{
  while (!__atomic_load_n (flag, __ATOMIC_SEQ_CST))
    sched_yield ();
  return __atomic_load_n (flag, __ATOMIC_SEQ_CST);
}

/* Usage: client [-s IMAGE] PROGRAM [ARGUMENT...]

   Checks what libgompd says about PROGRAM against what that says of itself.
   Besides the lines that learn takes, PROGRAM prints:

     expect KEY = VALUE       the description has this line
     expect KEY ~ ADDRESS     its value is a range around ADDRESS
     expect KEY + FUNCTION    its value is an address in FUNCTION
     pid NUMBER               look at this child from now on
     check NAME               all that was expected holds now, or will soon

   After a check it waits for a byte of input.  With -s, the memory and the
   expectations of the last check are saved in IMAGE, so that "cat IMAGE" can
   stand in for PROGRAM.  */

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "tool.h"

/* Only turns a wrong answer into a failure.  */
#define PATIENCE_SECONDS 30

/* No function in the test programs is longer.  */
#define FUNCTION_SIZE 8192

static char *expected[4096];
static size_t expected_count;

static bool
matches (const char *value, char relation, const char *wanted)
{
  char *rest;
  uint64_t number = strtoull (value, &rest, 0);
  uint64_t end = strtoull (rest, NULL, 0);
  uint64_t address = strtoull (wanted, NULL, 0);
  if (relation == '~')
    return number <= address && (address < end || end == 0);
  if (relation == '+')
    return number - address < FUNCTION_SIZE;
  return strcmp (value, wanted) == 0;
}

static bool
holds (const struct description *description, const char *line, bool complain)
{
  if (!describe_extensions && strncmp (line, "gompd ", 6) == 0)
    return true;
  size_t length = strcspn (line, "=~+");
  char *key = strndup (line, length - 1);
  const char *value = value_of (description, key);
  free (key);
  bool good = value && matches (value, line[length], line + length + 2);
  if (!good && complain)
    printf ("expected %s, but found %s\n", line, value ? value : "nothing");
  return good;
}

/* Whether all expectations hold with CHILD stopped, unless that is 0.  */
static bool
attempt (pid_t child, bool complain)
{
  int status;
  if (child)
    {
      CHECK (kill (child, SIGSTOP) == 0);
      CHECK (waitpid (child, &status, WUNTRACED) == child
             && WIFSTOPPED (status));
      target.block_count = 0;
    }
  struct description description;
  describe (&description);
  CHECK (description.errors == 0);
  if (child)
    CHECK (kill (child, SIGCONT) == 0);

  bool good = true;
  for (size_t i = 0; i < expected_count && (good || complain); i++)
    good &= holds (&description, expected[i], complain);
  free_description (&description);
  return good;
}

static void
save (const char *path, const char *check)
{
  FILE *file = fopen (path, "w");
  CHECK (file);
  save_target (file);
  for (size_t i = 0; i < expected_count; i++)
    fprintf (file, "expect %s\n", expected[i]);
  fprintf (file, "%s\n", check);
  CHECK (fclose (file) == 0);
}

/* Threads take a moment to reach the waits that they have announced.  Each
   attempt stops them, so they get ever longer to run in between.  */
static bool
check (pid_t child)
{
  time_t limit = time (NULL) + PATIENCE_SECONDS;
  for (long yields = 1; child && time (NULL) < limit; yields *= 2)
    {
      if (attempt (child, false))
        return true;
      for (long i = 0; i < yields && time (NULL) < limit; i++)
        sched_yield ();
    }
  return attempt (child, true);
}

int
main (int argc, char **argv)
{
  const char *image = argc > 2 && strcmp (argv[1], "-s") == 0 ? argv[2] : NULL;
  FILE *input, *output;
  start_target (argv + (image ? 3 : 1), &input, &output);
  pid_t child = target.pid;
  signal (SIGPIPE, SIG_IGN);

  bool from_image = false;
  char line[1024];
  while (fgets (line, sizeof line, output))
    {
      line[strcspn (line, "\n")] = '\0';
      from_image |= strncmp (line, "memory ", 7) == 0;
      if (learn (line))
        continue;
      if (strncmp (line, "pid ", 4) == 0)
        target.pid = (pid_t)strtol (line + 4, NULL, 0);
      else if (strncmp (line, "expect ", 7) == 0)
        {
          CHECK (expected_count < COUNT_OF (expected));
          expected[expected_count++] = strdup (line + 7);
        }
      else
        {
          CHECK (strncmp (line, "check ", 6) == 0 && expected_count > 0);
          target.keep_blocks = image || from_image;
          target.pid = from_image ? 0 : target.pid;
          bool good = check (from_image ? 0 : child);
          printf ("%s: %s\n", good ? "passed" : "failed", line + 6);
          fflush (stdout);
          CHECK (good);
          if (image)
            save (image, line);
          while (expected_count)
            free (expected[--expected_count]);
          target.lwp_count = 0;
          fputc ('\n', input);
          fflush (input);
        }
    }
  int status;
  CHECK (waitpid (child, &status, 0) == child && status == 0);
  return 0;
}

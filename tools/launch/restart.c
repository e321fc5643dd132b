/* Executing the program again, before any of its code has run.

   The dynamic loader fixes some things before it knows the program's
   libraries, and cannot take back a library that it has loaded.  So if one
   turns up that calls for another choice, we start over.

   The new environment begins with the variables that we set.  The program's
   own follow, and those that ours override have SAVED before their names.  */

#include "launch/restart.h"

#include <elf.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "launch/kernel.h"
#include "launch/variables.h"

#define SAVED "GOMPD_SAVED_"
/* This is the last of our variables.  It has a digit for each of the lessons'
   flags, their number, a colon, and the name by which the program was run.  */
#define LESSONS "GOMPD_LESSONS="
/* Our variables become this.  They cannot be removed, since some programs
   expect the auxiliary vector right after the environment.  */
#define FILLER "GOMPD_RESTARTED=1"

/* Newer versions of ThreadSanitizer drop a race whose first access they no
   longer remember, so ask for the longest history.  And it would sleep for a
   second at exit, because idle workers are still there.  */
#define TSAN_DEFAULTS "history_size=7:atexit_sleep_ms=0"

/* Linux allows 6 MiB for the arguments and the environment, with their
   pointers.  Only the part that we use takes memory.  */
#define MAX_TEXT (8 << 20)
#define MAX_WORDS (1 << 20)

struct command
{
  char text[MAX_TEXT];
  char *words[MAX_WORDS];
};

static char **program_environment;

/* Return where the auxiliary vector has the name of the program.  */
static const char **
find_executed_name (char **environment)
{
  while (*environment)
    environment++;
  for (uintptr_t *pair = (uintptr_t *)(environment + 1); *pair; pair += 2)
    if (*pair == AT_EXECFN)
      return (const char **)&pair[1];
  return NULL;
}

static void
restore_name (const char *name)
{
  const char **executed = find_executed_name (program_environment);
  if (executed)
    *executed = name;
  for (const char *slash; *(slash = strchrnul (name, '/'));)
    name = slash + 1;
  system_call (SYS_prctl, PR_SET_NAME, (long)name, 0, 0, 0);
}

struct lessons
resume_after_restart (char **environment)
{
  program_environment = environment;
  const char *text = NULL;
  char **entry = environment;
  while (*entry && !text)
    text = skip_prefix (*entry++, LESSONS);
  if (!text || !*strchrnul (text, ':'))
    return (struct lessons){ 0 };

  while (environment < entry)
    *environment++ = FILLER;
  for (; *entry; entry++)
    if (skip_prefix (*entry, SAVED))
      *entry += strlen (SAVED);
  restore_name (strchrnul (text, ':') + 1);
  return (struct lessons){ .thread_sanitizer = text[0] == '1',
                           .stay = text[1] == '1',
                           .static_tls = parse_size (text + 2) };
}

static char *
append_size (char *end, size_t size)
{
  if (size >= 10)
    end = append_size (end, size / 10);
  *end = '0' + size % 10;
  return end + 1;
}

/* Write the new environment to WORDS, with its text from END on.  */
static void
build_environment (struct lessons lessons, char **words, char *end)
{
  const char *tunables = find_variable (program_environment, "GLIBC_TUNABLES");
  end = stpcpy (stpcpy (*words++ = end, "GLIBC_TUNABLES="), tunables);
  end = stpcpy (end, ":" TLS_TUNABLE);
  end = append_size (end, optional_static_tls (tunables) + lessons.static_tls);

  /* The sanitizer reads /proc/self/environ, so it still sees this after we
     have hidden it.  The user's options come last, and so prevail.  */
  if (lessons.thread_sanitizer)
    end = stpcpy (
        stpcpy (*words++ = end + 1, "TSAN_OPTIONS=" TSAN_DEFAULTS ":"),
        find_variable (program_environment, "TSAN_OPTIONS"));

  const char **name = find_executed_name (program_environment);
  end = stpcpy (*words++ = end + 1, LESSONS);
  *end++ = '0' + lessons.thread_sanitizer;
  *end++ = '0' + lessons.stay;
  end = stpcpy (append_size (end, lessons.static_tls), ":");
  end = stpcpy (end, name ? *name : "");

  for (char **entry = program_environment; *entry; entry++)
    if (skip_prefix (*entry, "GLIBC_TUNABLES=")
        || (lessons.thread_sanitizer && skip_prefix (*entry, "TSAN_OPTIONS=")))
      end = stpcpy (stpcpy (*words++ = end + 1, SAVED), *entry);
    else if (strcmp (*entry, FILLER) != 0)
      *words++ = *entry;
}

/* By default, Valgrind would let the program escape.  */
static bool
runs_under_valgrind (void)
{
  static const char name[] = "/vgpreload_";
  const char *preload = find_variable (program_environment, "LD_PRELOAD");
  return memmem (preload, strlen (preload), name, sizeof name - 1) != NULL;
}

/* Without LESSONS, leave out LD_AUDIT and change nothing else.  */
static void
execute_again (const struct lessons *lessons)
{
  struct command *command
      = runs_under_valgrind () ? NULL : map_memory (sizeof *command);
  if (!command)
    return;

  /* Take the kernel's view, in which the program may be a script's interpreter
     or the dynamic loader itself.  */
  char *text = command->text, **words = command->words;
  char *end = text + read_file ("/proc/self/cmdline", text, MAX_TEXT);
  for (; text < end; text += strlen (text) + 1)
    *words++ = text;
  char **environment = words + 1;
  if (lessons)
    build_environment (*lessons, environment, text);
  else
    for (char **entry = program_environment; *entry; entry++)
      if (!skip_prefix (*entry, "LD_AUDIT="))
        *environment++ = *entry;
  if (words > command->words)
    system_call (SYS_execve, (long)"/proc/self/exe", (long)command->words,
                 (long)(words + 1), 0, 0);
  unmap_memory (command, sizeof *command);
}

void
restart (struct lessons lessons)
{
  execute_again (&lessons);
}

void
restart_unaudited (void)
{
  execute_again (NULL);
}

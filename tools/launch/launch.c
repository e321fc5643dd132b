/* gompd run, gdb and lldb: start programs on our runtime.

   All that happens here is that the environment names our audit module.  That
   decides, in each process, what to replace; see move.c.  */

#include "launch/launch.h"

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "launch/object.h"
#include "launch/variables.h"

/* What is allocated here is freed by exec.  */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc) */

static __attribute__ ((format (printf, 1, 2))) char *
format (const char *template, ...)
{
  va_list args;
  char *text;
  va_start (args, template);
  if (vasprintf (&text, template, args) < 0)
    error (EXIT_FAILURE, errno, "cannot allocate memory");
  va_end (args);
  return text;
}

static char *
own_path (void)
{
  static char *path;
  if (!path && !(path = realpath ("/proc/self/exe", NULL)))
    error (EXIT_FAILURE, errno, "cannot find its own executable");
  return path;
}

char *
installed (const char *relative)
{
  const char *self = own_path ();
  char *path
      = format ("%.*s/%s", (int)(strrchr (self, '/') - self), self, relative);
  char *real = realpath (path, NULL);
  if (!real)
    error (EXIT_FAILURE, errno, "incomplete installation: %s", path);
  free (path);
  return real;
}

static bool
is_executable (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode)
         && access (path, X_OK) == 0;
}

/* Return the real path of the program that NAME means, or null.  */
static char *
find_program (const char *name)
{
  const char *path = strchr (name, '/') ? NULL : getenv ("PATH");
  while (path)
    {
      const char *end = strchrnul (path, ':');
      char *file = format ("%.*s%s%s", (int)(end - path), path,
                           end == path ? "" : "/", name);
      char *real = is_executable (file) ? realpath (file, NULL) : NULL;
      free (file);
      if (real)
        return real;
      path = *end ? end + 1 : NULL;
    }
  return is_executable (name) ? realpath (name, NULL) : NULL;
}

/* Whether PROGRAM has GCC's libgomp in its own file.  The first two tests
   spare nearly all programs the search.  */
static bool
has_libgomp_built_in (const struct object *program)
{
  bool binds_threads = !find_segment (program, PT_INTERP);
  for (size_t i = 1, limit = import_limit (program); i < limit; i++)
    binds_threads
        |= strcmp (import_name (program, i), "pthread_attr_setaffinity_np")
           == 0;
  return binds_threads && find_segment (program, PT_TLS)
         && file_contains (&program->file, "GOMP_SPINCOUNT")
         && file_contains (&program->file, "ACC_DEVICE_NUM");
}

/* Return why the audit module cannot move the OpenMP program at PATH, or null
   if it can or that is no OpenMP program.  */
static const char *
find_obstacle (const char *path)
{
  const char *obstacle = NULL;
  struct object program;
  struct mapped_file file;
  if (open_object (path, &program))
    {
      if (has_libgomp_built_in (&program))
        obstacle = "is statically linked with libgomp";
    }
  else if (map_file (path, &file) && skip_prefix (file.bytes, ELFMAG)
           && file_contains (&file, "GOMP_"))
    obstacle = "has another CPU or word size than this installation";
  return obstacle;
}

/* Return the value of VARIABLE with ITEM added to its list.  */
static char *
appended (const char *variable, const char *item)
{
  const char *old = find_variable (environ, variable);
  return format ("%s=%s%s%s", variable, old, *old ? ":" : "", item);
}

#define MAX_SETTINGS 2

/* Fill in the NAME=VALUE SETTINGS that select our runtime.  Return how many
   there are: none if we run under them already.  */
static int
runtime_settings (char *settings[MAX_SETTINGS])
{
  char *directory = installed (RUNTIME_FROM_BIN);
  char *module = format ("%s%s", directory, AUDIT_MODULE);
  if (strchr (directory, ':') || strlen (module) >= NAME_MAX)
    error (EXIT_FAILURE, 0, "the dynamic loader cannot use %s, %s", directory,
           strchr (directory, ':') ? "which has ':' in it"
                                   : "whose name is too long");
  if (strstr (find_variable (environ, "LD_AUDIT"), AUDIT_MODULE))
    return 0;
  size_t tls = optional_static_tls (find_variable (environ, "GLIBC_TUNABLES"));
  settings[0] = appended ("LD_AUDIT", module);
  settings[1] = appended ("GLIBC_TUNABLES",
                          format (TLS_TUNABLE "%zu", tls + TLS_MARGIN));
  return 2;
}

static error_t
parse_run_option (int key, char *arg, struct argp_state *state)
{
  (void)arg;
  if (key == 'a')
    {
      /* A static program needs the first, and descendants the second.  The
         call fails where there is no Yama, and then nothing is needed.  */
      prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
      setenv (ALLOW_ATTACH_VARIABLE, "1", 1);
    }
  else if (key == ARGP_KEY_NO_ARGS)
    argp_error (state, "no program given");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

int
run_command (int argc, char **argv)
{
  static const struct argp_option options[]
      = { { "allow-attach", 'a', NULL, 0,
            "Let your other processes, such as 'gompd stack' or a debugger, "
            "attach to PROG and all that it starts, where Yama would refuse",
            0 },
          { 0 } };
  static const struct argp argp
      = { .options = options,
          .parser = parse_run_option,
          .args_doc = "PROG [ARG...]",
          .doc = "Run PROG, and all that it starts, on the gompd runtime "
                 "wherever it would load GCC's libgomp." };
  int first;
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, &first, NULL);

  char *program = find_program (argv[first]);
  const char *obstacle = program ? find_obstacle (program) : NULL;
  if (obstacle)
    error (0, 0, "%s %s, so it cannot be moved to the gompd runtime",
           argv[first], obstacle);
  char *settings[MAX_SETTINGS];
  for (int i = runtime_settings (settings); i--;)
    putenv (settings[i]);
  return execute (argv + first);
}

/* Run the debugger that VARIABLE names, or else USUAL, with the COUNT options
   OURS ahead of the user's.  */
static int
execute_debugger (const char *variable, char *usual, char **ours, int count,
                  int argc, char **argv)
{
  char *words[count + argc + 1];
  char *chosen = getenv (variable);
  words[0] = chosen && *chosen ? chosen : usual;
  memcpy (words + 1, ours, count * sizeof *words);
  memcpy (words + 1 + count, argv + 1, argc * sizeof *words);
  return execute (words);
}

/* Return TEXT in single quotes, for the shell or for LLDB.  */
static char *
quote (const char *text)
{
  char *quoted = format ("%*s", (int)(5 * strlen (text) + 2), ""),
       *end = quoted;
  for (*end++ = '\''; *text; text++)
    if (*text == '\'')
      end = stpcpy (end, "'\"'\"'");
    else
      *end++ = *text;
  stpcpy (end, "'");
  return quoted;
}

int
gdb_command (int argc, char **argv)
{
  /* Through a wrapper, the choice is made for whatever program is run.  */
  char *ours[] = {
    "-iex",
    format ("source %s", installed (DATA_FROM_BIN "/gdb/load.py")),
    "-iex",
    format ("set exec-wrapper %s run --", quote (own_path ())),
  };
  return execute_debugger ("GDB", "gdb", ours, 4, argc, argv);
}

int
lldb_command (int argc, char **argv)
{
  /* A restart (see restart.c) is no reason to stop.  */
  char *ours[4 + 2 * MAX_SETTINGS] = {
    "-O",
    format ("command script import %s",
            quote (installed (DATA_FROM_BIN "/lldb/gompd_lldb.py"))),
    "-O",
    "settings set target.process.stop-on-exec false",
  };
  int count = 4;

  /* LLDB has no wrapper, so it has to set the variables itself.  */
  char *settings[MAX_SETTINGS];
  for (int i = runtime_settings (settings); i--;)
    {
      ours[count++] = "-O";
      ours[count++]
          = format ("settings append target.env-vars %s", quote (settings[i]));
    }
  char *usual = find_program ("lldb") || !find_program ("lldb-19") ? "lldb"
                                                                   : "lldb-19";
  return execute_debugger ("LLDB", usual, ours, count, argc, argv);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

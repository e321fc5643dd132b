/* gompd run, gdb and lldb: start programs on our runtime.

   LD_LIBRARY_PATH moves a program that asks for libgomp and leaves all others
   alone, but loses against an RPATH.  LD_PRELOAD always wins, but loads the
   runtime into every descendant.  So we preload only where the dynamic loader
   says that it would otherwise choose another libgomp.  */

#include <argp.h>
#include <dlfcn.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"

#define SONAME "libgomp.so.1"
/* A link to the runtime, by a name that no RPATH leads to.  */
#define PRELOAD_NAME "libgomp-gompd.so"

/* How many words of a command line may name the program behind a launcher.  */
#define MAX_LAUNCHER_WORDS 64

/* As in the shell.  */
enum
{
  EXIT_CANNOT_RUN = 126,
  EXIT_NOT_FOUND = 127
};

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

/* Return the real path of what is installed at RELATIVE from our directory. */
static char *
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

static bool
defines (Elf *elf, const char *name)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    {
      GElf_Shdr header;
      GElf_Sym symbol;
      if (!gelf_getshdr (section, &header) || header.sh_type != SHT_SYMTAB)
        continue;
      Elf_Data *data = elf_getdata (section, NULL);
      for (int i = 0; gelf_getsym (data, i, &symbol); i++)
        {
          const char *text = elf_strptr (elf, header.sh_link, symbol.st_name);
          if (symbol.st_shndx != SHN_UNDEF && text && !strcmp (text, name))
            return true;
        }
    }
  return false;
}

static bool
has_interpreter (Elf *elf)
{
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr (elf, i, &header); i++)
    if (header.p_type == PT_INTERP)
      return true;
  return false;
}

/* Return why the program at PATH is beyond our reach, or null.  */
static const char *
obstacle (const char *path)
{
  const char *reason = NULL;
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return NULL;
  elf_version (EV_CURRENT);
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  if (elf_kind (elf) != ELF_K_ELF)
    ;
  else if (!has_interpreter (elf) || defines (elf, "GOMP_parallel"))
    {
      if (!defines (elf, "GOMP_library_description"))
        reason = "is statically linked";
    }
  else if (gelf_getclass (elf)
           != (sizeof (void *) == 8 ? ELFCLASS64 : ELFCLASS32))
    reason = "has another word size than this installation";
  elf_end (elf);
  close (fd);
  return reason;
}

/* Run the dynamic loader's --list on PROGRAM, and return the file that it
   chooses for libgomp, or null.  If AS_IF_OPENED, ask what a dlopen in the
   program would get.  The loader is ours: PROGRAM's might be anything.  */
static char *
chosen_libgomp (char *program, bool as_if_opened)
{
  Dl_info loader;
  int ends[2];
  if (!dladdr ((void *)getauxval (AT_BASE), &loader)
      || pipe2 (ends, O_CLOEXEC) != 0)
    return NULL;
  char *name = (char *)loader.dli_fname;
  char *linked[] = { name, "--list", program, NULL };
  char *opened[] = { name, "--preload", SONAME, "--list", program, NULL };

  pid_t child;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2 (&actions, ends[1], STDERR_FILENO);
  int failure = posix_spawn (&child, name, &actions, NULL,
                             as_if_opened ? opened : linked, environ);
  posix_spawn_file_actions_destroy (&actions);
  close (ends[1]);

  static const char prefix[] = "\t" SONAME " => ";
  char *line = NULL, *choice = NULL, *end;
  size_t size;
  FILE *listing = fdopen (ends[0], "r");
  while (listing && getline (&line, &size, listing) > 0)
    if (!choice && strncmp (line, prefix, sizeof prefix - 1) == 0
        && (end = strrchr (line, '(')))
      {
        end[-1] = '\0';
        choice = realpath (line + sizeof prefix - 1, NULL);
      }
  free (line);
  if (listing)
    fclose (listing);
  if (!failure)
    waitpid (child, NULL, 0);
  return choice;
}

/* Whether one of WORDS names a program that would not get RUNTIME.  Later
   words count because the first may be a launcher such as env or mpirun.  */
static bool
needs_preload (char **words, const char *runtime)
{
  bool needed = false;
  for (int i = 0; !needed && i < MAX_LAUNCHER_WORDS && words[i]; i++)
    {
      char *program = find_program (words[i]);
      if (!program)
        continue;
      char *choice = chosen_libgomp (program, false);
      if (!choice)
        choice = chosen_libgomp (program, true);
      needed = choice && strcmp (choice, runtime) != 0;
      free (choice);
      free (program);
    }
  return needed;
}

static void
prepend (const char *variable, const char *item)
{
  const char *old = getenv (variable);
  char *value
      = format ("%s%s%s", item, old && *old ? ":" : "", old ? old : "");
  setenv (variable, value, 1);
  free (value);
}

static const char *const changed_variables[]
    = { "LD_LIBRARY_PATH", "LD_PRELOAD", "ASAN_OPTIONS" };
#define CHANGED_VARIABLES (sizeof changed_variables / sizeof (char *))

/* Set those variables so that the command WORDS gets our runtime.  */
static void
select_runtime (char **words, bool preload)
{
  char *directory = installed (RUNTIME_FROM_BIN);
  char *runtime = installed (RUNTIME_FROM_BIN "/" SONAME);
  if (strpbrk (directory, ":;"))
    error (EXIT_FAILURE, 0,
           "the dynamic loader cannot search %s, which has ':' or ';' in it",
           directory);
  prepend ("LD_LIBRARY_PATH", directory);
  if (preload || needs_preload (words, runtime))
    {
      /* LD_PRELOAD is split at blanks, too, but a bare name is searched for.
       */
      prepend ("LD_PRELOAD", strchr (runtime, ' ') ? PRELOAD_NAME : runtime);
      prepend ("ASAN_OPTIONS", "verify_asan_link_order=0");
    }
  free (directory);
  free (runtime);
}

static int
execute (char **words)
{
  execvp (words[0], words);
  int cause = errno;
  error (0, cause, "cannot run %s", words[0]);
  return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static error_t
parse_run_option (int key, char *arg, struct argp_state *state)
{
  (void)arg;
  if (key == 'p')
    *(bool *)state->input = true;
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
      = { { "preload", 'p', NULL, 0,
            "Load the runtime into PROG and all that it starts, for a script "
            "that runs programs with an RPATH to another libgomp",
            0 },
          { 0 } };
  static const struct argp argp
      = { .options = options,
          .parser = parse_run_option,
          .args_doc = "PROG [ARG...]",
          .doc = "Run PROG on the gompd runtime instead of GCC's libgomp." };
  bool preload = false;
  int first;
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, &first, &preload);

  char *program = find_program (argv[first]);
  const char *reason = program ? obstacle (program) : NULL;
  free (program);
  if (reason)
    error (0, 0, "%s %s, so it cannot be moved to the gompd runtime",
           argv[first], reason);
  select_runtime (argv + first, preload);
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

/* What follows is freed by exec.  */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc) */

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
  char *ours[2 + 2 * CHANGED_VARIABLES] = {
    "-O",
    format ("command script import %s",
            quote (installed (DATA_FROM_BIN "/lldb/gompd_lldb.py"))),
  };
  int count = 2;

  /* LLDB has no wrapper, so give it the variables, but do not run it under
     them.  */
  char *before[CHANGED_VARIABLES];
  for (size_t i = 0; i < CHANGED_VARIABLES; i++)
    before[i] = getenv (changed_variables[i]);
  select_runtime (argv + 1, false);
  for (size_t i = 0; i < CHANGED_VARIABLES; i++)
    {
      const char *name = changed_variables[i], *value = getenv (name);
      if (value == before[i])
        continue;
      ours[count++] = "-O";
      ours[count++] = format ("settings append target.env-vars %s",
                              quote (format ("%s=%s", name, value)));
      if (before[i])
        setenv (name, before[i], 1);
      else
        unsetenv (name);
    }
  char *usual = find_program ("lldb") || !find_program ("lldb-19") ? "lldb"
                                                                   : "lldb-19";
  return execute_debugger ("LLDB", usual, ours, count, argc, argv);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

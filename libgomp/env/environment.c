/* Reading the settings from the environment, and displaying them.  */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "env/environment.h"
#include "base/error.h"
#include "base/text.h"
#include "env/variables.h"
#include "settings.h"

/* Return whether the variable NAME is set to a good value for VARIABLE.  */
static bool
read_form (const struct gomp_variable *variable, const char *name)
{
  const char *value = getenv (name);
  if (!value)
    return false;
  if (variable->parse (variable, value))
    return true;

  /* Keep the warning to one line of plain text.  */
  char shown[64] = "";
  size_t length = strnlen (value, sizeof shown - 1);
  for (size_t i = 0; i < length; i++)
    shown[i] = value[i] >= ' ' && value[i] <= '~' ? value[i] : '?';
  gomp_warn ("Invalid value for environment variable %s: '%s%s' is ignored; "
             "expected %s",
             name, shown, value[length] ? "..." : "", variable->expected);
  return false;
}

static void
read_variable (const struct gomp_variable *variable)
{
  char name[32];
  if (read_form (variable, variable->name) || !(variable->flags & ALL_FORM))
    return;
  memcpy (stpcpy (name, variable->name), "_ALL", sizeof "_ALL");
  read_form (variable, name);
}

static void
record_control_vars (void)
{
  struct gomp_text text = { 0 };
  for (const struct gomp_variable *each = gomp_variables; each->show; each++)
    {
      gomp_put (&text, each->name);
      gomp_put (&text, "=");
      each->show (each, &text);
      gomp_put_bytes (&text, "", 1);
    }
  gomp_settings.control_vars = text.data;
  in_program_order ();
  gomp_settings.control_vars_length = text.length;
}

void
gomp_read_environment (void)
{
  int saved_errno = errno;
  gomp_set_defaults ();
  for (const struct gomp_variable *each = gomp_variables; each->name; each++)
    read_variable (each);
  gomp_derive_settings ();
  record_control_vars ();
  if (gomp_settings.display_env)
    omp_display_env (gomp_settings.display_env > 1);
  errno = saved_errno;
}

void
omp_display_env (int verbose)
{
  flockfile (stderr);
  fputs ("\nOPENMP DISPLAY ENVIRONMENT BEGIN\n  _OPENMP = '202111'\n", stderr);
  const char *entry = gomp_settings.control_vars;
  for (const struct gomp_variable *each = gomp_variables; each->show; each++)
    {
      if (verbose || !(each->flags & VERBOSE))
        fprintf (stderr, "  [%s] %s = '%s'\n",
                 each->flags & GLOBAL ? "all" : "host", each->name,
                 entry + strlen (each->name) + 1);
      entry += strlen (entry) + 1;
    }
  fputs ("OPENMP DISPLAY ENVIRONMENT END\n", stderr);
  funlockfile (stderr);
}

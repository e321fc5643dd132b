/* From the compiler's symbols to the names that the user wrote.  */

#include "inspect/model/names.h"

#include <ctype.h>
#include <stdlib.h>

#include "inspect/text.h"

/* Longer lists of template arguments become "<...>".  */
#define MAX_TEMPLATE_ARGUMENTS 32

/* From libstdc++, whose header is for C++ only.  */
char *__cxa_demangle (const char *name, char *buffer, size_t *size,
                      int *status);

bool
is_from_fortran_module (const char *symbol)
{
  return starts_with (symbol, "__") && strstr (symbol + 2, "_MOD_");
}

static char *
demangle (struct arena *arena, char *name)
{
  if (is_from_fortran_module (name))
    {
      const char *module = name + 2, *end = strstr (module, "_MOD_");
      return arena_format (arena, "%.*s::%s", (int)(end - module), module,
                           end + strlen ("_MOD_"));
    }
  char *plain = starts_with (name, "_Z")
                    ? __cxa_demangle (name, NULL, NULL, NULL)
                    : NULL;
  if (plain)
    name = arena_format (arena, "%s", plain);
  free (plain);
  return name;
}

const char *
type_name (struct arena *arena, const char *mangled)
{
  /* GCC marks the names of types that are local to a file with a star.  */
  char *plain = __cxa_demangle (mangled + (*mangled == '*'), NULL, NULL, NULL);
  const char *name = arena_format (arena, "%s", plain ? plain : mangled);
  free (plain);
  return name;
}

/* A variable or procedure inside a function gets a number, as in "lock.0".  */
static char *
without_number (char *name)
{
  char *dot = strrchr (name, '.');
  if (dot && dot != name && !dot[1 + strspn (dot + 1, "0123456789")])
    *dot = '\0';
  return name;
}

const char *
variable_name (struct arena *arena, const char *symbol)
{
  return demangle (arena, without_number (arena_format (arena, "%s", symbol)));
}

/* The length of the bracketed text at START, or 0 if it is not closed.  */
static size_t
bracketed_length (const char *start)
{
  int depth = 0;
  for (const char *at = start; *at; at++)
    if (strchr ("(<[{", *at))
      depth++;
    else if (strchr (")>]}", *at) && !--depth)
      return at + 1 - start;
  return 0;
}

/* The length of the word at START.  That of an operator includes its sign.  */
static size_t
word_length (const char *start)
{
  const char *end = start;
  while (isalnum ((unsigned char)*end) || *end == '_')
    end++;
  if (end - start != strlen ("operator") || !starts_with (start, "operator"))
    return end > start ? end - start : 1;
  end += starts_with (end, "()") ? 2
         : *end == ' '           ? strcspn (end, "(")
                       : strspn (end, *end == '<' ? "<=>" : "+-*/%^&|~!=>,[]");
  return end - start + starts_with (end, " <");
}

/* Return the C++ function NAME without its parameters and its result.  */
static const char *
shorten (struct arena *arena, const char *name)
{
  char *result = arena_alloc (arena, strlen (name) + 1), *end = result;
  size_t length;
  for (const char *at = name; *at; at += length)
    {
      length = strchr ("(<[{", *at) ? bracketed_length (at) : word_length (at);
      if (!length)
        return name;
      if (*at == '(' && !starts_with (at, "(anonymous namespace)"))
        while (starts_with (at + length, " const")
               || starts_with (at + length, " volatile")
               || starts_with (at + length, " &"))
          length += 1 + strcspn (at + length + 1, " :");
      else if (*at == ' ')
        end = result;
      else if (*at == '<' && length > MAX_TEMPLATE_ARGUMENTS)
        end = stpcpy (end, "<...>");
      else if (starts_with (at, "{lambda(") && length > MAX_TEMPLATE_ARGUMENTS)
        end = stpcpy (end, "{lambda}");
      else if (!starts_with (at, "[abi:"))
        end = mempcpy (end, at, length);
    }
  *end = '\0';
  return *result ? result : name;
}

const char *
function_name (struct arena *arena, const char *symbol)
{
  static const char *const additions[]
      = { " [clone ", "._omp_fn.", ".constprop.", ".isra.",
          ".part.",   ".cold",     ".lto_priv." };
  bool is_file_offset = strstr (symbol, "+0x");
  if (is_file_offset)
    return symbol;
  char *name = arena_format (arena, "%s", symbol);
  for (size_t i = 0; i < LENGTH (additions); i++)
    {
      char *addition = strstr (name, additions[i]);
      if (addition && addition != name)
        *addition = '\0';
    }
  name = demangle (arena, without_number (name));
  return strpbrk (name, "(<") ? shorten (arena, name) : name;
}

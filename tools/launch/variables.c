/* Reading the environment, with or without a C library.  */

#include "launch/variables.h"

#include <string.h>

/* glibc's own value for TLS_TUNABLE.  */
#define DEFAULT_OPTIONAL_TLS 512

const char *
skip_prefix (const char *text, const char *prefix)
{
  while (*prefix && *text == *prefix)
    text++, prefix++;
  return *prefix ? NULL : text;
}

const char *
find_variable (char *const *environment, const char *name)
{
  for (; *environment; environment++)
    {
      const char *rest = skip_prefix (*environment, name);
      if (rest && *rest == '=')
        return rest + 1;
    }
  return "";
}

size_t
parse_size (const char *text)
{
  static const char digits[] = "0123456789abcdef";
  size_t base = *text != '0' ? 10 : (text[1] | ' ') == 'x' ? 16 : 8;
  size_t value = 0, digit;
  for (text += base == 16 ? 2 : 0;
       (digit = strchrnul (digits, *text | ' ') - digits) < base; text++)
    value = value * base + digit;
  return value;
}

size_t
optional_static_tls (const char *tunables)
{
  /* The last setting counts.  */
  size_t size = DEFAULT_OPTIONAL_TLS;
  for (; *tunables; tunables++)
    {
      const char *value = skip_prefix (tunables, TLS_TUNABLE);
      if (value)
        size = parse_size (value);
    }
  return size;
}

/* The table of environment variables.  */

#ifndef GOMP_VARIABLES_H
#define GOMP_VARIABLES_H

#include "base/text.h"

struct gomp_variable
{
  const char *name;
  /* Apply VALUE, or change nothing and return false.  */
  bool (*parse) (const struct gomp_variable *, const char *value);
  /* Null for a variable that sets no ICV.  Those come last.  */
  void (*show) (const struct gomp_variable *, struct gomp_text *);
  const char *expected;
  unsigned flags;
  /* For the parsers that several variables share.  */
  void *setting;
  const char *const *words; /* Three, by value; some may be null.  */
};

enum
{
  GLOBAL = 1,   /* The same on all devices.  */
  ALL_FORM = 2, /* NAME_ALL applies if NAME is not set.  */
  VERBOSE = 4,  /* Displayed only on request.  */
  ZERO_TOO = 8  /* A count that may be 0.  */
};

#pragma GCC visibility push(hidden)

/* In the order in which they are read and displayed, up to a null name.  */
extern const struct gomp_variable gomp_variables[];

/* Called before any is parsed.  */
void gomp_set_defaults (void);

/* Called after all are, to set what they only imply.  */
void gomp_derive_settings (void);

#pragma GCC visibility pop

#endif

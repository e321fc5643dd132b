/* Reading the settings from the environment, and displaying them.  */

#ifndef GOMP_ENVIRONMENT_H
#define GOMP_ENVIRONMENT_H

#include "base.h"

EXPORT void omp_display_env (int verbose);

#pragma GCC visibility push(hidden)

/* Fill in gomp_settings.  Called once, when the library is loaded.  */
void gomp_read_environment (void);

#pragma GCC visibility pop

#endif

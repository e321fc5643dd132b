/* The internal control variables.  env/ fills them in.  */

#include "settings.h"

struct gomp_settings gomp_settings READ_MOSTLY;

uint8_t gompd_enabled READ_MOSTLY __attribute__ ((used));

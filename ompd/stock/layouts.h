/* The layouts of the releases of GCC's libgomp.  */

#ifndef OMPD_STOCK_LAYOUTS_H
#define OMPD_STOCK_LAYOUTS_H

#include "records.h"

struct layout
{
  const char *version; /* The newest GOMP_ symbol version that it defines.  */
  int pointer_size;
  uint64_t tls_size;
  uint32_t openmp_version;
  const struct row *rows;
  size_t row_count;
};

/* Null if we know no such release.  */
const struct layout *find_layout (const char *version, int pointer_size);

/* Fill in one of SHAPES for each record.  */
void expand_layout (const struct layout *layout, struct shape *shapes);

#endif

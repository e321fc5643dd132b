/* Recognizing a thread that spins.  */

#ifndef OMPD_STOCK_SPIN_H
#define OMPD_STOCK_SPIN_H

#include "image.h"

/* A word that a thread watches, and what it compares that with.  */
struct watch
{
  ompd_addr_t address; /* 0 if it watches none.  */
  uint64_t value;
};

/* Fill in WATCH if the thread at POSITION is in a spin loop of IMAGE.  */
ompd_rc_t find_spin (const struct target *target, const struct image *image,
                     const gompd_position_t *position, struct watch *watch);

#endif

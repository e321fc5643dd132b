/* The reader of GCC's own libgomp.  */

#ifndef OMPD_STOCK_READER_H
#define OMPD_STOCK_READER_H

#include "ompd/reader.h"

extern const struct reader stock_reader;

#endif

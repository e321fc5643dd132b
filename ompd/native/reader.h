/* The reader of gompd's own runtime.  */

#ifndef OMPD_NATIVE_READER_H
#define OMPD_NATIVE_READER_H

#include "ompd/reader.h"

extern const struct reader native_reader;

#endif

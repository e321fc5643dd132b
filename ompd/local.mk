# The OMPD library, libgompd.so.1.

include_HEADERS += include/gompd.h include/omp-tools.h

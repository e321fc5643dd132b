# The OMPD library, libgompd.so.1.

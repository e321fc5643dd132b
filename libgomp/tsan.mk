# The variant of the runtime for ThreadSanitizer; see doc/races.md.  Only
# "gompd run" loads it, so it comes with the tools.

tsan_runtimedir = $(runtimedir)/tsan
tsan_runtime_LTLIBRARIES = libgomp/tsan/libgomp.la
libgomp_tsan_libgomp_la_SOURCES = $(libgomp_libgomp_la_SOURCES) \
  libgomp/debug/tsan/edges.c \
  libgomp/debug/tsan/fences.c \
  libgomp/debug/tsan/memory.c \
  libgomp/debug/tsan/spread.c \
  libgomp/region/tsan/league.c
libgomp_tsan_libgomp_la_CPPFLAGS = $(libgomp_libgomp_la_CPPFLAGS) -DGOMP_TSAN=1
libgomp_tsan_libgomp_la_CFLAGS = $(libgomp_libgomp_la_CFLAGS)
libgomp_tsan_libgomp_la_LIBADD = $(libgomp_libgomp_la_LIBADD)
libgomp_tsan_libgomp_la_LIBTOOLFLAGS = --tag=disable-static
# The program provides ThreadSanitizer's routines.
libgomp_tsan_libgomp_la_LDFLAGS = $(libgomp_libgomp_la_LDFLAGS) \
  -Wl,--version-script=$(srcdir)/libgomp/debug/tsan/fences.map -Wl,-z,undefs
EXTRA_libgomp_tsan_libgomp_la_DEPENDENCIES = libgomp/libgomp.map \
  libgomp/debug/tsan/fences.map
EXTRA_DIST += libgomp/debug/tsan/fences.map

# The OMPD library, libgompd.so.1.

# Our omp-tools.h lacks OMPT, so other tools must not find it by accident.  Only
# pkg-config's flags lead here.
pkginclude_HEADERS = include/gompd.h include/omp-tools.h include/ompd-types.h
pkgconfig_DATA = ompd/gompd.pc

lib_LTLIBRARIES += ompd/libgompd.la
ompd_libgompd_la_SOURCES = \
	ompd/cycle.h \
	ompd/icvs.h \
	ompd/layout.h \
	ompd/map.c ompd/map.h \
	ompd/reader.h \
	ompd/target.c ompd/target.h \
	ompd/text.c ompd/text.h \
	ompd/tool.c ompd/tool.h
include ompd/api/local.mk
include ompd/native/local.mk
include ompd/stock/local.mk
ompd_libgompd_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)
ompd_libgompd_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
# Shared only: its internal names have no prefix.
ompd_libgompd_la_LDFLAGS = -shared -version-info 1:0:0 -Wl,-z,defs \
	-Wl,--version-script=$(srcdir)/ompd/libgompd.map
EXTRA_ompd_libgompd_la_DEPENDENCIES = ompd/libgompd.map
EXTRA_DIST += ompd/libgompd.map

# The descriptor is part of the runtime.  Link-time optimization cannot see
# which symbols its assembly defines and uses, and -fno-lto must follow the
# user's flags, so it has a rule of its own.
libgomp_libgomp_la_LIBADD += ompd/descriptor.lo
ompd/descriptor.lo: ompd/descriptor.c ompd/layout.h config.h \
		libgomp/base.h libgomp/codes.h libgomp/records.h libgomp/settings.h \
		ompd/$(am__dirstamp)
	$(AM_V_CC)$(LTCOMPILE) -I$(top_srcdir) -fno-lto -c -o $@ \
	  $(srcdir)/ompd/descriptor.c
EXTRA_DIST += ompd/descriptor.c

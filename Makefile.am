ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include
AM_CFLAGS = -std=gnu11 $(WARN_CFLAGS)

# The runtime has a directory of its own, so that installing it never replaces
# the system's libgomp.
runtimedir = $(libdir)/gompd

# Each part adds to these.
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = ChangeLog README.md debian doc examples scripts
bin_PROGRAMS =
include_HEADERS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
runtime_LTLIBRARIES =

include libgomp/local.mk
include ompd/local.mk
if TOOLS
include tools/local.mk
endif
include testsuite/local.mk
include bench/local.mk

# What the front ends share.  The debuggers load it; the command has it built
# in, and uses report.h too.

noinst_LTLIBRARIES += tools/inspect/libinspect.la
tools_inspect_libinspect_la_SOURCES = \
  tools/inspect/containers.c \
  tools/inspect/containers.h \
  tools/inspect/inspect.h \
  tools/inspect/report.h \
  tools/inspect/text.c \
  tools/inspect/text.h
include tools/inspect/findings/local.mk
include tools/inspect/model/local.mk
include tools/inspect/stacks/local.mk
include tools/inspect/stock/local.mk
include tools/inspect/views/local.mk
include tools/inspect/waits/local.mk
tools_inspect_libinspect_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools
tools_inspect_libinspect_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden

# Through its .la file, libgompd would be found by an absolute path, and the
# tree could not be moved.
LINK_LIBGOMPD = -Wl,--no-as-needed,ompd/.libs/libgompd.so

runtime_LTLIBRARIES += libgompd-inspect.la
libgompd_inspect_la_SOURCES =
libgompd_inspect_la_LIBADD = tools/inspect/libinspect.la -lstdc++
libgompd_inspect_la_LDFLAGS = -module -shared -avoid-version $(LINK_LIBGOMPD) \
  -Wl,-rpath,'$$ORIGIN/..'
EXTRA_libgompd_inspect_la_DEPENDENCIES = ompd/libgompd.la

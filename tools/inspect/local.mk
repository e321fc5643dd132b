# What the front ends share.  The debuggers load it; the command has it built
# in, and so can use more of it than inspect.h.

noinst_LTLIBRARIES += tools/inspect/libinspect.la
tools_inspect_libinspect_la_SOURCES = \
  tools/inspect/containers.c \
  tools/inspect/containers.h \
  tools/inspect/explain.c \
  tools/inspect/findings.c \
  tools/inspect/findings.h \
  tools/inspect/fold.c \
  tools/inspect/frames.h \
  tools/inspect/graph.c \
  tools/inspect/graph.h \
  tools/inspect/inspect.h \
  tools/inspect/memory.c \
  tools/inspect/names.c \
  tools/inspect/names.h \
  tools/inspect/queries.c \
  tools/inspect/snapshot.c \
  tools/inspect/snapshot.h \
  tools/inspect/symbols.c \
  tools/inspect/target.c \
  tools/inspect/target.h \
  tools/inspect/text.c \
  tools/inspect/text.h \
  tools/inspect/threads.c \
  tools/inspect/trace.c \
  tools/inspect/view-settings.c \
  tools/inspect/view-tasks.c \
  tools/inspect/view-teams.c \
  tools/inspect/view-threads.c \
  tools/inspect/views.c \
  tools/inspect/views.h \
  tools/inspect/waits.c \
  tools/inspect/words.c \
  tools/inspect/words.h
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

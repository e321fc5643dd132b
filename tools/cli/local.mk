# The subcommands that read processes, as a library for the gompd executable.

runtime_LTLIBRARIES += libgompd-commands.la
libgompd_commands_la_SOURCES = \
  tools/cli/commands.c \
  tools/cli/commands.h \
  tools/cli/main.c \
  tools/cli/merge.c \
  tools/cli/stack.c \
  tools/cli/watch.c \
  tools/cli/watch/child.c \
  tools/cli/watch/child.h \
  tools/cli/watch/destination.c \
  tools/cli/watch/destination.h \
  tools/cli/watch/environment.c \
  tools/cli/watch/environment.h \
  tools/cli/watch/program.c \
  tools/cli/watch/program.h \
  tools/cli/watch/repair.c \
  tools/cli/watch/repair.h \
  tools/cli/watch/reports.c \
  tools/cli/watch/reports.h \
  tools/cli/watch/suspect.c \
  tools/cli/watch/suspect.h \
  tools/cli/watch/tracing.c \
  tools/cli/watch/tracing.h \
  tools/cli/watch/tree.c \
  tools/cli/watch/tree.h \
  tools/cli/watch/watcher.c \
  tools/cli/watch/watcher.h
libgompd_commands_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools \
  $(ELFUTILS_CFLAGS) $(JANSSON_CFLAGS)
libgompd_commands_la_LIBADD = tools/inspect/libinspect.la -lstdc++ \
  $(PROCESS_LIBS) $(ELFUTILS_LIBS) $(JANSSON_LIBS)
libgompd_commands_la_LDFLAGS = -module -shared -avoid-version -pthread \
  -export-symbols-regex '^main$$' $(LINK_LIBGOMPD) -Wl,-rpath,'$$ORIGIN/..'
EXTRA_libgompd_commands_la_DEPENDENCIES = ompd/libgompd.la

dist_man_MANS = tools/cli/gompd.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/cli/completion/gompd

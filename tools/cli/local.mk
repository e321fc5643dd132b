# The gompd command.

bin_PROGRAMS += tools/cli/gompd
tools_cli_gompd_SOURCES = \
  tools/cli/commands.h \
  tools/cli/launch.c \
  tools/cli/main.c \
  tools/cli/merge.c \
  tools/cli/stack.c
tools_cli_gompd_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools \
  $(ELFUTILS_CFLAGS) $(JANSSON_CFLAGS) \
  -DRUNTIME_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(runtimedir)`\" \
  -DDATA_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(pkgdatadir)`\"
tools_cli_gompd_LDADD = tools/inspect/libinspect.la -lstdc++ \
  $(ELFUTILS_LIBS) $(JANSSON_LIBS)
tools_cli_gompd_LDFLAGS = -pthread $(LINK_LIBGOMPD) \
  -Wl,-rpath,'$$ORIGIN'/`$(RELATIVE_TO_BINDIR) $(libdir)`
EXTRA_tools_cli_gompd_DEPENDENCIES = ompd/libgompd.la

dist_man_MANS = tools/cli/gompd.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/cli/completion/gompd

# See PRELOAD_NAME in launch.c.
preload_link = $(DESTDIR)$(runtimedir)/libgomp-gompd.so

install-exec-local:
	$(MKDIR_P) "$(DESTDIR)$(runtimedir)"
	ln -sf libgomp.so.1 "$(preload_link)"

uninstall-hook:
	rm -f "$(preload_link)"

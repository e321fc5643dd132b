# The gompd command.

bin_PROGRAMS += tools/cli/gompd
tools_cli_gompd_SOURCES = \
  tools/cli/commands.h \
  tools/cli/launch.c \
  tools/cli/main.c
tools_cli_gompd_CPPFLAGS = $(AM_CPPFLAGS) $(ELFUTILS_CFLAGS) \
  -DRUNTIME_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(runtimedir)`\" \
  -DDATA_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(pkgdatadir)`\"
tools_cli_gompd_LDADD = $(ELFUTILS_LIBS)

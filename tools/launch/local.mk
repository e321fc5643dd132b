# The gompd executable, and the audit module that moves programs.

launch_shared_sources = \
  tools/launch/kernel.c \
  tools/launch/kernel.h \
  tools/launch/object.c \
  tools/launch/object.h \
  tools/launch/variables.c \
  tools/launch/variables.h

bin_PROGRAMS += tools/launch/gompd
tools_launch_gompd_SOURCES = $(launch_shared_sources) \
  tools/cli/commands.c \
  tools/launch/launch.c \
  tools/launch/launch.h \
  tools/launch/main.c
tools_launch_gompd_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tools \
  -DRUNTIME_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(runtimedir)`\" \
  -DDATA_FROM_BIN=\"`$(RELATIVE_TO_BINDIR) $(pkgdatadir)`\"
tools_launch_gompd_LDADD = -ldl

audit_sources = $(launch_shared_sources) \
  tools/launch/abi.c \
  tools/launch/abi.h \
  tools/launch/audit.c \
  tools/launch/edit.c \
  tools/launch/edit.h \
  tools/launch/libc.c \
  tools/launch/move.c \
  tools/launch/move.h \
  tools/launch/original.c \
  tools/launch/original.h \
  tools/launch/plt.c \
  tools/launch/plt.h \
  tools/launch/restart.c \
  tools/launch/restart.h \
  tools/launch/say.c \
  tools/launch/say.h \
  tools/launch/tls.c \
  tools/launch/tls.h
EXTRA_DIST += $(audit_sources)

# The module has no C library, so it takes only those of CFLAGS that need none.
# Each segment less makes every process start sooner.
BUILD_AUDIT_MODULE = \
  $(CC) $(AM_CPPFLAGS) -I$(top_srcdir)/tools $(AM_CFLAGS) -O2 \
  `for flag in $(CFLAGS); do case $$flag in \
     -g*|-m*|-fcf-protection*|-f*-prefix-map=*) echo $$flag;; esac; done` \
  -ffreestanding -fno-stack-protector -U_FORTIFY_SOURCE -fvisibility=hidden \
  -fPIC -shared -nostdlib \
  -Wl,-z,defs,-z,noseparate-code,-z,norelro,-z,lazy -o $@ \
  `for file in $(audit_sources); do case $$file in \
     *.c) echo $(top_srcdir)/$$file;; esac; done`

audit_modules = tools/launch/audit.so tools/launch/audit-32.so
noinst_DATA = $(audit_modules)
CLEANFILES += $(audit_modules) tools/launch/gnu/stubs-32.h

tools/launch/audit.so: $(audit_sources)
	$(AM_V_CCLD)$(MKDIR_P) tools/launch && $(BUILD_AUDIT_MODULE)

# Only x86-64 has this one; see AUDIT_MODULE in variables.h.  It needs no
# 32-bit libraries, and glibc's headers serve both word sizes but for one.
tools/launch/audit-32.so: $(audit_sources)
	$(AM_V_CCLD)$(MKDIR_P) tools/launch/gnu && \
	: >tools/launch/gnu/stubs-32.h && \
	if test $(host_cpu) != x86_64; then : >$@; else \
	  $(BUILD_AUDIT_MODULE) -m32 -DFOR_32_BIT_CHILDREN -idirafter tools/launch \
	    -idirafter /usr/include/`$(CC) -print-multiarch`; fi

audit_directory = $(DESTDIR)$(runtimedir)/audit
# See "copies" in move.c.
runtime_copies = copy-2 copy-3 copy-4

install-exec-local: $(audit_modules) libgomp/libgomp.la
	for copy in $(runtime_copies); do \
	  $(MKDIR_P) "$(DESTDIR)$(runtimedir)/$$copy" && \
	  $(INSTALL_PROGRAM) libgomp/.libs/libgomp.so.1 \
	    "$(DESTDIR)$(runtimedir)/$$copy/libgomp.so.1" || exit; done
	place () { $(MKDIR_P) "$(audit_directory)/$$2" && \
	  $(INSTALL_PROGRAM) $$1 "$(audit_directory)/$$2/gompd-audit.so"; }; \
	if test $(host_cpu) != x86_64; then place tools/launch/audit.so .; else \
	  place tools/launch/audit.so x86_64 && \
	  place tools/launch/audit-32.so i686 && cd "$(audit_directory)" && \
	  ln -sfn x86_64 haswell && ln -sfn x86_64 xeon_phi && \
	  ln -sfn i686 i586; fi

uninstall-hook:
	rm -rf "$(audit_directory)"
	for copy in $(runtime_copies); do \
	  rm -rf "$(DESTDIR)$(runtimedir)/$$copy"; done

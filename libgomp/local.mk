# The runtime, libgomp.so.1.

runtime_LTLIBRARIES += libgomp/libgomp.la
libgomp_libgomp_la_SOURCES = \
  libgomp/affinity-format.c \
  libgomp/affinity-format.h \
  libgomp/allocator.c \
  libgomp/allocator.h \
  libgomp/api.h \
  libgomp/barrier.c \
  libgomp/barrier.h \
  libgomp/base.h \
  libgomp/cancel.c \
  libgomp/codes.h \
  libgomp/critical.c \
  libgomp/debug.c \
  libgomp/debug.h \
  libgomp/depend-table.h \
  libgomp/depend.c \
  libgomp/depend.h \
  libgomp/deque.c \
  libgomp/deque.h \
  libgomp/device.c \
  libgomp/device.h \
  libgomp/doacross.c \
  libgomp/environment.c \
  libgomp/error-directive.c \
  libgomp/error.c \
  libgomp/execute.c \
  libgomp/execute.h \
  libgomp/fork.c \
  libgomp/fork.h \
  libgomp/fortran.c \
  libgomp/icv.c \
  libgomp/inbox.c \
  libgomp/inbox.h \
  libgomp/interop.c \
  libgomp/lock.c \
  libgomp/loop-entries.c \
  libgomp/loop.c \
  libgomp/loop.h \
  libgomp/memory.c \
  libgomp/mutex.c \
  libgomp/mutex.h \
  libgomp/ordered.c \
  libgomp/parallel.c \
  libgomp/parallel.h \
  libgomp/place-list.c \
  libgomp/place-list.h \
  libgomp/places.c \
  libgomp/places.h \
  libgomp/pool.c \
  libgomp/pool.h \
  libgomp/quota.c \
  libgomp/records.h \
  libgomp/reduction.c \
  libgomp/reduction.h \
  libgomp/region.h \
  libgomp/registry.c \
  libgomp/registry.h \
  libgomp/resume.h \
  libgomp/scheduler.c \
  libgomp/scheduler.h \
  libgomp/settings.h \
  libgomp/single.c \
  libgomp/spin.c \
  libgomp/spin.h \
  libgomp/target.c \
  libgomp/task.c \
  libgomp/task.h \
  libgomp/taskloop.c \
  libgomp/taskwait.c \
  libgomp/team.c \
  libgomp/team.h \
  libgomp/teams.c \
  libgomp/text.c \
  libgomp/text.h \
  libgomp/thread.c \
  libgomp/thread.h \
  libgomp/throttle.c \
  libgomp/unwind-bridge.c \
  libgomp/variables.c \
  libgomp/variables.h \
  libgomp/wait.c \
  libgomp/wait.h \
  libgomp/worker.c \
  libgomp/workshare.c \
  libgomp/workshare.h
libgomp_libgomp_la_CFLAGS = $(AM_CFLAGS) -pthread -fvisibility=hidden \
  -fasynchronous-unwind-tables $(TLS_CFLAGS)
libgomp_libgomp_la_LIBADD = libgomp/libwtime.la
# Symbolic binding keeps two copies of the runtime apart, and nodelete keeps
# the workers' code mapped when the last user is unloaded.
libgomp_libgomp_la_LDFLAGS = -version-info 1:0:0 -no-undefined \
  -Wl,--version-script=$(srcdir)/libgomp/libgomp.map \
  -Wl,-Bsymbolic-functions -Wl,-z,nodelete
EXTRA_libgomp_libgomp_la_DEPENDENCIES = libgomp/libgomp.map
EXTRA_DIST += libgomp/libgomp.map

# Apart, because TLS_CFLAGS may forbid floating point.
noinst_LTLIBRARIES += libgomp/libwtime.la
libgomp_libwtime_la_SOURCES = libgomp/wtime.c

# The runtime, libgomp.so.1.

runtime_LTLIBRARIES += libgomp/libgomp.la
libgomp_libgomp_la_SOURCES = \
  libgomp/base.h \
  libgomp/codes.h \
  libgomp/records.c \
  libgomp/records.h \
  libgomp/settings.c \
  libgomp/settings.h \
  libgomp/api/critical.c \
  libgomp/api/error-directive.c \
  libgomp/api/fortran.c \
  libgomp/api/lock.c \
  libgomp/base/error.c \
  libgomp/base/error.h \
  libgomp/base/iterations.h \
  libgomp/base/memory.c \
  libgomp/base/memory.h \
  libgomp/base/self.c \
  libgomp/base/self.h \
  libgomp/base/text.c \
  libgomp/base/text.h \
  libgomp/debug/breakpoints.c \
  libgomp/debug/breakpoints.h \
  libgomp/debug/divergence.c \
  libgomp/debug/divergence.h \
  libgomp/debug/events.h \
  libgomp/debug/registry.c \
  libgomp/debug/registry.h \
  libgomp/debug/resume.h \
  libgomp/debug/tsan/edges.h \
  libgomp/debug/tsan/fences.h \
  libgomp/debug/tsan/interface.h \
  libgomp/debug/tsan/memory.h \
  libgomp/debug/tsan/spread.h \
  libgomp/debug/unwind-bridge.c \
  libgomp/device/device.c \
  libgomp/device/device.h \
  libgomp/device/interop.c \
  libgomp/device/interop.h \
  libgomp/device/target.c \
  libgomp/env/affinity-format.c \
  libgomp/env/affinity-format.h \
  libgomp/env/allocator.c \
  libgomp/env/allocator.h \
  libgomp/env/environment.c \
  libgomp/env/environment.h \
  libgomp/env/place-list.c \
  libgomp/env/place-list.h \
  libgomp/env/variables.c \
  libgomp/env/variables.h \
  libgomp/loop/doacross.c \
  libgomp/loop/doacross.h \
  libgomp/loop/entries.c \
  libgomp/loop/loop.c \
  libgomp/loop/loop.h \
  libgomp/loop/ordered.c \
  libgomp/loop/ordered.h \
  libgomp/loop/scratch.c \
  libgomp/loop/scratch.h \
  libgomp/loop/single.c \
  libgomp/region/cancel.c \
  libgomp/region/inherit.c \
  libgomp/region/inherit.h \
  libgomp/region/parallel.c \
  libgomp/region/parallel.h \
  libgomp/region/teams.c \
  libgomp/region/teams.h \
  libgomp/region/tsan/league.h \
  libgomp/region/worker.c \
  libgomp/region/worker.h \
  libgomp/sync/backoff.c \
  libgomp/sync/backoff.h \
  libgomp/sync/barrier.c \
  libgomp/sync/barrier.h \
  libgomp/sync/event-count.c \
  libgomp/sync/event-count.h \
  libgomp/sync/futex.c \
  libgomp/sync/futex.h \
  libgomp/sync/mutex.c \
  libgomp/sync/mutex.h \
  libgomp/sync/quota.c \
  libgomp/sync/quota.h \
  libgomp/sync/spin.c \
  libgomp/sync/spin.h \
  libgomp/sync/spinlock.c \
  libgomp/sync/spinlock.h \
  libgomp/task/barrier.c \
  libgomp/task/barrier.h \
  libgomp/task/counts.h \
  libgomp/task/depend.c \
  libgomp/task/depend.h \
  libgomp/task/deque.c \
  libgomp/task/deque.h \
  libgomp/task/execute.c \
  libgomp/task/execute.h \
  libgomp/task/reduction.c \
  libgomp/task/reduction.h \
  libgomp/task/scheduler.c \
  libgomp/task/scheduler.h \
  libgomp/task/shared-queue.c \
  libgomp/task/shared-queue.h \
  libgomp/task/task.c \
  libgomp/task/task.h \
  libgomp/task/taskgroup.c \
  libgomp/task/taskgroup.h \
  libgomp/task/taskloop.c \
  libgomp/task/taskwait.c \
  libgomp/task/taskwait.h \
  libgomp/team/affinity.c \
  libgomp/team/affinity.h \
  libgomp/team/fork.c \
  libgomp/team/fork.h \
  libgomp/team/icv.c \
  libgomp/team/icv.h \
  libgomp/team/places.c \
  libgomp/team/places.h \
  libgomp/team/pool.c \
  libgomp/team/pool.h \
  libgomp/team/region.c \
  libgomp/team/region.h \
  libgomp/team/team.c \
  libgomp/team/team.h \
  libgomp/team/thread.c \
  libgomp/team/thread.h \
  libgomp/team/workshare.c \
  libgomp/team/workshare.h
libgomp_libgomp_la_CPPFLAGS = $(AM_CPPFLAGS) -iquote $(top_srcdir)/libgomp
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
libgomp_libwtime_la_SOURCES = libgomp/api/wtime.c
libgomp_libwtime_la_CPPFLAGS = $(libgomp_libgomp_la_CPPFLAGS)

if TOOLS
include libgomp/tsan.mk
endif

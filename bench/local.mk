# "make bench PEERS='DIR...'" compares the runtime with the libgomp.so.1 in
# each DIR, and by default with the compiler's own.

BENCH_CC = gcc
PEERS = bench/system
bench_kernels = bench/constructs bench/tasks bench/programs bench/mixed \
  bench/footprint

$(bench_kernels): $(srcdir)/bench/bench.h $(srcdir)/bench/constructs.c \
  $(srcdir)/bench/tasks.c $(srcdir)/bench/programs.c $(srcdir)/bench/mixed.c \
  $(srcdir)/bench/footprint.c $(srcdir)/testsuite/gompd.runtime/mixed-program.h
	$(AM_V_CCLD)$(MKDIR_P) bench && \
	$(BENCH_CC) -O2 -fopenmp -D_GNU_SOURCE $(WARN_CFLAGS) -o $@ $(srcdir)/$@.c -lm

bench: libgomp/libgomp.la $(bench_kernels)
	@$(MKDIR_P) bench/system
	@ln -sf "`$(BENCH_CC) -print-file-name=libgomp.so.1`" bench/system
	@$(srcdir)/bench/runtime.py $(BENCHFLAGS) bench libgomp/.libs $(PEERS)

CLEANFILES += $(bench_kernels) bench/system/libgomp.so.1
# As a directory, "bench" would name the target above, and run it.
EXTRA_DIST += $(srcdir)/bench/*.*

.PHONY: bench

# The tests use the product as users get it: installed, stripped, and away from
# the prefix it was configured for.

stagedir = $(abs_builddir)/stage

stage: all
	$(AM_V_GEN)rm -rf $(stagedir) && \
	$(MAKE) $(AM_MAKEFLAGS) -s install-strip DESTDIR=$(stagedir) \
	  LIBTOOLFLAGS=--no-warnings >/dev/null

check-local: stage
	$(srcdir)/testsuite/run test-output PREFIX=$(stagedir)$(prefix) \
	  BINDIR=$(stagedir)$(bindir) LIBDIR=$(stagedir)$(libdir) \
	  BUILDDIR=$(abs_builddir) $(RUNTESTFLAGS)

clean-local:
	rm -rf $(stagedir) test-output

EXTRA_DIST += testsuite

.PHONY: stage

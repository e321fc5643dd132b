dnl Libraries that the tools need.
PKG_CHECK_MODULES([ELFUTILS], [libdw >= 0.188 libelf])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
dnl Only its header: the library is loaded when it is needed.
PKG_CHECK_MODULES([LIBARCHIVE], [libarchive >= 3.3.3 libarchive < 4])
AC_CHECK_LIB([stdc++], [__cxa_demangle], [:],
  [AC_MSG_ERROR([the tools need libstdc++, for its demangler])])

dnl Installed parts find each other by relative paths, so the tree can move.
AC_SUBST([RELATIVE_TO_BINDIR], ['realpath -ms --relative-to=$(bindir)'])

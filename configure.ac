AC_PREREQ([2.69])
AC_INIT([gompd], [0.1])
AC_CONFIG_SRCDIR([libgomp/records.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
dnl An archive of one compiler's intermediate code is of no use once installed.
AS_CASE([" $CC $CFLAGS"], [*" -flto"*], [: "${enable_static=no}"])
LT_INIT
AC_PROG_AWK
AC_PROG_SED
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARN_CFLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

m4_include([libgomp/configure.m4])
m4_include([ompd/configure.m4])

AC_ARG_ENABLE([tools],
  [AS_HELP_STRING([--disable-tools],
    [build only the two libraries, as for a cross build])])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" != no])
AS_IF([test "$enable_tools" != no], [m4_include([tools/configure.m4])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

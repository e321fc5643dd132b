dnl The descriptor gives the runtime's variables as offsets from itself, which
dnl need no relocation, if the toolchain can compute them.
AC_ARG_ENABLE([descriptor-offsets],
  [AS_HELP_STRING([--disable-descriptor-offsets],
    [put pointers in the runtime's descriptor, even if offsets would work])])
AC_CACHE_CHECK([whether the linker can subtract two addresses],
  [gompd_cv_address_offsets],
  [AC_LINK_IFELSE([AC_LANG_PROGRAM([[
     __asm__ (".pushsection .rodata\n"
              "table: .4byte 0, variable - table\n"
              ".popsection\n"
              ".pushsection .data\n"
              "variable: .4byte 0\n"
              ".popsection");]])],
     [gompd_cv_address_offsets=yes], [gompd_cv_address_offsets=no])])
AS_IF([test "$gompd_cv_address_offsets" = yes &&
       test "$enable_descriptor_offsets" != no],
  [AC_DEFINE([DESCRIPTOR_HAS_OFFSETS], [1],
     [Define if the descriptor holds offsets rather than pointers.])])

AC_CONFIG_FILES([ompd/gompd.pc])

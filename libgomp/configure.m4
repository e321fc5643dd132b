dnl TLS descriptors are the fast way to thread-local data that needs no static
dnl TLS.  Before glibc 2.40 their slow path on x86 clobbers vector registers,
dnl so code that uses them must keep nothing there.  On i386 that would take
dnl the 64-bit atomics away, and GCC 8 then rejects the inline functions of
dnl stdlib.h that return a double.
AC_CACHE_CHECK([whether TLS descriptors can be selected], [gompd_cv_tlsdesc],
  [gompd_saved_CFLAGS=$CFLAGS
   CFLAGS="$CFLAGS -Werror -fPIC -mtls-dialect=gnu2 -mgeneral-regs-only"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <stdlib.h>
        __thread long long x;]],
       [[return __atomic_load_n (&x, __ATOMIC_RELAXED);]])],
     [gompd_cv_tlsdesc=yes], [gompd_cv_tlsdesc=no])
   CFLAGS=$gompd_saved_CFLAGS])
AS_IF([test "$gompd_cv_tlsdesc" = yes],
  [TLS_CFLAGS="-mtls-dialect=gnu2 -mgeneral-regs-only"])
AC_SUBST([TLS_CFLAGS])

# Waits outside OpenMP.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/waits/system/calls.c \
  tools/inspect/waits/system/calls.h \
  tools/inspect/waits/system/conditions.c \
  tools/inspect/waits/system/conditions.h \
  tools/inspect/waits/system/fortran.c \
  tools/inspect/waits/system/fortran.h \
  tools/inspect/waits/system/futex.c \
  tools/inspect/waits/system/futex.h \
  tools/inspect/waits/system/initializers.c \
  tools/inspect/waits/system/initializers.h \
  tools/inspect/waits/system/join.c \
  tools/inspect/waits/system/join.h \
  tools/inspect/waits/system/libc.c \
  tools/inspect/waits/system/libc.h \
  tools/inspect/waits/system/mutex.c \
  tools/inspect/waits/system/mutex.h \
  tools/inspect/waits/system/private.c \
  tools/inspect/waits/system/private.h \
  tools/inspect/waits/system/python.c \
  tools/inspect/waits/system/python.h \
  tools/inspect/waits/system/rwlock.c \
  tools/inspect/waits/system/rwlock.h \
  tools/inspect/waits/system/system.c \
  tools/inspect/waits/system/system.h \
  tools/inspect/waits/system/waiter.c \
  tools/inspect/waits/system/waiter.h

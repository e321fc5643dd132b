# Waits outside OpenMP.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/waits/system/system.c \
  tools/inspect/waits/system/system.h

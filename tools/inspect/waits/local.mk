# Who waits for whom.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/waits/analysis.c \
  tools/inspect/waits/analysis.h \
  tools/inspect/waits/conditions.c \
  tools/inspect/waits/conditions.h \
  tools/inspect/waits/graph.c \
  tools/inspect/waits/graph.h \
  tools/inspect/waits/openmp.c \
  tools/inspect/waits/openmp.h \
  tools/inspect/waits/sources.c \
  tools/inspect/waits/sources.h
include tools/inspect/waits/system/local.mk

# Who waits for whom, and what follows from that.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/waits/explain.c \
  tools/inspect/waits/findings.c \
  tools/inspect/waits/findings.h \
  tools/inspect/waits/graph.c \
  tools/inspect/waits/graph.h \
  tools/inspect/waits/sources.c \
  tools/inspect/waits/sources.h \
  tools/inspect/waits/waits.c
include tools/inspect/waits/system/local.mk

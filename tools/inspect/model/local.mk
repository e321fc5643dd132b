# The stopped process, as linked records.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/model/facts.c \
  tools/inspect/model/facts.h \
  tools/inspect/model/memory.c \
  tools/inspect/model/memory.h \
  tools/inspect/model/names.c \
  tools/inspect/model/names.h \
  tools/inspect/model/nptl.c \
  tools/inspect/model/nptl.h \
  tools/inspect/model/registers.c \
  tools/inspect/model/registers.h \
  tools/inspect/model/runtimes.c \
  tools/inspect/model/runtimes.h \
  tools/inspect/model/snapshot.c \
  tools/inspect/model/snapshot.h \
  tools/inspect/model/symbols.c \
  tools/inspect/model/symbols.h \
  tools/inspect/model/syscalls.c \
  tools/inspect/model/syscalls.h \
  tools/inspect/model/target.c \
  tools/inspect/model/target.h \
  tools/inspect/model/threads.c \
  tools/inspect/model/threads.h

# Live processes and cores, read with elfutils.

libgompd_commands_la_SOURCES += \
  tools/process/callbacks.c \
  tools/process/callbacks.h \
  tools/process/clock.c \
  tools/process/clock.h \
  tools/process/core.c \
  tools/process/core.h \
  tools/process/corefile.c \
  tools/process/corefile.h \
  tools/process/cpu.c \
  tools/process/cpu.h \
  tools/process/debugfiles.c \
  tools/process/debugfiles.h \
  tools/process/debuginfo.c \
  tools/process/debuginfo.h \
  tools/process/exports.c \
  tools/process/exports.h \
  tools/process/input.c \
  tools/process/input.h \
  tools/process/labels.c \
  tools/process/labels.h \
  tools/process/linkmap.c \
  tools/process/linkmap.h \
  tools/process/live.c \
  tools/process/live.h \
  tools/process/modules.c \
  tools/process/modules.h \
  tools/process/notes.c \
  tools/process/notes.h \
  tools/process/proc.c \
  tools/process/proc.h \
  tools/process/process.c \
  tools/process/process.h \
  tools/process/symbols.c \
  tools/process/symbols.h \
  tools/process/tracer.c \
  tools/process/tracer.h \
  tools/process/unwind.c \
  tools/process/unwind.h

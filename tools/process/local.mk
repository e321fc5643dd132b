# Live processes and cores, read with elfutils.

libgompd_commands_la_SOURCES += \
  tools/process/callbacks.c \
  tools/process/callbacks.h \
  tools/process/clock.c \
  tools/process/clock.h \
  tools/process/core/core.c \
  tools/process/core/core.h \
  tools/process/core/corefile.c \
  tools/process/core/corefile.h \
  tools/process/cpu.c \
  tools/process/cpu.h \
  tools/process/files/debugfiles.c \
  tools/process/files/debugfiles.h \
  tools/process/files/debuginfo.c \
  tools/process/files/debuginfo.h \
  tools/process/files/exports.c \
  tools/process/files/exports.h \
  tools/process/input.c \
  tools/process/input.h \
  tools/process/labels.c \
  tools/process/labels.h \
  tools/process/core/linkmap.c \
  tools/process/core/linkmap.h \
  tools/process/live.c \
  tools/process/live.h \
  tools/process/files/modules.c \
  tools/process/files/modules.h \
  tools/process/core/notes.c \
  tools/process/core/notes.h \
  tools/process/proc.c \
  tools/process/proc.h \
  tools/process/process.c \
  tools/process/process.h \
  tools/process/files/symbols.c \
  tools/process/files/symbols.h \
  tools/process/tracer.c \
  tools/process/tracer.h \
  tools/process/unwind.c \
  tools/process/unwind.h

# Live processes and cores, read with elfutils.

tools_cli_gompd_SOURCES += \
  tools/process/core.c \
  tools/process/debuginfo.c \
  tools/process/live.c \
  tools/process/modules.c \
  tools/process/process.c \
  tools/process/process.h \
  tools/process/unwind.c

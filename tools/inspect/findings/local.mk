# Why a program hangs or has crashed.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/findings/causes.c \
  tools/inspect/findings/causes.h \
  tools/inspect/findings/certainty.c \
  tools/inspect/findings/certainty.h \
  tools/inspect/findings/crashes.c \
  tools/inspect/findings/crashes.h \
  tools/inspect/findings/deadlocks.c \
  tools/inspect/findings/deadlocks.h \
  tools/inspect/findings/exceptions.c \
  tools/inspect/findings/exceptions.h \
  tools/inspect/findings/findings.c \
  tools/inspect/findings/findings.h \
  tools/inspect/findings/stack-faults.c \
  tools/inspect/findings/stack-faults.h \
  tools/inspect/findings/teams.c \
  tools/inspect/findings/teams.h \
  tools/inspect/findings/waiting.c \
  tools/inspect/findings/waiting.h \
  tools/inspect/findings/warnings.c \
  tools/inspect/findings/warnings.h

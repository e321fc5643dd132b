# The text of the views.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/views/activity.c \
  tools/inspect/views/activity.h \
  tools/inspect/views/dot.c \
  tools/inspect/views/findings.c \
  tools/inspect/views/findings.h \
  tools/inspect/views/locks.c \
  tools/inspect/views/report.c \
  tools/inspect/views/results.c \
  tools/inspect/views/stacks.c \
  tools/inspect/views/stacks.h \
  tools/inspect/views/settings.c \
  tools/inspect/views/tasks.c \
  tools/inspect/views/teams.c \
  tools/inspect/views/threads.c \
  tools/inspect/views/views.c \
  tools/inspect/views/views.h \
  tools/inspect/views/words.c \
  tools/inspect/views/words.h

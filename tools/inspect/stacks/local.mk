# Stacks as the user should see them.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/stacks/fold.c \
  tools/inspect/stacks/frames.h \
  tools/inspect/stacks/queries.c \
  tools/inspect/stacks/trace.c

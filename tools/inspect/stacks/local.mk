# Stacks as the user should see them.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/stacks/calls.c \
  tools/inspect/stacks/calls.h \
  tools/inspect/stacks/crossing.c \
  tools/inspect/stacks/crossing.h \
  tools/inspect/stacks/directives.c \
  tools/inspect/stacks/directives.h \
  tools/inspect/stacks/fold.c \
  tools/inspect/stacks/fold.h \
  tools/inspect/stacks/imports.c \
  tools/inspect/stacks/imports.h \
  tools/inspect/stacks/libraries.c \
  tools/inspect/stacks/libraries.h \
  tools/inspect/stacks/location.c \
  tools/inspect/stacks/location.h \
  tools/inspect/stacks/queries.c \
  tools/inspect/stacks/regions.c \
  tools/inspect/stacks/regions.h \
  tools/inspect/stacks/segments.c \
  tools/inspect/stacks/segments.h \
  tools/inspect/stacks/stock-fold.c \
  tools/inspect/stacks/stock-fold.h \
  tools/inspect/stacks/trace.c \
  tools/inspect/stacks/trace.h

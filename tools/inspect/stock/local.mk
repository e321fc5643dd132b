# What libgompd needs from a debugger to read GCC's own libgomp.

tools_inspect_libinspect_la_SOURCES += \
  tools/inspect/stock/position.c tools/inspect/stock/position.h \
  tools/inspect/stock/stock.c tools/inspect/stock/stock.h

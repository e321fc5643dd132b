include tools/inspect/local.mk
include tools/cli/local.mk
include tools/gdb/local.mk

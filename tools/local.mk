include tools/inspect/local.mk
include tools/cli/local.mk
include tools/launch/local.mk
include tools/process/local.mk
include tools/report/local.mk
include tools/gdb/local.mk

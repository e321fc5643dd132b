# The reader of GCC's own libgomp.

ompd_libgompd_la_SOURCES += \
	ompd/stock/activity.c ompd/stock/activity.h \
	ompd/stock/census.c ompd/stock/census.h \
	ompd/stock/directory.c ompd/stock/directory.h \
	ompd/stock/handles.c ompd/stock/handles.h \
	ompd/stock/icv.c ompd/stock/icv.h \
	ompd/stock/code/identify.c ompd/stock/code/identify.h \
	ompd/stock/code/image.c ompd/stock/code/image.h \
	ompd/stock/info.c ompd/stock/info.h \
	ompd/stock/code/instruction.c ompd/stock/code/instruction.h \
	ompd/stock/layouts.c ompd/stock/layouts.h ompd/stock/layouts.def \
	ompd/stock/members.c ompd/stock/members.h \
	ompd/stock/position.c ompd/stock/position.h \
	ompd/stock/reader.c ompd/stock/reader.h \
	ompd/stock/records.h \
	ompd/stock/code/spin.c ompd/stock/code/spin.h \
	ompd/stock/state.c ompd/stock/state.h \
	ompd/stock/teams.c ompd/stock/teams.h \
	ompd/stock/wait.c ompd/stock/wait.h
EXTRA_DIST += scripts/stock-layouts.py

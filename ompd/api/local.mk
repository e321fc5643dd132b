# The exported routines: arguments, handles and return codes.

ompd_libgompd_la_SOURCES += \
	ompd/api/environment.c \
	ompd/api/extensions.c \
	ompd/api/handle.c ompd/api/handle.h \
	ompd/api/icv.c \
	ompd/api/library.c \
	ompd/api/parallel.c \
	ompd/api/space.c \
	ompd/api/state.c \
	ompd/api/task.c \
	ompd/api/thread.c

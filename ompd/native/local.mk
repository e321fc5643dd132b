# The reader of gompd's own runtime.

ompd_libgompd_la_SOURCES += \
	ompd/native/depend.c ompd/native/depend.h \
	ompd/native/icv.c ompd/native/icv.h \
	ompd/native/loop.c ompd/native/loop.h \
	ompd/native/model.c ompd/native/model.h \
	ompd/native/parse.c ompd/native/parse.h \
	ompd/native/reader.c ompd/native/reader.h \
	ompd/native/records.c ompd/native/records.h \
	ompd/native/regions.c ompd/native/regions.h \
	ompd/native/registry.c ompd/native/registry.h \
	ompd/native/search.c ompd/native/search.h \
	ompd/native/tasks.c ompd/native/tasks.h \
	ompd/native/threads.c ompd/native/threads.h \
	ompd/native/wait.c ompd/native/wait.h

# Reports in text, JSON and DOT, on one process or a whole job.

libgompd_commands_la_SOURCES += \
  tools/report/dot.c \
  tools/report/dot.h \
  tools/report/dumps.c \
  tools/report/dumps.h \
  tools/report/job.c \
  tools/report/job.h \
  tools/report/json.c \
  tools/report/json.h \
  tools/report/lines.c \
  tools/report/lines.h \
  tools/report/members.c \
  tools/report/members.h \
  tools/report/mpi-calls.c \
  tools/report/mpi-calls.h \
  tools/report/output.c \
  tools/report/output.h \
  tools/report/parser.c \
  tools/report/parser.h \
  tools/report/profile.c \
  tools/report/profile.h \
  tools/report/progress.c \
  tools/report/progress.h \
  tools/report/report.c \
  tools/report/report.h \
  tools/report/sample.c \
  tools/report/sample.h \
  tools/report/values.h

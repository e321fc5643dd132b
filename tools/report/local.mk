# Reports in text, JSON and DOT, on one process or a whole job.

tools_cli_gompd_SOURCES += \
  tools/report/dot.c \
  tools/report/dumps.c \
  tools/report/dumps.h \
  tools/report/job.c \
  tools/report/job.h \
  tools/report/json.c \
  tools/report/output.c \
  tools/report/output.h \
  tools/report/report.c \
  tools/report/report.h

# Reports in text, JSON and DOT, on one process or a whole job.

tools_cli_gompd_SOURCES += \
  tools/report/dot.c \
  tools/report/dumps.c \
  tools/report/job.c \
  tools/report/json.c \
  tools/report/report.c \
  tools/report/report.h

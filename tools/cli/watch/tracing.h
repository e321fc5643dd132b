/* Tracing the threads of a program, to catch it before it dies of a crash.  */

#ifndef WATCH_TRACING_H
#define WATCH_TRACING_H

#include <signal.h>

#include "process/tracer.h"

enum trace_mode
{
  TRACE_AUTO, /* As far as that does not slow the program.  */
  TRACE_ALWAYS,
  TRACE_NEVER
};

/* A thread whose system call we have restarted.  */
struct restarted
{
  pid_t lwp;
  uint64_t switches; /* At the time; see struct lwp_status.  */
};

#define MAX_RESTARTED 64

/* The caller sets the first three members, and leaves the rest 0.  */
struct tracing
{
  enum trace_mode mode;
  pid_t root;         /* The process that the user named.  */
  bool root_is_child; /* Or else only its tracer learns how it ends.  */

  bool root_is_stopped; /* By job control.  */
  siginfo_t root_end;   /* From waitid; SI_PID is 0 until then.  */
  bool has_gaps;        /* Some threads wait to be traced again.  */

  double paid_until; /* See "The budget" in tracing.c.  */
  size_t ended_threads;
  double paused_until;
  struct restarted restarted[MAX_RESTARTED];
  size_t restarted_count;
  struct stop_request last_fault;
};

enum event_kind
{
  EVENT_NONE,       /* All has been dealt with.  */
  EVENT_ROUTINE,    /* Something has been; there may be more.  */
  EVENT_CRASH,      /* A process is about to die of a fault.  */
  EVENT_TERMINATION /* One is about to get SIGTERM.  */
};

/* For the last two kinds, the thread stays stopped until resume_thread.  */
struct event
{
  enum event_kind kind;
  pid_t pid;
  struct stop_request cause;
};

/* Trace the threads of process PID, and all that they start.  This stops none.
   Return the errno of a refusal to trace the first, or 0.  */
int trace_process (struct tracing *, pid_t pid);

/* Likewise for the root, if that is a child which has yet to execute.  */
int trace_child (struct tracing *);

/* Deal with one thing that has happened to a child or tracee.  */
struct event next_event (struct tracing *);
/* Let LWP go on, if it is in a stop.  */
void resume_thread (struct tracing *, pid_t lwp);
/* Likewise for all threads of PID, after read_traced.  */
void resume_process (struct tracing *, pid_t pid);

/* Let go of process PID for a while, so that another tracer can have it.  */
void release_process (struct tracing *, pid_t pid);

#endif

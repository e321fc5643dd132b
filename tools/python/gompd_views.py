"""The views, as the debuggers offer them.  This module is quick to import."""

import enum


class Error(Exception):
    """A failure, with one line for the user."""


class View(enum.IntEnum):
    WHY = 0
    THREADS = 1
    TEAMS = 2
    TASKS = 3
    LOCKS = 4
    ICVS = 5
    ENV = 6
    ANCESTRY = 7
    BACKTRACE = 8


# The command for each view, with its summary and further help.
VIEW_COMMANDS = {
    View.WHY: (
        "why",
        "Explain why the OpenMP program hangs or has crashed.",
        "Names the threads and locks of a deadlock, or else whom the blocked\n"
        "threads wait for. \"Deadlock\" is said only when that is proven."),
    View.THREADS: (
        "threads",
        "List the OpenMP threads and what they wait for.",
        "Shows each thread's place in the nest of teams, its state and its\n"
        "source line. Equal threads share a line."),
    View.TEAMS: (
        "teams",
        "Show the OpenMP teams as a tree.",
        "Includes the progress of loops whose chunks the runtime hands out."),
    View.TASKS: (
        "tasks",
        "List the explicit OpenMP tasks and where they were created.",
        "A task is running, suspended, queued, blocked by a dependence, or\n"
        "detached. Equal tasks share a line."),
    View.LOCKS: (
        "locks",
        "List OpenMP locks and criticals with their holders and waiters.",
        "The runtime keeps no list of locks, so one that nobody waits for\n"
        "may be missing."),
    View.ICVS: (
        "icvs",
        "Show OpenMP's internal control variables.",
        "The values are those that the selected thread sees."),
    View.ENV: (
        "env",
        "Show the OpenMP environment variables in effect.",
        "Those that were not set appear with their defaults."),
    View.ANCESTRY: (
        "backtrace",
        "Show which tasks created the selected thread's task.",
        "The thread's stack tells which tasks were set aside to run it. This\n"
        "chain tells which task created it, on whatever thread, and so on."),
}
# The others are "info omp NAME".
NOT_UNDER_INFO = (View.WHY, View.ANCESTRY)

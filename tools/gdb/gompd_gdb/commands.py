"""The commands and convenience functions, with their help.

What they do is in other modules, which the first use imports.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import gdb
from gompd_views import NOT_UNDER_INFO, VIEW_COMMANDS, Error, View

BREAK_USAGE = "Usage: omp break parallel|task [begin|end] [if CONDITION]"


class Command(gdb.Command):
    """Runs ACTION, and reports a failure in one line.

    ACTION gets the argument text if the command has a COMPLETER, and else
    there must be none.
    """

    def __init__(self, name: str, kind: int, action: Callable[..., object],
                 help_text: str,
                 completer: Callable[[str, str], object] | None = None,
                 repeat: bool = False) -> None:
        self.__doc__ = help_text
        self._name = name
        self._action = action
        self._completer = completer
        self._repeat = repeat
        super().__init__(name, kind)

    def complete(self, text: str, word: str) -> object:
        return self._completer(text, word) if self._completer else []

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not self._repeat:
            self.dont_repeat()
        try:
            if self._completer:
                self._action(argument)
            elif argument:
                raise Error(f"\"{self._name}\" takes no arguments.")
            else:
                self._action()
        except (Error, gdb.error) as error:
            raise gdb.GdbError(str(error)) from None


class _Prefix(gdb.Command):
    def __init__(self, name: str, kind: int, help_text: str) -> None:
        self.__doc__ = help_text
        self._name = name
        super().__init__(name, kind, gdb.COMPLETE_NONE, True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(
                f"Undefined {self._name} command: \"{argument}\".  "
                f"Try \"help {self._name}\".")
        gdb.execute("help " + self._name)


def write(text: str) -> None:
    """Print TEXT, also where the host's character set lacks some of it."""
    charset = gdb.host_charset()
    gdb.write(text.encode(charset, "backslashreplace").decode(charset))


def _deferred(module: str, function: str) -> Callable[..., int]:
    """Stand for FUNCTION in MODULE, and start the extension when called."""
    def call(*arguments: object) -> int:
        name = f"{__package__}.{module}"
        if f"{__package__}.events" not in sys.modules:
            sys.modules[__package__].start()
        __import__(name)
        result: int = getattr(sys.modules[name], function)(*arguments)
        return result
    return call


class _Function(gdb.Function):
    def __init__(self, name: str, field: str, routine: str) -> None:
        self.__doc__ = (
            f"Return what {routine} would on the selected thread.\n"
            f"Usage: ${name}()\n"
            "It calls nothing in the program, so it also works on a core file"
            " and\nin a breakpoint's condition.")
        self._name = name
        self._field = field
        super().__init__(name)

    def invoke(self, *args: gdb.Value) -> int:
        try:
            if args:
                raise Error(f"${self._name} takes no arguments.")
            return _deferred("views", "position")(self._field)
        except Error as error:
            raise gdb.GdbError(str(error)) from None


def _add_view(view: View, name: str, summary: str, details: str) -> None:
    name = ("omp " if view in NOT_UNDER_INFO else "info omp ") + name
    Command(name, gdb.COMMAND_STATUS, lambda: _deferred("views", "show")(view),
            f"{summary}\nUsage: {name}\n{details}")


def register() -> None:
    _Prefix("omp", gdb.COMMAND_STACK,
            "Explain and control an OpenMP program.\n"
            "Start with \"omp why\".  See also \"info omp\".")
    _Prefix("info omp", gdb.COMMAND_STATUS,
            "Show the state of an OpenMP program.")
    _Prefix("set omp", gdb.COMMAND_STACK, "Change settings for OpenMP.")
    _Prefix("show omp", gdb.COMMAND_STACK, "Show settings for OpenMP.")
    for view, texts in VIEW_COMMANDS.items():
        _add_view(view, *texts)
    Command(
        "omp parent", gdb.COMMAND_STACK, _deferred("views", "select_parent"),
        "Select the thread and frame of the task that created this one.\n"
        "Usage: omp parent\n"
        "It starts from the task that the selected frame belongs to, so "
        "repeating\nthe command climbs the chain that \"omp backtrace\" "
        "shows.", repeat=True)
    Command(
        "omp step", gdb.COMMAND_RUNNING, _deferred("step", "step"),
        "Step one line, into the body of a parallel or task directive.\n"
        "Usage: omp step\n"
        "In a parallel region it stays on the same thread.  A deferred task "
        "may\nstart later and on any thread, so the program runs until it "
        "does.\nIt also enters the region or task at which \"omp break\" has "
        "stopped.\nOn any other line this is \"step\", but it does not stay "
        "in the runtime.", repeat=True)
    Command(
        "omp break", gdb.COMMAND_BREAKPOINTS, _deferred("breaks", "add"),
        "Stop when any parallel region or explicit task begins or ends.\n"
        f"{BREAK_USAGE}\n"
        "The default is \"begin\".  The result is an ordinary breakpoint, for"
        "\n\"delete\", \"ignore\" and \"commands\".  OMP_DEBUG need not be "
        "set.", _deferred("breaks", "complete"))
    _Function("_omp_thread_num", "thread_num", "omp_get_thread_num")
    _Function("_omp_num_threads", "team_size", "omp_get_num_threads")
    _Function("_omp_level", "level", "omp_get_level")
    _Function("_omp_in_explicit_task", "explicit_task", "omp_in_explicit_task")

"""The commands and convenience functions that only look at the program."""

from __future__ import annotations

from typing import Callable

import gdb
from gompd_inspect import NOT_UNDER_INFO, VIEW_COMMANDS, Error, View

from . import frames, process


class Command(gdb.Command):
    """Runs ACTION, and reports a failure in one line.

    ACTION gets the argument text if the command has a COMPLETER, and else
    there must be none.
    """

    def __init__(self, name: str, kind: int, action: Callable[..., None],
                 help_text: str | None = None,
                 completer: Callable[[str, str], object] | None = None,
                 repeat: bool = False) -> None:
        self.__doc__ = help_text or action.__doc__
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


def _show(view: View) -> None:
    target = process.current()
    thread = None if gdb.selected_thread() is None else target.selected()
    with target.visiting_threads():
        text = target.view(view, thread)
    write(text)


def _select_parent() -> None:
    """Select the thread and frame of the task that created this one.
    Usage: omp parent
    It starts from the task that the selected frame belongs to, so repeating
    the command climbs the chain that "omp backtrace" shows."""
    target = process.current()
    thread = target.selected()
    sp = frames.stack_pointer(gdb.selected_frame())
    with target.visiting_threads():
        parent = target.parent(thread, sp)
    owner = target.thread_numbered(parent.id)
    if owner is not gdb.selected_thread():
        owner.switch()
        gdb.write(f"[Switching to thread {frames.label(owner)}]\n")
    for frame in frames.outwards(gdb.newest_frame()):
        if (frame.pc() == parent.pc
                and frames.stack_pointer(frame) == parent.sp):
            frame.select()
            break
    frames.show_selected()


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
            target = process.current()
            return int(getattr(target.position(target.selected()),
                               self._field))
        except Error as error:
            raise gdb.GdbError(str(error)) from None


def _add_view(view: View, name: str, summary: str, details: str) -> None:
    name = ("omp " if view in NOT_UNDER_INFO else "info omp ") + name
    Command(name, gdb.COMMAND_STATUS, lambda: _show(view),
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
    Command("omp parent", gdb.COMMAND_STACK, _select_parent, repeat=True)
    _Function("_omp_thread_num", "thread_num", "omp_get_thread_num")
    _Function("_omp_num_threads", "team_size", "omp_get_num_threads")
    _Function("_omp_level", "level", "omp_get_level")
    _Function("_omp_in_explicit_task", "explicit_task", "omp_in_explicit_task")

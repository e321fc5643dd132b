"""The "omp step" command."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator, TypeVar

import gdb
from gompd_inspect import Error, Position

from . import breaks, commands, frames, process, symbols

_S = TypeVar("_S", bound="_Stop")


class _Stop(gdb.Breakpoint):
    """An internal breakpoint that lasts for a "with" statement."""

    def __init__(self, location: str) -> None:
        super().__init__(location, internal=True)
        self.silent = True
        self.reached = False

    def __enter__(self: _S) -> _S:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.delete()

    def is_wanted(self) -> bool:
        return True

    def stop(self) -> bool:
        if not self.reached:
            self.reached = self.is_wanted()
            return self.reached
        return False


class _NewTask(_Stop):
    """Stops when a task begins that the selected thread is yet to create."""

    def __init__(self, creator: int) -> None:
        self._creator = creator
        self._creating_thread = gdb.selected_thread()
        self._needs_source = gdb.newest_frame().find_sal().symtab is not None
        self._older = process.current().children(creator)
        super().__init__("ompd_bp_task_begin")

    def is_wanted(self) -> bool:
        try:
            position = _position()
        except Error:
            return False
        if position.task in self._older:
            # Its id is free for a new task once this one is over.
            self._older.remove(position.task)
            return False
        if position.parent_task != self._creator:
            return False
        if (self._needs_source
                and gdb.find_pc_line(position.task_function).symtab is None):
            return False
        return (bool(position.explicit_task)
                or gdb.selected_thread() is self._creating_thread)

    def is_pending(self) -> bool:
        """Whether such a task exists now."""
        return bool(process.current().children(self._creator) - self._older)


def _position() -> Position:
    target = process.current()
    return target.position(target.selected())


@contextlib.contextmanager
def _runtime_skipped() -> Iterator[None]:
    """Keep "step" out of a runtime that has debug information."""
    gdb.execute("skip -rfunction ^(GOMP|omp)_", to_string=True)
    listing = gdb.execute("info skip", to_string=True) or ""
    number = re.findall(r"^\d+", listing, re.M)[-1]
    try:
        yield
    finally:
        gdb.execute(f"skip delete {number}")


def _resume(command: str) -> bool:
    """Run COMMAND; say whether it got to its end with nothing intervening."""
    stops: list[object] = []
    record = stops.append
    gdb.events.stop.connect(record)
    try:
        gdb.execute(command)
    finally:
        gdb.events.stop.disconnect(record)
    return bool(stops) and not any(
        hasattr(stop, "breakpoints") or hasattr(stop, "stop_signal")
        for stop in stops)


def _has_several_lines(function: int) -> bool:
    entry = gdb.find_pc_line(function)
    blocks = [block for block in symbols.function_blocks(function)
              if block.start <= function < block.end]
    return bool(blocks and entry.symtab) and any(
        blocks[-1].start <= item.pc < blocks[-1].end
        and item.line not in (0, entry.line)
        for item in entry.symtab.linetable())


def _enter(body: int) -> None:
    """Run the selected thread into BODY, which it is about to call."""
    with _Stop(f"*{body:#x}") as entry:
        entry.thread = gdb.selected_thread().global_num
        gdb.execute("continue")
        if not entry.reached:
            return
    # The directive's own line fetches the variables that the body uses.
    if _has_several_lines(body):
        with gdb.with_parameter("print frame-info", "source-and-location"):
            gdb.execute("next")
    else:
        frames.show_selected()


def _announced_body() -> int:
    """The body that the runtime is announcing to "omp break", or 0."""
    symbol = symbols.symbol_at(int(gdb.newest_frame().pc()))
    name = symbol[0] if symbol else None
    if name == "ompd_bp_task_begin":
        return int(_position().task_function)
    if name == "ompd_bp_parallel_begin":
        return int(_position().region_function)
    return 0


def _step() -> None:
    """Step one line, into the body of a parallel or task directive.
    Usage: omp step
    In a parallel region it stays on the same thread.  A deferred task may
    start later and on any thread, so the program runs until it does.
    It also enters the region or task at which "omp break" has stopped.
    On any other line this is "step"."""
    if gdb.selected_inferior().connection_num is None or (
            gdb.selected_inferior().connection.type == "core"):  # type: ignore
        raise Error("The program is not being run.")
    body = _announced_body()
    if not body:
        with breaks.events_enabled(), _NewTask(_position().task) as new:
            with _runtime_skipped():
                stepped = _resume("step")
            if stepped and not new.reached and new.is_pending():
                gdb.write("[The task is deferred; running until it starts]\n")
                gdb.execute("continue")
            body = _position().task_function if new.reached else 0
    if body:
        _enter(body)


def register() -> None:
    commands.Command("omp step", gdb.COMMAND_RUNNING, _step, repeat=True)

"""The "omp step" command."""

from __future__ import annotations

import contextlib
import itertools
import re
from typing import Iterator, TypeVar

import gdb
from gompd_abi import Position
from gompd_views import Error

from . import backtrace, borrowed, breaks, frames, process, symbols

# How many of a body's first addresses to break at, for its first line.
_MAX_STOPS = 32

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


class _Address(_Stop):
    """Stops the selected thread at ADDRESS, unless its stack is below SP."""

    def __init__(self, address: int, sp: int = 0) -> None:
        super().__init__(f"*{address:#x}")
        self.thread = gdb.selected_thread().global_num
        self._sp = sp

    def is_wanted(self) -> bool:
        return frames.stack_pointer(gdb.newest_frame()) >= self._sp


class _NewRegion(_Stop):
    """Stops the selected thread before it lets a new team go."""

    def __init__(self) -> None:
        super().__init__("ompd_bp_parallel_begin")
        self.thread = gdb.selected_thread().global_num
        self._needs_source = _has_source(int(gdb.newest_frame().pc()))

    def is_wanted(self) -> bool:
        with contextlib.suppress(Error):
            body = _position().region_function
            return bool(body) and (_has_source(body) or not self._needs_source)
        return False


class _NewTask(_Stop):
    """Stops when a task begins that the selected thread is yet to create."""

    def __init__(self, creator: int) -> None:
        self._creator = creator
        self._creating_thread = gdb.selected_thread()
        self._needs_source = _has_source(int(gdb.newest_frame().pc()))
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
        if self._needs_source and not _has_source(position.task_function):
            return False
        return (bool(position.explicit_task)
                or gdb.selected_thread() is self._creating_thread)

    def is_pending(self) -> bool:
        """Whether such a task exists now."""
        return bool(process.current().children(self._creator) - self._older)


def _position() -> Position:
    target = process.current()
    return target.position(target.selected())


def _has_source(address: int) -> bool:
    return gdb.find_pc_line(address).symtab is not None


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


def _statements(body: int) -> list[int]:
    """The first addresses in BODY that are not those of its directive.

    The directive's own line fetches the variables that the body uses.
    """
    blocks = symbols.running_blocks(body)
    symtab = blocks[-1].function.symtab if blocks else None  # type: ignore
    if symtab is None:
        return []
    items = [item for item in symtab.linetable()
             if item.line and body <= item.pc < blocks[-1].end]
    return sorted({item.pc for item in items
                   if item.line != items[0].line})[:_MAX_STOPS]


def _is_in_runtime() -> bool:
    _, fold = next(backtrace.folded(frames.outwards(gdb.newest_frame())))
    return fold is not None


def _leave_runtime() -> bool:
    """Run the selected thread back to its caller; say whether it got there."""
    lines = backtrace.folded(frames.outwards(gdb.newest_frame()))
    caller = next((frame for (frame, *_), fold in lines
                   if not fold and frame.type() != gdb.TAILCALL_FRAME), None)
    if caller is None or borrowed.owner(caller):
        raise Error("This worker has finished its part of the region or task."
                    "  Select another thread, or continue.")
    with _Address(int(caller.pc()), frames.stack_pointer(caller)) as back:
        gdb.execute("continue")
    if back.reached:
        frames.show_selected()
    return back.reached


def _enter(body: int) -> None:
    """Run the selected thread into BODY, which it is about to call.

    These breakpoints also slow the rest of a team down, which under "next"
    would take all of a loop's iterations.
    """
    with contextlib.ExitStack() as stack:
        lines = [stack.enter_context(_Address(address))
                 for address in _statements(body)]
        entry = stack.enter_context(_Address(body))
        gdb.execute("continue")
        if not entry.reached:
            return
        if lines and not any(line.reached for line in lines):
            # The thread may have no share in the body.
            _, caller = itertools.islice(frames.real_frames(), 2)
            end = stack.enter_context(_Address(int(caller.pc()),
                                               frames.stack_pointer(caller)))
            gdb.execute("continue")
            if not any(stop.reached for stop in (*lines, end)):
                return
    if _is_in_runtime():
        _leave_runtime()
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


def _step_line() -> None:
    with breaks.events_enabled(), _NewRegion() as region, \
            _NewTask(_position().task) as task:
        with _runtime_skipped():
            stepped = _is_in_runtime() or _resume("step")
        # At the end of a body, or after a tail call.
        if stepped and _is_in_runtime():
            stepped = _leave_runtime()
        if stepped and task.is_pending():
            gdb.write("[The task is deferred; running until it starts]\n")
            gdb.execute("continue")
    if region.reached or task.reached:
        _enter(_announced_body())


def step() -> None:
    if not gdb.selected_inferior().pid or process.is_core():
        raise Error("The program is not being run.")
    breaks.require_events()
    body = _announced_body()
    if body:
        _enter(body)
    else:
        _step_line()

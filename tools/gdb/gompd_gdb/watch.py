"""Watchpoints on the variables of borrowed frames.

GDB ties a watchpoint on a local variable to the selected thread.  It would
miss the owner's writes, and outlive the variable.  So such a watchpoint is
replaced by one on the address, which ends when the owner leaves the function.
"""

from __future__ import annotations

import re

import gdb
from gompd_inspect import Error

from . import borrowed, frames


class _EndOfScope(gdb.Breakpoint):
    """Where THREAD returns into CALLER, which ends WATCHPOINT."""

    def __init__(self, watchpoint: gdb.Breakpoint, thread: gdb.InferiorThread,
                 caller: gdb.Frame) -> None:
        super().__init__(f"*{int(caller.pc()):#x}", internal=True)
        self.thread = thread.global_num
        self.silent = True
        self.watchpoint = watchpoint
        self.inferior = thread.inferior
        self._sp = frames.stack_pointer(caller)

    def stop(self) -> bool:
        return (self.watchpoint.is_valid()
                and frames.stack_pointer(gdb.newest_frame()) >= self._sp)

    def end(self) -> None:
        _scopes.remove(self)
        if self.watchpoint.is_valid():
            self.watchpoint.delete()
        self.delete()


_scopes: list[_EndOfScope] = []


def _declares(frame: gdb.Frame, names: set[str]) -> bool:
    try:
        block: gdb.Block | None = frame.block()
    except RuntimeError:
        return False
    while block is not None and not block.is_static:
        if any(symbol.name.lower() in names and symbol.needs_frame
               for symbol in block):  # type: ignore[attr-defined]
            return True
        block = None if block.function else block.superblock
    return False


def _scope_of(expression: str) -> gdb.Frame | None:
    """The innermost frame that has a variable of EXPRESSION."""
    names = set()
    for member, name in re.findall(r"(\.|->|%)?\s*\b([^\W\d]\w*)", expression):
        symbol = None if member else gdb.lookup_symbol(name)[0]
        if symbol is not None and symbol.needs_frame:
            names.add(name.lower())
    if not names:
        return None
    return next((frame for frame in frames.outwards(gdb.selected_frame())
                 if _declares(frame, names)), None)


def _newest() -> gdb.Breakpoint:
    return max(gdb.breakpoints(), key=lambda point: point.number)


def rebind_newest(command: str) -> None:
    """Replace the watchpoint that COMMAND has just set, if need be."""
    original = _newest()
    expression = original.expression or ""
    frame = None if expression.startswith("-l") else _scope_of(expression)
    owner = None if frame is None else borrowed.owner(frame)
    if frame is None or owner is None:
        return

    condition, thread = original.condition, original.thread
    original.delete()
    whose = f"\"{expression}\" belongs to thread {frames.label(owner)}"
    if gdb.parse_and_eval(expression).address is None:
        raise Error(f"Watchpoint deleted: {whose} and has no address.  "
                    "Select that thread to watch it.")
    gdb.write(f"[{whose}; watching its address from all threads instead]\n")
    gdb.execute(f"{command} -location {expression}"
                + (f" if {condition}" if condition else ""))
    replacement = _newest()
    if thread is not None:
        replacement.thread = thread

    with gdb.with_parameter("backtrace past-main", True):
        caller = next(real for real in frames.outwards(frame)
                      if not frames.is_artificial(real)).older()
        caller = next((real for real in frames.outwards(caller)
                       if real.type() != gdb.TAILCALL_FRAME), None)
        if caller is not None:
            _scopes.append(_EndOfScope(replacement, owner, caller))


def _on_stop(event: object) -> None:
    for scope in list(_scopes):
        if not scope.watchpoint.is_valid():
            scope.end()
        elif scope in getattr(event, "breakpoints", ()):
            gdb.write(f"\nWatchpoint {scope.watchpoint.number} deleted because"
                      " the program has left the block in\n"
                      "which its expression is valid.\n")
            scope.end()
            frames.show_selected()


def _on_exit(event: gdb.events.ExitedEvent) -> None:
    for scope in list(_scopes):
        if scope.inferior is event.inferior:
            scope.end()


def follow_events() -> None:
    gdb.events.stop.connect(_on_stop)
    gdb.events.exited.connect(_on_exit)

"""Watchpoints on the variables of borrowed frames.

GDB ties a watchpoint on a local variable to the selected thread.  It would
miss the owner's writes, and outlive the variable.  So such a watchpoint is
replaced by one on the address, which ends when the owner leaves the function.
"""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

import gdb
from gompd_views import Error

from . import afterwards, borrowed, frames, settings, unwinder

_COMMANDS = {
    gdb.BP_WATCHPOINT: "watch",
    gdb.BP_HARDWARE_WATCHPOINT: "watch",
    gdb.BP_READ_WATCHPOINT: "rwatch",
    gdb.BP_ACCESS_WATCHPOINT: "awatch",
}


class _EndOfScope(gdb.Breakpoint):
    """Where THREAD returns into CALLER, which ends WATCHPOINT."""

    def __init__(self, watchpoint: gdb.Breakpoint, thread: gdb.InferiorThread,
                 caller: gdb.Frame) -> None:
        super().__init__(f"*{int(caller.pc()):#x}", internal=True)
        self.thread = thread.global_num
        self.silent = True
        self.watchpoint = watchpoint
        self.process = thread.inferior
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


class _Misbound(NamedTuple):
    """A watchpoint, where it was set, and where its variable lives."""

    watchpoint: gdb.Breakpoint
    thread: gdb.InferiorThread
    context: gdb.Frame
    owner: gdb.InferiorThread
    scope: gdb.Frame


queue = afterwards.Queue()


def _on_create(point: gdb.Breakpoint) -> None:
    if (point.type not in _COMMANDS or not point.expression
            or point.expression.startswith("-l")):
        return
    with contextlib.suppress(Error, gdb.error):
        scope = _scope_of(point.expression) if unwinder.is_active() else None
        owner = borrowed.owner(scope) if scope else None
        if scope and owner:
            item = _Misbound(point, gdb.selected_thread(),
                             gdb.selected_frame(), owner, scope)
            # GDB still uses it.
            queue.add(lambda: _rebind(item))


def _caller_of(frame: gdb.Frame) -> gdb.Frame | None:
    """The frame into which the real function around FRAME returns."""
    with settings.changed("backtrace past-main", "on"):
        caller = next(real for real in frames.outwards(frame)
                      if not frames.is_artificial(real)).older()
        return next((real for real in frames.outwards(caller)
                     if real.type() != gdb.TAILCALL_FRAME), None)


def _replace(item: _Misbound) -> None:
    original = item.watchpoint
    command, expression = _COMMANDS[original.type], original.expression or ""
    condition, thread = original.condition, original.thread
    original.delete()
    whose = f"\"{expression}\" belongs to thread {frames.label(item.owner)}"
    if gdb.parse_and_eval(expression).address is None:
        raise Error(f"Watchpoint deleted: {whose} and has no address.  "
                    "Select that thread to watch it.")
    gdb.write(f"[{whose}; watching its address from all threads instead]\n")
    gdb.execute(f"{command} -location {expression}"
                + (f" if {condition}" if condition else ""))
    replacement = max(gdb.breakpoints(), key=lambda point: point.number)
    if thread is not None:
        replacement.thread = thread
    caller = _caller_of(item.scope)
    if caller is not None:
        _scopes.append(_EndOfScope(replacement, item.owner, caller))


def _rebind(item: _Misbound) -> None:
    if item.watchpoint.is_valid():
        with frames.Selection() as selection:
            selection.visit(item.thread)
            item.context.select()
            _replace(item)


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
        if scope.process is event.inferior:
            scope.end()


def follow_events() -> None:
    gdb.events.breakpoint_created.connect(_on_create)
    gdb.events.stop.connect(_on_stop)
    gdb.events.exited.connect(_on_exit)

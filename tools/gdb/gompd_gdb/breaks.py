"""Breakpoints on OpenMP events, and the runtime's switch for them."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator

import gdb
from gompd_abi import READY
from gompd_views import Error

from . import commands, lookups, process, symbols

_EVENTS = ("parallel", "task")
_MOMENTS = ("begin", "end")

# Only a runtime that announces events has this function.
_RUNTIME_START = "ompd_dll_locations_valid"

# The user's breakpoints by number, each with its event and moment.
_breakpoints: dict[int, tuple[str, str]] = {}
# The processes in which it was we who switched the events on.
_switched_on: set[int] = set()


def require_events() -> None:
    """Fail if the process has a runtime that announces none."""
    target = process.current()
    target.refuse_other_runtime()
    if target.status() == READY and not lookups.addresses_of(_RUNTIME_START):
        raise Error("GCC's own libgomp does not announce regions and tasks; "
                    "rerun with \"set omp runtime gompd\" or \"gompd run\".")


def _switch(on: bool) -> None:
    target = process.current()
    if on:
        if not target.enable_breakpoints(True):
            _switched_on.add(target.pid)
    elif target.pid in _switched_on:
        target.enable_breakpoints(False)
        _switched_on.remove(target.pid)


def _follow_breakpoints() -> None:
    """Where there is no runtime to tell yet, it is told when it starts."""
    with contextlib.suppress(Error):
        _switch(bool(_breakpoints))


@contextlib.contextmanager
def events_enabled() -> Iterator[None]:
    """Have the runtime pass through its ompd_bp_* functions for a while."""
    _switch(True)
    try:
        yield
    finally:
        _follow_breakpoints()


class _RuntimeStart(gdb.Breakpoint):
    """Where a runtime has just read OMP_DEBUG, which undoes our switch."""

    def stop(self) -> bool:
        _follow_breakpoints()
        return False


_runtime_start: _RuntimeStart | None = None


def runtime_appeared() -> None:
    global _runtime_start
    if _breakpoints and lookups.functions_named(_RUNTIME_START):
        _follow_breakpoints()
        if _runtime_start is None:
            _runtime_start = _RuntimeStart(_RUNTIME_START, internal=True)


def _parse(argument: str) -> tuple[str, str, str | None]:
    match = re.fullmatch(r"(\w+)(?:\s+(?!if\b)(\w+))?(?:\s+if\b\s*(.+))?",
                         argument)
    if match:
        events = _starting_with(match[1].lower(), _EVENTS)
        moments = _starting_with((match[2] or "begin").lower(), _MOMENTS)
        if events and moments:
            return events[0], moments[0], match[3]
    raise Error(commands.BREAK_USAGE)


def _starting_with(start: str, words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word.startswith(start)]


def complete(text: str, word: str | None) -> list[str]:
    position = len((text + ".").split())
    return _starting_with(word or "",
                          {1: _EVENTS, 2: _MOMENTS}.get(position, ()))


def add(argument: str) -> None:
    event, moment, condition = _parse(argument)
    if event == "task":
        # The runtime also announces the implicit task of each team member.
        condition = "$_omp_in_explicit_task()" + (
            f" && ({condition})" if condition else "")
    if gdb.selected_inferior().pid:
        require_events()
    added = gdb.Breakpoint(f"ompd_bp_{event}_{moment}")
    try:
        added.condition = condition
    except gdb.error:
        added.delete()
        raise
    _breakpoints[added.number] = event, moment
    runtime_appeared()


def _on_delete(deleted: gdb.Breakpoint) -> None:
    if _breakpoints.pop(deleted.number, None):
        _follow_breakpoints()


def _announce(event: str, moment: str) -> None:
    target = process.current()
    position = target.position(target.selected())
    body = (position.task_function if event == "task"
            else position.region_function)
    code = list(symbols.code_at(body))[-1]
    where = (f"at {symbols.escaped(code.file)}:{code.line}" if code.file
             else "in " + target.function_at(body))
    what = "task" if event == "task" else "parallel region"
    hint = "; \"omp step\" enters it" if moment == "begin" else ""
    commands.write(f"The {what} {where} {moment}s{hint}.\n")


def _on_stop(event: object) -> None:
    for hit in getattr(event, "breakpoints", ()):
        if hit.is_valid() and hit.number in _breakpoints and not hit.silent:
            with contextlib.suppress(Error, gdb.error):
                _announce(*_breakpoints[hit.number])
            return


def follow_events() -> None:
    gdb.events.breakpoint_deleted.connect(_on_delete)
    gdb.events.stop.connect(_on_stop)

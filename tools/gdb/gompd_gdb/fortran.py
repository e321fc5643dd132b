"""Stops at a Fortran runtime error, where libgfortran would just exit.

Its errors take many ways, most of them through functions that a stripped
library does not name.  They all end in "exit", after the message is printed.
"""

from __future__ import annotations

import itertools
import os
from typing import Iterable

import gdb

from . import frames, lookups, modules, symbols

# The routines behind STOP and CALL EXIT, which end a program on purpose.
_DELIBERATE = ("_gfortran_stop_", "_gfortran_exit_")
# How far below "exit" the program's own frame can be.
_MAX_DEPTH = 16


def _is_library(path: str | None) -> bool:
    return os.path.basename(path or "").startswith("libgfortran")


def _failing_frame() -> gdb.Frame | None:
    """In "exit": the program's frame, if it has met a runtime error."""
    failing = None
    for frame in itertools.islice(frames.outwards(gdb.newest_frame()),
                                  _MAX_DEPTH):
        name, _ = symbols.symbol_at(int(frame.pc()) - 1) or ("", 0)
        if name.startswith(_DELIBERATE):
            return None
        if (name.startswith("_gfortran")
                or _is_library(modules.path_at(int(frame.pc())))):
            failing = frame.older()
        elif failing is not None and frame.find_sal().symtab:
            break
    return failing


class _Exit(gdb.Breakpoint):
    def __init__(self) -> None:
        super().__init__("-qualified exit", internal=True)
        self.silent = True

    def stop(self) -> bool:
        return _failing_frame() is not None


_breakpoint: _Exit | None = None
_is_linked = False


def note_files(objfiles: Iterable[gdb.Objfile]) -> None:
    """Set the breakpoint once both libgfortran and the C library are there."""
    global _breakpoint, _is_linked
    for objfile in objfiles:
        # Asking for a symbol makes GDB wait for all files' debug information.
        _is_linked = _is_linked or _is_library(objfile.filename) or (
            objfile.filename == objfile.progspace.filename
            and bool(lookups.functions_named("_gfortran_set_args")))
    if _is_linked and _breakpoint is None and lookups.functions_named("exit"):
        _breakpoint = _Exit()


def _on_stop(event: object) -> None:
    if _breakpoint is None or _breakpoint not in getattr(event, "breakpoints",
                                                         ()):
        return
    frame = _failing_frame()
    if frame is not None:
        gdb.write(f"\nThread {frames.label(gdb.selected_thread())} stopped at "
                  "a Fortran error; \"continue\" ends the program.\n")
        frame.select()
        frames.show_selected()


def follow_events() -> None:
    gdb.events.stop.connect(_on_stop)

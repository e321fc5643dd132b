"""OpenMP support for GDB.  Importing the package adds its commands."""

from __future__ import annotations

import gdb

from . import (backtrace, breaks, commands, guards, moves, process, step,
               symbols, unwinder)


def look_for_runtime() -> None:
    """Extend the current program's backtraces if it uses our runtime.

    Other programs get no unwinder, frame filter or command hook.
    """
    present = symbols.scan()
    process.forget_symbols()
    unwinder.set_present(present)
    backtrace.set_present(present)
    if present:
        guards.install_hooks()
        moves.install()
        breaks.runtime_appeared()


def _on_new_file(event: gdb.events.NewObjFileEvent) -> None:
    if symbols.note_new_file(event.new_objfile):
        look_for_runtime()
    else:
        process.forget_symbols()


commands.register()
unwinder.register()
breaks.register()
step.register()
guards.register()
process.follow_events()
gdb.events.new_objfile.connect(_on_new_file)
gdb.events.free_objfile.connect(  # type: ignore[attr-defined]
    symbols.note_lost_file)

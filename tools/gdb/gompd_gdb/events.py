"""Keeps the extension in step with the program.  Importing this starts it."""

from __future__ import annotations

import contextlib

import gdb
from gompd_views import Error

from . import (backtrace, breaks, fortran, guards, lookups, moves, parents,
               process, unwinder, watch)


def look_for_runtime() -> None:
    """Extend the current program's backtraces if it has an OpenMP runtime.

    Other programs get no unwinder, frame filter or command hook.
    """
    present = lookups.start_afresh()
    process.forget_symbols()
    unwinder.set_present(present)
    backtrace.set_present(present)
    if not present:
        return
    guards.install_hooks()
    moves.install()
    breaks.runtime_appeared()
    # This fills the cache of "lookups".  The library must then start again,
    # since the loader may not have relocated the runtime yet.
    with contextlib.suppress(Error):
        process.current().status()
        lookups.loaded_modules()
    process.forget_symbols()
    # No stop is announced for a core file.
    if process.is_core():
        prepare_backtraces()


def _on_new_file(event: gdb.events.NewObjFileEvent) -> None:
    if lookups.note_new_file(event.new_objfile):
        look_for_runtime()
    else:
        process.forget_symbols()
    fortran.note_files([event.new_objfile])


def _on_lost_file(_event: object) -> None:
    lookups.note_lost_file()
    process.forget_symbols()


def prepare_backtraces(_event: object = None) -> None:
    if unwinder.is_active():
        parents.visit_after_stop()


process.follow_events()
parents.follow_events()
unwinder.follow_events()
breaks.follow_events()
watch.follow_events()
fortran.follow_events()
fortran.note_files(gdb.objfiles())
guards.register()
gdb.events.new_objfile.connect(_on_new_file)
gdb.events.stop.connect(prepare_backtraces)
# GDB 12 does not tell.  There, note_new_file notices at the next file.
if hasattr(gdb.events, "free_objfile"):
    gdb.events.free_objfile.connect(_on_lost_file)

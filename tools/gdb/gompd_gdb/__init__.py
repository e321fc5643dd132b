"""OpenMP support for GDB.  Importing the package adds its commands.

Every GDB session on a program with libgomp may import it, so this module,
"commands" and "settings" are small.  The others wait until they are needed.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable

import gdb

from . import commands, settings


def start() -> None:
    """Load the rest, and extend the current program's backtraces."""
    from . import events
    events.look_for_runtime()
    # Unless GDB is just loading a file, the program may have stopped before.
    if gdb.current_objfile() is None:
        events.prepare_backtraces()


class _FirstBacktrace:
    """A frame filter that starts the extension, whose own then replaces it."""

    name = "openmp"
    priority = 110

    @property
    def enabled(self) -> bool:
        return settings.unwind

    @enabled.setter
    def enabled(self, value: bool) -> None:
        start()
        from . import backtrace
        backtrace.frame_filter.enabled = value

    def filter(self, decorators: Iterable[object]) -> Iterable[object]:
        start()
        from . import backtrace
        return backtrace.frame_filter.filter(decorators)


def stand_by() -> None:
    """Start only at the first backtrace or OpenMP command."""
    if f"{__name__}.events" not in sys.modules:
        filters = gdb.selected_inferior().progspace.frame_filters
        filters[_FirstBacktrace.name] = _FirstBacktrace()  # type: ignore


commands.register()
settings.register()

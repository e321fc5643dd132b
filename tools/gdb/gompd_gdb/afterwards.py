"""Work that has to wait until GDB's current command is over.

A command of GDB/MI has no hooks, so there it is an event.  On the command line
it is a hook, since GDB 13 crashes if it exits while an event is pending.
"""

from __future__ import annotations

from typing import Callable

import gdb
from gompd_views import Error


class Queue:
    """Such work for some commands, whose hooks call "begin" and "finish"."""

    def __init__(self) -> None:
        self._actions: list[Callable[[], None]] = []
        self._hook_follows = False

    def begin(self, _command: str) -> None:
        self._hook_follows = True

    def add(self, action: Callable[[], None]) -> None:
        self._actions.append(action)
        if not self._hook_follows:
            gdb.post_event(self._finish_and_report)

    def finish(self, _command: str = "") -> None:
        self._hook_follows = False
        while self._actions:
            self._actions.pop(0)()

    def _finish_and_report(self) -> None:
        try:
            self.finish()
        except (Error, gdb.error) as error:
            gdb.write(f"{error}\n", gdb.STDERR)

"""The "set omp" commands, and passing changes to GDB's own settings."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

import gdb

# The value of "set omp unwind", which the unwinder needs for every frame.
unwind = True


@contextlib.contextmanager
def changed(name: str, value: str) -> Iterator[None]:
    """Like gdb.with_parameter, but silent, and right for flags in GDB 12."""
    old = gdb.parameter(name)
    if isinstance(old, bool):
        old = "on" if old else "off"
    gdb.execute(f"set {name} {value}", to_string=True)
    try:
        yield
    finally:
        gdb.execute(f"set {name} {old}", to_string=True)


class _Unwind(gdb.Parameter):
    """When on, a worker's backtrace continues into the thread that started
    its parallel region, and the runtime's frames show as directives.
    When off, backtraces are as GDB alone shows them."""

    set_doc = "Set whether backtraces follow OpenMP regions across threads."
    show_doc = "Show whether backtraces follow OpenMP regions across threads."

    def __init__(self) -> None:
        super().__init__("omp unwind", gdb.COMMAND_STACK, gdb.PARAM_BOOLEAN)
        self.value = unwind

    def get_set_string(self) -> str:
        global unwind
        unwind = bool(self.value)
        gdb.invalidate_cached_frames()
        return ""

    def get_show_string(self, svalue: str) -> str:
        return f"Following OpenMP regions in backtraces is {svalue}."


def _our_wrapper() -> str:
    """The shell's words for "gompd run", which knows how to move programs."""
    here = os.path.dirname(os.path.dirname(__file__))
    path = os.path.realpath(os.path.join(here, "gompd"))
    return "'" + path.replace("'", "'\\''") + "' run --"


class _Runtime(gdb.Parameter):
    """With "gompd", the program starts as under "gompd run", whose runtime
    records more for a debugger.  With "system", it keeps its own libgomp.
    The default is "gompd" under "gompd gdb", and otherwise "system".
    This works through GDB's exec-wrapper, from the next "run" on."""

    set_doc = "Set which OpenMP runtime \"run\" gives the program."
    show_doc = "Show which OpenMP runtime \"run\" gives the program."

    def __init__(self) -> None:
        super().__init__("omp runtime", gdb.COMMAND_RUNNING, gdb.PARAM_ENUM,
                         ["system", "gompd"])
        self.value = "system"
        self._users_wrapper = ""

    def get_set_string(self) -> str:
        wrapper = str(gdb.parameter("exec-wrapper") or "")
        ours = _our_wrapper()
        if self.value == "system" and wrapper == ours:
            gdb.execute(f"set exec-wrapper {self._users_wrapper}"
                        if self._users_wrapper else "unset exec-wrapper")
        elif self.value == "gompd" and wrapper != ours:
            self._users_wrapper = wrapper
            gdb.execute("set exec-wrapper " + ours)
            # GDB expects a wrapper to make exactly one exec.
            if wrapper:
                return (f"The exec-wrapper \"{wrapper}\" is set aside until "
                        "\"set omp runtime system\".")
        return ""

    def get_show_string(self, svalue: str) -> str:
        # The user may have changed the wrapper since.
        is_ours = gdb.parameter("exec-wrapper") == _our_wrapper()
        self.value = "gompd" if is_ours else "system"
        return f"The OpenMP runtime for \"run\" is \"{self.value}\"."


def register() -> None:
    _Unwind()
    _Runtime()

"""Questions about the frames of the selected thread's backtrace."""

from __future__ import annotations

import gdb
from gompd_inspect import Error

from . import frames, process, unwinder


def owner(frame: gdb.Frame) -> gdb.InferiorThread | None:
    """The thread that FRAME is borrowed from, if it is borrowed."""
    crossings = unwinder.walk().crossings
    passed = [level for level in crossings if level < frame.level()]
    if not passed:
        return None
    crossing = crossings[max(passed)]
    thread = process.current().thread_known_as(crossing.lwp, crossing.pthread)
    if thread is None:
        raise Error(f"Frame #{frame.level()} belongs to LWP {crossing.lwp}, "
                    "which GDB does not know.")
    return thread


def never_returns(frame: gdb.Frame) -> bool:
    """Whether FRAME is a worker's root frame, its callee, or the bridge."""
    level = next(real.level() for real in frames.outwards(frame)
                 if not frames.is_artificial(real))
    frame.older()  # The unwinder has yet to see that one.
    return any(abs(level - root) <= 1 for root in unwinder.walk().crossings)

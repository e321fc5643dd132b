"""Questions about the frames of the selected thread's backtrace."""

from __future__ import annotations

import gdb
from gompd_views import Error

from . import frames, process, unwinder


def owner(frame: gdb.Frame) -> gdb.InferiorThread | None:
    """The thread that FRAME is borrowed from, if it is borrowed."""
    passages = unwinder.walk().passages
    passed = [level for level in passages if level < frame.level()]
    if not passed:
        return None
    crossing = passages[max(passed)].crossing
    thread = process.current().thread_known_as(crossing.lwp, crossing.pthread)
    if thread is None:
        raise Error(f"Frame #{frame.level()} belongs to LWP {crossing.lwp}, "
                    "which GDB does not know.")
    return thread


def never_returns(frame: gdb.Frame) -> bool:
    """Whether FRAME is a worker's root frame, its callee, or a passage."""
    level = next(real.level() for real in frames.outwards(frame)
                 if not frames.is_artificial(real))
    frame.older()  # The unwinder has yet to see that one.
    return any(-1 <= level - root <= passage.length
               for root, passage in unwinder.walk().passages.items())

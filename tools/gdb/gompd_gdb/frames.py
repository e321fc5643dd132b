"""Small helpers for GDB's frames and its selection."""

from __future__ import annotations

from typing import Iterator

import gdb
import gompd_inspect

_ARTIFICIAL = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)


def outwards(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    """FRAME and its callers."""
    while frame is not None:
        yield frame
        frame = frame.older()


def stack_pointer(frame: gdb.Frame | gdb.PendingFrame) -> int:
    """FRAME's stack pointer, or 0 if that is lost."""
    try:
        return int(frame.read_register("sp"))
    except gdb.error:
        return 0


def is_artificial(frame: gdb.Frame) -> bool:
    return frame.type() in _ARTIFICIAL


class Describer:
    """Turns the frames of one backtrace, innermost first, into the library's.
    """

    def __init__(self) -> None:
        self._exact = gompd_inspect.FRAME_EXACT

    def describe(self, frame: gdb.Frame) -> gompd_inspect.Frame:
        kind = frame.type()
        flags = self._exact
        if kind == gdb.SIGTRAMP_FRAME:
            flags |= gompd_inspect.FRAME_SIGNAL
            self._exact = gompd_inspect.FRAME_EXACT
        elif kind == gdb.DUMMY_FRAME:  # type: ignore[attr-defined]
            self._exact = gompd_inspect.FRAME_EXACT
        elif kind != gdb.INLINE_FRAME:
            self._exact = 0
        return gompd_inspect.Frame(int(frame.pc()), stack_pointer(frame),
                                   flags)


class Selection:
    """Visits other threads, and puts back the user's thread and frame.

    Frames are unwound afresh for a visit and after it, since a visit sees no
    borrowed ones.
    """

    def __init__(self) -> None:
        self._thread = gdb.selected_thread()
        self._level = (gdb.selected_frame().level()
                       if self._thread and self._thread.is_stopped() else 0)
        self._moved = False

    def visit(self, thread: gdb.InferiorThread) -> None:
        self._moved = True
        thread.switch()
        gdb.invalidate_cached_frames()

    def restore(self) -> None:
        if not self._moved or self._thread is None:
            return
        self.visit(self._thread)
        if self._level > 0:
            for frame in outwards(gdb.newest_frame()):
                if frame.level() == self._level:
                    frame.select()
                    break


def label(thread: gdb.InferiorThread) -> str:
    """The thread's id as "info threads" shows it."""
    if thread.inferior.num == 1 and len(gdb.inferiors()) == 1:
        return str(thread.num)
    return f"{thread.inferior.num}.{thread.num}"


def show_selected() -> None:
    gdb.execute(f"frame {gdb.selected_frame().level()}")

"""Small helpers for GDB's frames and its selection."""

from __future__ import annotations

from typing import Iterator

import gdb
from gompd_abi import FRAME_EXACT, FRAME_SIGNAL
from gompd_inspect import Frame

from . import cpus

_ARTIFICIAL = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)


def outwards(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    """FRAME and its callers."""
    while frame is not None:
        yield frame
        frame = frame.older()


def _sp_register(frame: gdb.Frame) -> gdb.RegisterDescriptor | str:
    registers = cpus.registers_of(frame.architecture())
    return registers.sp if registers else "sp"


def stack_pointer(frame: gdb.Frame,
                  register: gdb.RegisterDescriptor | str = "") -> int:
    """FRAME's stack pointer, or 0 if that is lost."""
    try:
        return int(frame.read_register(register or _sp_register(frame)))
    except gdb.error:
        return 0


def is_artificial(frame: gdb.Frame) -> bool:
    return frame.type() in _ARTIFICIAL


def real_frames() -> Iterator[gdb.Frame]:
    """The selected thread's, without those that GDB makes up."""
    return (frame for frame in outwards(gdb.newest_frame())
            if not is_artificial(frame))


class Describer:
    """Turns the frames of one backtrace, innermost first, into the library's.
    """

    def __init__(self) -> None:
        self._exact = FRAME_EXACT
        self._sp: gdb.RegisterDescriptor | str | None = None

    def describe(self, frame: gdb.Frame) -> Frame:
        kind = frame.type()
        flags = self._exact
        if kind == gdb.SIGTRAMP_FRAME:
            flags |= FRAME_SIGNAL
            self._exact = FRAME_EXACT
        elif kind == gdb.DUMMY_FRAME:  # type: ignore[attr-defined]
            self._exact = FRAME_EXACT
        elif kind != gdb.INLINE_FRAME:
            self._exact = 0
        self._sp = self._sp or _sp_register(frame)
        return Frame(int(frame.pc()), stack_pointer(frame, self._sp), flags)


class Selection:
    """Visits other threads, and puts back the user's thread and frame.

    Frames are unwound afresh for a visit and after it, since a visit sees no
    borrowed ones.
    """

    def __init__(self) -> None:
        self._thread = gdb.selected_thread()
        self._level = (gdb.selected_frame().level()
                       if self._thread and self._thread.is_stopped() else 0)
        self.moved = False
        self._visited: gdb.InferiorThread | None = None

    def unwind_afresh(self) -> None:
        """Have the user's frames unwound again, even without a visit."""
        self.moved = True

    def visit(self, thread: gdb.InferiorThread) -> None:
        if thread is not self._visited:
            self._switch(thread)

    def _switch(self, thread: gdb.InferiorThread) -> None:
        self.moved = True
        self._visited = thread
        thread.switch()
        gdb.invalidate_cached_frames()

    def __enter__(self) -> Selection:
        return self

    def __exit__(self, *_exception: object) -> None:
        if not self.moved or self._thread is None:
            return
        self._switch(self._thread)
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

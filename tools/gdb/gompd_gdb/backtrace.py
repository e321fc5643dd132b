"""The frame filter that shows the runtime's frames as directives."""

from __future__ import annotations

import contextlib
import itertools
import re
from typing import Any, Iterable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]
from gompd_abi import READY
from gompd_inspect import Fold, Frame
from gompd_views import Error

from . import frames, modules, parents, process, settings, symbols, unwinder

_FIRST_BATCH = 32


def folded(items: Iterable[Any]) -> Iterator[tuple[list[Any], Fold | None]]:
    """Group a backtrace, from its innermost frame, into its lines.

    ITEMS are frames or their decorators.  Not many more are taken than are
    asked for, since the stack may have overflowed.
    """
    remaining = iter(items)
    taken: list[Any] = []
    described: list[Frame] = []
    describer = frames.Describer()
    done = 0
    complete = False
    while not complete:
        wanted = max(len(taken), _FIRST_BATCH)
        batch = []
        # Like GDB itself, show the frames before one that cannot be unwound.
        with contextlib.suppress(gdb.error):
            for item in itertools.islice(remaining, wanted):
                batch.append(item)
        complete = len(batch) < wanted
        taken += batch
        described += [
            describer.describe(item if isinstance(item, gdb.Frame)
                               else item.inferior_frame())
            for item in batch]
        try:
            target = process.current()
            thread = target.selected()
            with target.visiting_threads():
                folds, settled = target.fold(thread, described, complete)
        except Error:
            folds, settled = [], len(taken)
        starts = {fold.first: fold for fold in folds}
        while done < (len(taken) if complete else settled):
            fold = starts.get(done)
            length = fold.length if fold else 1
            yield taken[done:done + length], fold
            done += length


def caption(fold: Fold) -> str:
    return f"{fold.text} [{fold.note}]" if fold.note else fold.text


class _Line:
    """A frame decorator for FRAME that shows TEXT, and FOLD's source line."""

    def __init__(self, frame: gdb.Frame, text: str,
                 fold: Fold | None = None) -> None:
        self._frame = frame
        self._text = text
        self._fold = fold

    def inferior_frame(self) -> gdb.Frame:
        return self._frame

    def function(self) -> str:
        return self._text

    def address(self) -> int | None:
        return int(self._frame.pc()) if self._fold else None

    def filename(self) -> str | None:
        return self._fold.file if self._fold else None

    def line(self) -> int | None:
        return self._fold.line if self._fold and self._fold.file else None

    def elided(self) -> None:
        return None

    frame_args = frame_locals = elided


class _AdapterLine(_Line):
    """The Debug Adapter Protocol needs an address, and a whole path."""

    def address(self) -> int:
        return int(self._frame.pc())

    def filename(self) -> str | None:
        name = super().filename()
        return name and symbols.full_name(name)


class _Named(FrameDecorator):  # type: ignore[misc]
    """Names a function as GDB does without filters, but tidies a body's."""

    def function(self) -> Any:
        frame = self.inferior_frame()
        name = frame.name()
        if frame.type() not in (gdb.NORMAL_FRAME, gdb.INLINE_FRAME,
                                gdb.TAILCALL_FRAME):
            return super().function()
        body = re.search(r"\._omp_fn(\.\d+)?", name or "")
        if body:
            with contextlib.suppress(Error):
                address = int(frame.pc()) - (frame.level() > 0)
                return process.current().function_at(address) + body[0]
        return name or "??"


def _why_cut_short(last: gdb.Frame) -> str | None:
    """GDB says this itself only when there is no frame filter."""
    reason = last.unwind_stop_reason()  # This may run the unwinder.
    function = unwinder.walk().cut_at
    if function is not None:
        verb = "hold" if unwinder.walk().misleading.is_certain else "may hold"
        return (f"[older frames {verb} another call of "
                f"{symbols.escaped(function)} than the task's; "
                "see \"omp backtrace\"]")
    if reason in (gdb.FRAME_UNWIND_NO_REASON, gdb.FRAME_UNWIND_NULL_ID,
                  gdb.FRAME_UNWIND_OUTERMOST):
        return None
    return f"[backtrace stopped: {gdb.frame_stop_reason_string(reason)}]"


class _Filter:
    name = "openmp"
    # Before the usual 100, while each decorator still stands for one frame.
    priority = 110

    def __init__(self) -> None:
        self._enabled = True

    # GDB prints frames a little differently while any filter is enabled.
    @property
    def enabled(self) -> bool:
        try:
            return (self._enabled and settings.unwind
                    and (not gdb.selected_inferior().pid
                         or process.current().status() == READY))
        except Error:
            return False

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self._enabled = value

    def filter(self, decorators: Iterable[Any]) -> Iterator[Any]:
        decorators = iter(decorators)
        first = next(decorators, None)
        if first is None:
            return
        everything = itertools.chain([first], decorators)
        # MI starts further out when it wants one frame's variables.
        if first.inferior_frame().level() > 0:
            yield from everything
            return
        parents.visit()
        line = (_AdapterLine if type(first).__name__ == "DAPFrameDecorator"
                else _Line)
        group = [first]
        for group, fold in folded(everything):
            frame = group[0].inferior_frame()
            if fold is not None:
                yield line(frame, caption(fold), fold)
            elif type(group[0]) is FrameDecorator:
                yield _Named(frame)
            else:
                yield group[0]
        last = group[-1].inferior_frame()
        remark = _why_cut_short(last)
        if remark is not None:
            yield line(last, remark)


frame_filter = _Filter()


def set_present(present: bool) -> None:
    """Say whether the current program space has a runtime."""
    filters: Any = modules.progspace().frame_filters
    if present:
        filters[frame_filter.name] = frame_filter
    else:
        filters.pop(frame_filter.name, None)

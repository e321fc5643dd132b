"""Continues a worker's stack into the thread that met the directive.

The frames from there on are "borrowed".  GDB takes a variable from the first
frame that runs its block, so "print" finds those of the enclosing function.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import gdb
import gdb.unwinder
from gompd_inspect import Crossing, Error

from . import activations, frames, process, symbols


class _FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


class Walk:
    """What is known of the selected thread's stack as far as it is unwound."""

    def __init__(self) -> None:
        self.level = -1
        # By the level of the worker's root frame.
        self.crossings: dict[int, Crossing] = {}
        self.root_id: _FrameId | None = None
        self.misleading = activations.Misleading(())
        # The function at which the stack was cut short as misleading.
        self.cut_at: str | None = None


_walk = Walk()


def walk() -> Walk:
    return _walk


class _Enabled(gdb.Parameter):
    """When on, a worker's backtrace continues into the thread that started
    its parallel region, and the runtime's frames show as directives.
    When off, backtraces are as GDB alone shows them."""

    set_doc = "Set whether backtraces follow OpenMP regions across threads."
    show_doc = "Show whether backtraces follow OpenMP regions across threads."

    def __init__(self) -> None:
        super().__init__("omp unwind", gdb.COMMAND_STACK, gdb.PARAM_BOOLEAN)
        self.value = True

    def get_set_string(self) -> str:
        global enabled
        enabled = bool(self.value)
        gdb.invalidate_cached_frames()
        return ""

    def get_show_string(self, svalue: str) -> str:
        return f"Following OpenMP regions in backtraces is {svalue}."


enabled = True


def _cross(frame: gdb.PendingFrame, registers: frames.Registers,
           target: process.Process,
           crossing: Crossing) -> gdb.UnwindInfo | None:
    if crossing.may_end and gdb.parameter("non-stop"):
        return None
    pc, sp = map(frame.read_register, registers[:2])
    if not _walk.crossings:
        _walk.misleading = activations.Misleading(
            target.stacked_tasks(target.selected()))
    _walk.misleading.note_region(crossing)
    if _walk.misleading:
        _walk.cut_at = _walk.misleading.behind_inlined_call(crossing,
                                                            sp.type.sizeof)
        if _walk.cut_at:
            return None

    _walk.root_id = _FrameId(sp, pc)
    _walk.crossings[_walk.level] = crossing
    info = frame.create_unwind_info(_walk.root_id)
    info.add_saved_register(registers.sp, sp)
    for register, value in ((registers.pc, crossing.bridge_pc),
                            (registers.fp, crossing.bridge_fp)):
        info.add_saved_register(register, gdb.Value(value).cast(sp.type))
    return info


def _unwind(frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
    global _walk
    # GDB asks for each frame once, in order, until it flushes them all.
    level = frame.level()
    if level <= _walk.level:
        _walk = Walk()
    _walk.level = level
    if level == 0 or not enabled or _walk.cut_at:
        return None
    registers = frames.registers_of(frame.architecture())
    if registers is None:
        return None

    pc = int(frame.read_register(registers.pc))
    if _walk.misleading and _walk.root_id:
        _walk.cut_at = _walk.misleading.next_frame(pc)
        if _walk.cut_at:
            # GDB discards a frame whose id it has seen before.
            return frame.create_unwind_info(_walk.root_id)
    if not symbols.may_be_runtime(pc):
        return None
    target = process.current()
    if target.busy:  # The library wants a thread's own frames.
        return None
    crossing = target.cross(target.selected(), pc,
                            int(frame.read_register(registers.sp)))
    return _cross(frame, registers, target, crossing) if crossing else None


class _Unwinder:
    name = "openmp"
    enabled = True

    def __call__(self, frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        try:
            return _unwind(frame)
        except (gdb.error, Error):
            return None


_unwinder: Any = _Unwinder()


def _unwinders() -> Any:
    return symbols.progspace().frame_unwinders  # type: ignore[attr-defined]


def _is_present() -> bool:
    return _unwinder in _unwinders()


def is_active() -> bool:
    """Whether the current program's backtraces can have borrowed frames."""
    return enabled and _is_present()


def set_present(present: bool) -> None:
    """Say whether the current program space has a runtime."""
    if present and not _is_present():
        gdb.unwinder.register_unwinder(symbols.progspace(), _unwinder)
    elif _is_present() and not present:
        _unwinders().remove(_unwinder)


def register() -> None:
    _Enabled()

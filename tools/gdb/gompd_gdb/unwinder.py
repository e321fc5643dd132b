"""Continues a worker's stack into the thread that met the directive.

The frames from there on are "borrowed".  GDB takes a variable from the first
frame that runs its block, so "print" finds those of the enclosing function.
"""

from __future__ import annotations

import sys
from typing import Any, Iterable, NamedTuple, Tuple

import gdb
import gdb.unwinder
from gompd_abi import Crossing
from gompd_views import Error

from . import (activations, cpus, lookups, modules, parents, process, returns,
               settings)

_Values = Iterable[Tuple[gdb.RegisterDescriptor, gdb.Value]]


class _FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


class Passage(NamedTuple):
    """A crossing in the backtrace."""

    crossing: Crossing
    # How many frames after the worker's root belong to neither thread.
    length: int


class Walk:
    """What is known of the selected thread's stack as far as it is unwound."""

    def __init__(self) -> None:
        self.level = sys.maxsize
        self.known = lookups.current()
        # None if there is to be no crossing.
        self.registers: cpus.Registers | None = None
        # By the level of the worker's root frame.
        self.passages: dict[int, Passage] = {}
        self.root_id: _FrameId | None = None
        self.misleading = activations.Misleading(())
        # The function at which the stack was cut short as misleading.
        self.cut_at: str | None = None
        self.guard: returns.Guard | None = None
        # The crossings on GCC's own libgomp that are still to come.
        self.ahead: list[Crossing] = []
        self.callee_in_runtime = False
        # The parent to go on to after a signal trampoline, and at which level.
        self.after_trampoline: tuple[int, Crossing] | None = None

    def begin(self, architecture: gdb.Architecture) -> None:
        # The library asks for the frames of a thread's own stack.
        if settings.unwind and not process.is_visiting():
            self.registers = cpus.registers_of(architecture)
            self.ahead = [each for each in parents.crossings()
                          if not each.bridge_pc]


_walk = Walk()


def walk() -> Walk:
    return _walk


def _word(value: int, like: gdb.Value) -> gdb.Value:
    return gdb.Value(value).cast(like.type)


def _unwind_to(frame: gdb.PendingFrame, frame_id: _FrameId,
               values: _Values) -> gdb.UnwindInfo:
    info = frame.create_unwind_info(frame_id)
    for register, value in values:
        info.add_saved_register(register, value)
    for register in _walk.registers.constant if _walk.registers else ():
        value = frame.read_register(register)
        if not value.is_optimized_out:
            info.add_saved_register(register, value)
    return info


def _way_across(crossing: Crossing, registers: cpus.Registers,
                sp: gdb.Value) -> tuple[_Values, int] | None:
    """The registers of the root frame's caller, and the passage's length.

    GDB stops where a caller's frame lies below its callee's, unless a signal
    frame comes between them.  Our runtime has one for this purpose.
    """
    if crossing.bridge_pc:
        return [(registers.pc, _word(crossing.bridge_pc, sp)),
                (registers.sp, sp),
                (registers.fp, _word(crossing.bridge_fp, sp))], 1
    parent = parents.parent_at(crossing)
    if parent is None:
        return None
    if crossing.sp > int(sp):
        return parent.registers, 0
    # The trampoline's caller gets registers of no meaning, from the readable
    # memory that is at hand.  We unwind that frame too, and never use them.
    trampoline = parent.trampoline
    if trampoline is None:
        return None
    _walk.after_trampoline = _walk.level + 2, crossing
    return [(registers.pc, _word(trampoline, sp)),
            (registers.sp, _word(trampoline, sp))], 2


def _would_mislead(crossing: Crossing) -> bool:
    if not _walk.passages:
        _walk.misleading = activations.Misleading(parents.stacked_tasks())
    _walk.misleading.note_region(crossing)
    if not _walk.misleading:
        return False
    parent = parents.parent_at(crossing)
    if parent is not None:
        _walk.cut_at = _walk.misleading.at_inlined_call(parent.callers)
    return parent is None or _walk.cut_at is not None


def _cross(frame: gdb.PendingFrame, registers: cpus.Registers,
           target: process.Process,
           crossing: Crossing) -> gdb.UnwindInfo | None:
    if ((crossing.may_end and gdb.parameter("non-stop"))
            or _would_mislead(crossing)):
        return None
    pc, sp = map(frame.read_register, registers[:2])
    way = _way_across(crossing, registers, sp)
    if way is None:
        return None
    if _walk.guard is None and not target.is_core:
        _walk.guard = returns.Guard(registers)
        _walk.guard.forbidden.add((int(pc), int(sp)))
    _walk.root_id = _FrameId(sp, pc)
    _walk.passages[_walk.level] = Passage(crossing, way[1])
    return _unwind_to(frame, _walk.root_id, way[0])


def _leave_trampoline(frame: gdb.PendingFrame, registers: cpus.Registers,
                      crossing: Crossing) -> gdb.UnwindInfo | None:
    parent = parents.parent_at(crossing)
    sp = frame.read_register(registers.sp)
    frame_id = _FrameId(_word(crossing.sp - 1, sp), _word(crossing.pc, sp))
    return _unwind_to(frame, frame_id, parent.registers) if parent else None


def _stock_crossing(pc: int) -> Crossing | None:
    """On GCC's own libgomp, the root is the C library's frame that starts the
    thread.  The runtime's own outermost frame could not be told in time."""
    from_runtime = _walk.callee_in_runtime
    _walk.callee_in_runtime = _walk.known.may_be_runtime(pc)
    if (from_runtime and not _walk.callee_in_runtime
            and process.current().is_system_code(pc)):
        return _walk.ahead.pop(0)
    return None


def _recorded_crossing(pc: int, sp: gdb.Value) -> Crossing | None:
    target = process.current()
    crossing = target.cross(target.selected(), pc, int(sp))
    if crossing is not None:
        _walk.known.note_root(pc)
    return crossing


def _unwind(frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
    global _walk
    # GDB asks for each frame once, in order, until it flushes them all.
    level = frame.level()
    if level <= _walk.level:
        if _walk.guard:
            _walk.guard.check(frame)
        _walk = Walk()
        _walk.begin(frame.architecture())
    walk = _walk
    walk.level = level
    registers = walk.registers
    if registers is None or walk.cut_at or (level == 0 and not walk.ahead):
        return None

    pc = int(frame.read_register(registers.pc))
    if walk.root_id:
        if walk.guard:
            walk.guard.forbidden.add(
                (pc, int(frame.read_register(registers.sp))))
        if walk.after_trampoline and walk.after_trampoline[0] == level:
            return _leave_trampoline(frame, registers,
                                     walk.after_trampoline[1])
        walk.cut_at = walk.misleading.next_frame(pc)
        if walk.cut_at:
            # GDB discards a frame whose id it has seen before.
            return frame.create_unwind_info(walk.root_id)
    if walk.ahead:
        crossing = _stock_crossing(pc)
    elif walk.known.may_be_root(pc):
        crossing = _recorded_crossing(pc, frame.read_register(registers.sp))
    else:
        return None
    if crossing is None:
        return None
    return _cross(frame, registers, process.current(), crossing)


class _Unwinder:
    name = "openmp"
    enabled = True

    def __call__(self, frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        lookups.unwinding = True
        try:
            return _unwind(frame)
        except (gdb.error, Error):
            return None
        finally:
            lookups.unwinding = False


_unwinder: Any = _Unwinder()


def _unwinders() -> Any:
    return modules.progspace().frame_unwinders  # type: ignore[attr-defined]


def _is_present() -> bool:
    return _unwinder in _unwinders()


def is_active() -> bool:
    """Whether the current program's backtraces can have borrowed frames."""
    return settings.unwind and _is_present()


def set_present(present: bool) -> None:
    """Say whether the current program space has a runtime."""
    if present and not _is_present():
        gdb.unwinder.register_unwinder(modules.progspace(), _unwinder)
    elif _is_present() and not present:
        _unwinders().remove(_unwinder)


def _drop_guard(_event: object) -> None:
    """The thread may now get to any of its own frames by itself."""
    _walk.guard = None


def follow_events() -> None:
    for name in "cont", "inferior_call", "register_changed":
        getattr(gdb.events, name).connect(_drop_guard)

"""Continues a worker's stack into the thread that met the directive.

The frames from there on are "borrowed".  GDB takes a variable from the first
frame that runs its block, so "print" finds those of the enclosing function.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import gdb
import gdb.unwinder
from gompd_inspect import Crossing, Error

from . import frames, process, symbols

# By the start of GDB's name for the architecture: its program counter, stack
# pointer and frame pointer.  An unwinder cannot set aliases such as $pc.
_REGISTERS = {
    "i386:x86-64": ("rip", "rsp", "rbp"),
    "i386": ("eip", "esp", "ebp"),
    "aarch64": ("pc", "sp", "x29"),
}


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
        # A deferred task sees the variables of the functions that it is
        # written in, but its creator is never among the borrowed frames.  A
        # borrowed frame of such a function is a different call of it.  These
        # are their addresses: now, and from each task's borrowed frame on.
        self.misleading: set[int] = set()
        self.misleading_after: dict[int, set[int]] = {}
        # The function at which the stack was cut short for that reason.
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


def _enclosing_functions(task: int, region: int) -> set[int]:
    """The functions that TASK's body is written in, out to REGION's body.

    Any further out met that very region, so a borrowed frame is right.
    """
    found = set()
    for block in symbols.function_blocks(task):
        if block.start != task:
            found.add(block.start)
        if block.start == region:
            break
    return found


def _note_tasks(target: process.Process) -> None:
    for task in target.stacked_tasks(target.selected()):
        functions = _enclosing_functions(task.function, task.region_function)
        if not task.borrowed:
            _walk.misleading |= functions
        elif functions:
            _walk.misleading_after[task.function] = functions


def _cut_if_misleading(frame: gdb.PendingFrame,
                       pc: int) -> gdb.UnwindInfo | None:
    blocks = [block for block in symbols.function_blocks(pc - 1)
              if block.start < pc <= block.end]
    for block in blocks:
        if block.start in _walk.misleading and _walk.root_id:
            _walk.cut_at = block.function.name if block.function else None
            # GDB discards a frame whose id it has seen before.  It keeps one
            # that has inlined calls, so that gets a base which is unreadable.
            sp, root_pc = _walk.root_id
            return frame.create_unwind_info(
                _FrameId(sp if len(blocks) == 1 else sp - int(sp), root_pc))
    for block in blocks:
        _walk.misleading |= _walk.misleading_after.get(block.start, set())
    return None


def _cross(frame: gdb.PendingFrame, target: process.Process,
           crossing: Crossing) -> gdb.UnwindInfo | None:
    architecture = frame.architecture().name()
    names = next((names for prefix, names in _REGISTERS.items()
                  if architecture.startswith(prefix)), None)
    if names is None or (crossing.may_end and gdb.parameter("non-stop")):
        return None
    if not _walk.crossings:
        _note_tasks(target)

    pc, sp = frame.read_register(names[0]), frame.read_register(names[1])
    _walk.root_id = _FrameId(sp, pc)
    _walk.crossings[_walk.level] = crossing
    info = frame.create_unwind_info(_walk.root_id)
    for name, value in zip(names,
                           (crossing.bridge_pc, int(sp), crossing.bridge_fp)):
        info.add_saved_register(name, gdb.Value(value).cast(sp.type))
    return info


def _unwind(frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
    global _walk
    # GDB asks for each frame once, in order, until it flushes them all.
    level = frame.level()
    if level <= _walk.level:
        _walk = Walk()
    _walk.level = level
    if level == 0 or not enabled:
        return None

    pc = int(frame.read_register("pc"))
    if _walk.misleading or _walk.misleading_after:
        cut = _cut_if_misleading(frame, pc)
        if cut is not None:
            return cut
    target = process.current()
    if target.busy:  # The library wants a thread's own frames.
        return None
    crossing = target.cross(target.selected(), pc, frames.stack_pointer(frame))
    return None if crossing is None else _cross(frame, target, crossing)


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


def is_present() -> bool:
    return _unwinder in _unwinders()


def set_present(present: bool) -> None:
    """Say whether the current program space has a runtime."""
    if present and not is_present():
        gdb.unwinder.register_unwinder(symbols.progspace(), _unwinder)
    elif is_present() and not present:
        _unwinders().remove(_unwinder)


def register() -> None:
    _Enabled()

"""What the unwinder needs from the stacks of the threads that met regions.

GDB shows only the selected thread's frames, and selecting another inside an
unwinder would free the frame being unwound.  So those threads are visited
beforehand: when the program stops, and before the commands that use frames.

GCC's own libgomp does not record where the parent thread is, so there every
crossing needs a visit.  Ours does, and needs one only for "activations".
"""

from __future__ import annotations

import contextlib
import itertools
from typing import Iterable, NamedTuple

import gdb
from gompd_abi import Crossing, StackedTask
from gompd_views import Error

from . import activations, cpus, frames, lookups, process

_MAX_CALLERS = 10000
# Seeing to more threads than this would make each "next" feel slow.
_MAX_THREADS_AT_STOP = 256

# x86-64's "mov $15, %rax; syscall", which returns from a signal handler.  The
# C library keeps it within a page of sigaction, but does not export it.
_X86_64_SIGRETURN = b"\x48\xc7\xc0\x0f\0\0\0\x0f\x05"
_PAGE = 4096


class Parent(NamedTuple):
    """The frame that met a region, on its own thread."""

    thread: gdb.InferiorThread
    registers: list[tuple[gdb.RegisterDescriptor, gdb.Value]]
    # The pcs of that frame and of all its callers.
    callers: list[int]
    # See _signal_trampoline.  Only GCC's own libgomp needs one.
    trampoline: int | None


_parents: dict[tuple[int, int, int], Parent | None] = {}
# By the global number of each thread that has been seen to.
_tasks: dict[int, list[StackedTask]] = {}
_crossings: dict[int, list[Crossing]] = {}
_in_function_call = False


def _key(crossing: Crossing) -> tuple[int, int, int]:
    return gdb.selected_inferior().num, crossing.lwp, crossing.sp


def parent_at(crossing: Crossing) -> Parent | None:
    return _parents.get(_key(crossing))


def crossings() -> list[Crossing]:
    """Those in the selected thread's backtrace, if it has been seen to."""
    thread = gdb.selected_thread()
    return _crossings.get(thread.global_num, []) if thread else []


def stacked_tasks() -> list[StackedTask]:
    """Those in the selected thread's backtrace."""
    if crossings():
        return _tasks[gdb.selected_thread().global_num]
    target = process.current()
    return target.stacked_tasks(target.selected())


def _signal_trampoline() -> int | None:
    """Some code that GDB takes for the return from a signal handler."""
    for address in lookups.addresses_of("__kernel_rt_sigreturn"):
        return address
    for address in lookups.addresses_of("sigaction"):
        return gdb.selected_inferior().search_memory(
            address - _PAGE, 2 * _PAGE, _X86_64_SIGRETURN)
    return None


def _read_parent(target: process.Process, crossing: Crossing) -> Parent | None:
    thread = target.thread_known_as(crossing.lwp, crossing.pthread)
    if thread is None or not target.visit(thread):
        return None
    outer = list(itertools.islice(itertools.dropwhile(
        lambda frame: frames.stack_pointer(frame) < crossing.sp,
        frames.real_frames()), _MAX_CALLERS))
    registers = cpus.registers_of(outer[0].architecture()) if outer else None
    if registers is None:
        return None
    values = ((register, outer[0].read_register(register))
              for register in registers.preserved)
    return Parent(thread,
                  [(register, value) for register, value in values
                   if not value.is_optimized_out],
                  [int(frame.pc()) for frame in outer],
                  None if crossing.bridge_pc else _signal_trampoline())


def _visit_for(target: process.Process, thread: gdb.InferiorThread) -> None:
    ids = target.describe(thread)
    found = target.crossings(ids)
    tasks = target.stacked_tasks(ids) if found else []
    _crossings[thread.global_num], _tasks[thread.global_num] = found, tasks
    unread = [each for each in found if _key(each) not in _parents]
    if unread and (not all(each.bridge_pc for each in found)
                   or tasks or any(map(activations.departed_host, found))):
        for crossing in unread:
            _parents[_key(crossing)] = _read_parent(target, crossing)
    if found and not all(each.bridge_pc for each in found):
        target.unwind_afresh()


def visit(threads: Iterable[gdb.InferiorThread] | None = None) -> None:
    """Prepare the backtraces of THREADS, or else of the selected thread."""
    selected = gdb.selected_thread()
    if threads is None and (selected is None
                            or selected.global_num in _crossings):
        return
    # As in "thread apply all", the rest are likely to follow.
    if threads is None and len(_crossings) > 2:
        threads = selected.inferior.threads()
    due = [thread for thread in threads or [selected]
           if thread.is_valid() and thread.is_stopped()
           and thread.global_num not in _crossings]
    if not due or lookups.unwinding:
        return
    with contextlib.suppress(Error, gdb.error):
        target = process.current()
        if not target.busy:
            with target.visiting_threads():
                for thread in due:
                    _visit_for(target, thread)


def visit_after_stop() -> None:
    """GDB/MI's commands have no hooks, and may ask for any thread's stack."""
    threads = gdb.selected_inferior().threads()
    visit(threads if len(threads) <= _MAX_THREADS_AT_STOP else None)


def forget(_event: object = None) -> None:
    if not _in_function_call:
        _crossings.clear()
        _tasks.clear()
        _parents.clear()


def _forget_other_threads() -> None:
    """Keep the selected thread's parents, since GDB will look for the selected
    frame again.  Their regions cannot end while the thread is in them."""
    kept = crossings()
    kept_parents = {_key(each): parent_at(each) for each in kept}
    _crossings.clear()
    _parents.clear()
    if kept and not any(each.may_end for each in kept):
        _crossings[gdb.selected_thread().global_num] = kept
        _parents.update(kept_parents)


def _on_function_call(event: object) -> None:
    global _in_function_call
    _in_function_call = type(event).__name__ == "InferiorCallPreEvent"
    _forget_other_threads()


def _on_assignment(_event: object) -> None:
    """A parent's registers, which may be saved in memory, can be changed only
    with its own thread selected."""
    thread = gdb.selected_thread()
    if any(parent and parent.thread is thread for parent in _parents.values()):
        _forget_other_threads()


def follow_events() -> None:
    for name in "cont", "stop", "exited", "new_objfile":
        getattr(gdb.events, name).connect(forget)
    for name in "register_changed", "memory_changed":
        getattr(gdb.events, name).connect(_on_assignment)
    gdb.events.inferior_call.connect(_on_function_call)

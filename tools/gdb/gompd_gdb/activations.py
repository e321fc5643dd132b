"""Which borrowed frames would show a task the wrong variables.

A deferred task sees the variables of the functions that it is written in, and
GDB takes them from the first frame that runs such a function.  But a task's
creator is never among its borrowed frames: one of those is a different call.
The same goes for a region whose function has left by a tail call.
"""

from __future__ import annotations

import itertools
from typing import Iterable, Iterator

import gdb
from gompd_abi import Crossing, StackedTask

from . import process, symbols


def _lies_in_region(task: StackedTask) -> bool:
    """Whether the body of TASK's region has lines before and after TASK's.

    This is for GCC's own libgomp, which does not record what created TASK.
    """
    region, own = map(gdb.find_pc_line, (task.region_function, task.function))
    body = symbols.running_blocks(task.region_function)
    if not (body and region.symtab and own.symtab and region.line < own.line
            and region.symtab.filename == own.symtab.filename):
        return False
    code = range(body[-1].start, body[-1].end)
    return any(item.line >= own.line and item.pc in code
               and len(symbols.running_blocks(item.pc)) == 1
               for item in region.symtab.linetable())


def _host_of(body: int) -> gdb.Block | None:
    """The function that BODY is written in."""
    own = len(symbols.running_blocks(body))
    return next(itertools.islice(symbols.function_blocks(body), own, None),
                None)


def _source_scopes(task: StackedTask) -> Iterator[gdb.Block]:
    """The functions that TASK's body is written in, out to its region's body.

    Any further out met that very region, so a borrowed frame is right.
    """
    own = len(symbols.running_blocks(task.function))
    blocks = list(symbols.function_blocks(task.function))[own:]
    in_region = (task.in_region > 0
                 or (task.in_region < 0 and _lies_in_region(task)))
    # GCC does not always file a task's body under its region's.
    around_region = {
        block.start for block in symbols.function_blocks(task.region_function)
        if in_region and block.start != task.region_function}
    for block, outer in itertools.zip_longest(blocks, blocks[1:]):
        if block.start in around_region:
            return
        yield block
        # GCC may file a body under an inlined copy of its function, whose
        # callers have nothing to do with the task.
        is_inlined = (outer and not symbols.is_body(block)
                      and outer.start <= block.start < outer.end)
        if is_inlined or block.start == task.region_function:
            return


def departed_host(crossing: Crossing) -> gdb.Block | None:
    """The function around a region's body, if it has left by a tail call."""
    if not crossing.site or process.current().may_call_runtime(crossing.site):
        return None
    return _host_of(crossing.function)


class Misleading:
    """The functions to keep out of one backtrace."""

    def __init__(self, tasks: Iterable[StackedTask]) -> None:
        self._scopes: list[gdb.Block] = []
        # Whether a call of one of them is known to be the wrong one.
        self.is_certain = True
        # By their addresses: now, and from each borrowed task's frame on.
        self._now: set[int] = set()
        self._after: dict[int, set[int]] = {}
        for task in {bytes(task): task for task in tasks}.values():
            scopes = list(_source_scopes(task))
            self._scopes += scopes
            self.is_certain &= task.in_region >= 0 or not scopes
            starts = (self._after.setdefault(task.function, set())
                      if task.borrowed else self._now)
            starts.update(scope.start for scope in scopes)

    def __bool__(self) -> bool:
        return bool(self._scopes)

    def note_region(self, crossing: Crossing) -> None:
        host = departed_host(crossing)
        if host is not None:
            self._scopes.append(host)
            self._now.add(host.start)

    def next_frame(self, pc: int) -> str | None:
        """Take the next frame outwards, and name it if it would mislead."""
        blocks = symbols.running_blocks(pc - 1) if self._scopes else []
        for block in blocks:
            if block.start in self._now:
                return symbols.block_name(block)
        for block in blocks:
            self._now |= self._after.get(block.start, set())
        return None

    def at_inlined_call(self, callers: Iterable[int]) -> str | None:
        """Name such a function if one of CALLERS has it with an inlined call.

        GDB makes up those frames before it asks an unwinder, which is then too
        late to drop them.  So the backtrace must not cross to them at all.
        """
        scopes = {scope.start: scope for scope in self._scopes}
        for pc in set(callers):
            blocks = symbols.running_blocks(pc - 1)
            for block in blocks if len(blocks) > 1 else ():
                if block.start in scopes:
                    return symbols.block_name(block)
        return None

"""Which borrowed frames would show a task the wrong variables.

A deferred task sees the variables of the functions that it is written in, and
GDB takes them from the first frame that runs such a function.  But a task's
creator is never among its borrowed frames: one of those is a different call.
The same goes for a region whose function has left by a tail call.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from typing import Any, Iterable, Iterator

import gdb
from gompd_inspect import Crossing, StackedTask

from . import process, symbols

_PAGE = 4096
# A function with a cold part seems to span all the code in between.
_MAX_HOST_SIZE = 1 << 16

# On x86 and AArch64.
_CALL_LENGTHS = (5, 4)
_CALL = re.compile(r"(call|bl)\w?\s.*<GOMP_")
_JUMP = re.compile(r"(jmp|b)\w?\s.*<GOMP_parallel")


def _source_scopes(task: StackedTask) -> Iterator[gdb.Block]:
    """The functions that TASK's body is written in, out to its region's body.

    Any further out met that very region, so a borrowed frame is right.
    """
    own = len(symbols.running_blocks(task.function))
    blocks = list(symbols.function_blocks(task.function))[own:]
    # GCC does not always file a task's body under its region's.
    around_region = {
        block.start for block in symbols.function_blocks(task.region_function)
        if task.in_region and block.start != task.region_function}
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


@functools.lru_cache(maxsize=256)
def _departed_host(_key: object, body: int, site: int) -> gdb.Block | None:
    """The function around BODY, if it did not call from SITE, but jumped."""
    blocks = list(symbols.function_blocks(body))
    own = len(symbols.running_blocks(body))
    if len(blocks) <= own or not site:
        return None
    host = blocks[own]
    disassemble: Any = gdb.selected_inferior().architecture().disassemble
    if any(_CALL.match(disassemble(site - length)[0]["asm"])
           for length in _CALL_LENGTHS):
        return None
    end = min(host.end, host.start + _MAX_HOST_SIZE)
    code = disassemble(host.start, end - 1)
    return host if any(_JUMP.match(each["asm"]) for each in code) else None


def _stack_pages(crossing: Crossing) -> Iterator[bytes]:
    """The encountering thread's stack, from the region outwards."""
    address = crossing.sp
    with contextlib.suppress(gdb.MemoryError):
        # The C library keeps a pthread_t above its stack, except main's.
        while not crossing.sp < crossing.pthread <= address:
            size = _PAGE - address % _PAGE
            yield bytes(gdb.selected_inferior().read_memory(address, size))
            address += size


def _words_near(page: bytes, size: int, block: gdb.Block) -> Iterator[int]:
    """The little-endian words in PAGE with the upper bytes of BLOCK's code."""
    for upper in range(block.start >> 16, (block.end >> 16) + 1):
        pattern = upper.to_bytes(size - 2, "little")
        at = page.find(pattern, 2)
        while at >= 0:
            if at % size == 2:
                yield int.from_bytes(page[at - 2:at - 2 + size], "little")
            at = page.find(pattern, at + 1)


class Misleading:
    """The functions to keep out of one backtrace."""

    def __init__(self, tasks: Iterable[StackedTask]) -> None:
        self._scopes: list[gdb.Block] = []
        # By their addresses: now, and from each borrowed task's frame on.
        self._now: set[int] = set()
        self._after: dict[int, set[int]] = {}
        for task in {bytes(task): task for task in tasks}.values():
            scopes = list(_source_scopes(task))
            self._scopes += scopes
            starts = (self._after.setdefault(task.function, set())
                      if task.borrowed else self._now)
            starts.update(scope.start for scope in scopes)

    def __bool__(self) -> bool:
        return bool(self._scopes)

    def note_region(self, crossing: Crossing) -> None:
        host = _departed_host(process.current(), crossing.function,
                              crossing.site)
        if host is not None and host.is_valid():
            self._scopes.append(host)
            self._now.add(host.start)

    def next_frame(self, pc: int) -> str | None:
        """Take the next frame outwards, and name it if it would mislead."""
        blocks = symbols.running_blocks(pc - 1)
        for block in blocks:
            if block.start in self._now:
                return symbols.block_name(block)
        for block in blocks:
            self._now |= self._after.get(block.start, set())
        return None

    def behind_inlined_call(self, crossing: Crossing,
                            word_size: int) -> str | None:
        """Name such a function if CROSSING may lead to it at an inlined call.

        GDB makes up those frames before it asks an unwinder, which is then too
        late to drop them.  So look ahead, for what may be return addresses.
        """
        for page in _stack_pages(crossing):
            for scope in self._scopes:
                for word in _words_near(page, word_size, scope):
                    if not scope.start < word <= scope.end:
                        continue
                    starts = [block.start
                              for block in symbols.running_blocks(word - 1)]
                    if len(starts) > 1 and scope.start in starts:
                        return symbols.block_name(scope)
        return None

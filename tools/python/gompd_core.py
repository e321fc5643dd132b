"""The signals in a core file, of which LLDB tells only the numbers."""

from __future__ import annotations

import struct
from typing import BinaryIO, Iterator

from gompd_inspect import Signal

_PT_NOTE = 4
_NT_PRSTATUS = 1
_NT_SIGINFO = 0x53494749
_PN_XNUM = 0xffff


def _notes(file: BinaryIO, order: str,
           wide: bool) -> Iterator[tuple[int, bytes]]:
    """The type and contents of each note."""
    def read(layout: str) -> tuple[int, ...]:
        return struct.unpack(order + layout,
                             file.read(struct.calcsize(order + layout)))

    table, entry_size, count = read("32xQ14xHH" if wide else "28xI10xHH")
    # The notes come first, so the true count of a large core does not matter.
    for number in range(1 if count == _PN_XNUM else count):
        file.seek(table + number * entry_size)
        kind, start, size = read("I4xQ16xQ" if wide else "II8xI")
        if kind != _PT_NOTE:
            continue
        file.seek(start)
        while file.tell() < start + size:
            name_size, data_size, note = read("III")
            file.seek(-name_size % 4 + name_size, 1)
            yield note, file.read(min(size, -data_size % 4 + data_size))
        return


def signals(path: str, wide: bool, big_endian: bool) -> dict[int, Signal]:
    """By LWP, as far as they can be read.  WIDE is for 64-bit pointers."""
    order = ">" if big_endian else "<"
    found = {}
    lwp = 0
    try:
        with open(path, "rb") as file:
            for kind, data in _notes(file, order, wide):
                if kind == _NT_PRSTATUS:
                    lwp, = struct.unpack_from(order + "i", data,
                                              32 if wide else 24)
                elif kind == _NT_SIGINFO:
                    # The sender and the address share a union.
                    start = order + ("i4xi4x" if wide else "i4xi")
                    number, code, pid = struct.unpack_from(start + "i", data)
                    *_, address = struct.unpack_from(start + "IQ"[wide], data)
                    found[lwp] = Signal(number, code, pid, address)
    except (OSError, struct.error):
        pass
    return found

"""Give each thread in QEMU's AArch64 core the note that a kernel would add.

It tells which bits of a return address are its signature.
"""

import struct
import sys

NT_PRSTATUS = 1
NT_ARM_PAC_MASK = 0x406
MASK = 0x7f << 48

with open(sys.argv[1], "r+b") as core:
    table, = struct.unpack("<32xQ", core.read(40))
    core.seek(table)
    start, size = struct.unpack("<8xQ16xQ", core.read(40))
    core.seek(start)
    notes = b""
    while core.tell() < start + size:
        header = core.read(12)
        name_size, data_size, kind = struct.unpack("<III", header)
        notes += header + core.read(name_size + 3 & ~3)
        notes += core.read(data_size + 3 & ~3)
        if kind == NT_PRSTATUS:
            notes += struct.pack("<III8sQQ", 6, 16, NT_ARM_PAC_MASK, b"LINUX",
                                 MASK, MASK)
    end = core.seek(0, 2)
    core.write(notes)
    core.seek(table + 8)
    core.write(struct.pack("<Q", end))
    core.seek(table + 32)
    core.write(struct.pack("<Q", len(notes)))

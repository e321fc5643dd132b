"""For GDB on a static riscv64 program under QEMU, which writes no cores for
that CPU: save the threads and their stacks in $CORE, in the kernel's format.
GDB's own gcore would take hundreds of gigabytes there for the stack."""

import os
import re
import signal
import struct

import gdb

PAGE = 4096
STACK_PAGES = 4
EM_RISCV, ET_CORE, PT_LOAD, PT_NOTE = 243, 4, 1, 4
NT_PRSTATUS, NT_AUXV, AT_ENTRY = 1, 6, 9


def value(expression):
    return int(gdb.parse_and_eval(expression)) % 2**64


def note(kind, contents):
    return struct.pack("<III8s", 5, len(contents), kind, b"CORE") + contents


def status():
    lwp = int(re.search(r"\.(\d+)", gdb.execute("thread", to_string=True))[1])
    registers = [value("$pc")] + [value(f"$x{n}") for n in range(1, 32)]
    return struct.pack("<12xh18xi76x32Q8x", signal.SIGTRAP, lwp, *registers)


notes = note(NT_AUXV, struct.pack("<4Q", AT_ENTRY, value("&_start"), 0, 0))
pages = {}
inferior = gdb.selected_inferior()
crashed = gdb.selected_thread()
for thread in sorted(inferior.threads(), key=lambda each: each != crashed):
    thread.switch()
    notes += note(NT_PRSTATUS, status())
    first = value("$sp") // PAGE * PAGE
    for address in range(first, first + STACK_PAGES * PAGE, PAGE):
        try:
            pages[address] = bytes(inferior.read_memory(address, PAGE))
        except gdb.MemoryError:
            break

segments = [(PT_NOTE, 0, notes)] + [(PT_LOAD, *page) for page in pages.items()]
with open(os.environ["CORE"], "wb") as core:
    core.write(struct.pack("<16sHHIQQQIHHH6x", b"\x7fELF\2\1\1", ET_CORE,
                           EM_RISCV, 1, 0, 64, 0, 0, 64, 56, len(segments)))
    offset = 64 + 56 * len(segments)
    for kind, address, contents in segments:
        size = len(contents)
        core.write(struct.pack("<II6Q", kind, 6, offset, address, 0, size,
                               size, 4))
        offset += size
    for _, _, contents in segments:
        core.write(contents)

"""What the extension has to know about each CPU."""

from __future__ import annotations

import functools
from typing import NamedTuple

import gdb


def _numbered(prefix: str, first: int, last: int) -> str:
    return " ".join(f"{prefix}{number}" for number in range(first, last + 1))


# By the start of GDB's name for the architecture: ELF's number for it; the
# program counter, stack pointer and frame pointer; and the other registers
# that a call preserves.  An unwinder cannot set aliases such as $pc.
_CPUS = {
    "i386:x86-64": (62, "rip rsp rbp rbx " + _numbered("r", 12, 15)),
    "i386": (3, "eip esp ebp ebx esi edi"),
    "aarch64": (183, f"pc sp x29 x30 {_numbered('x', 19, 28)} "
                + _numbered("v", 8, 15)),
    "powerpc:common64": (21, f"pc r1 r31 lr r2 cr {_numbered('r', 14, 30)} "
                         + _numbered("f", 14, 31)),
    "riscv:rv64": (243, f"pc sp fp ra {_numbered('s', 1, 11)} "
                   + _numbered("fs", 0, 11)),
    "s390:64-bit": (22, ""),
}

# What describes the whole process, but GDB unwinds all the same: AArch64's
# masks for signed return addresses, and its vector lengths.
_CONSTANT = ("pauth_dmask", "pauth_cmask", "pauth_dmask_high",
             "pauth_cmask_high", "vg", "svg", "svcr")


class Registers(NamedTuple):
    pc: gdb.RegisterDescriptor
    sp: gdb.RegisterDescriptor
    fp: gdb.RegisterDescriptor
    # All that a caller's frame has, these three included.
    preserved: list[gdb.RegisterDescriptor]
    constant: list[gdb.RegisterDescriptor]


def _row(architecture: gdb.Architecture) -> tuple[int, str]:
    return next((row for prefix, row in _CPUS.items()
                 if architecture.name().startswith(prefix)), (0, ""))


def machine(architecture: gdb.Architecture) -> int:
    return _row(architecture)[0]


@functools.lru_cache(maxsize=None)
def by_name(
        architecture: gdb.Architecture) -> dict[str, gdb.RegisterDescriptor]:
    """All registers.  GDB's own search for a name is slow."""
    return {each.name: each for each in architecture.registers()}


@functools.lru_cache(maxsize=None)
def registers_of(architecture: gdb.Architecture) -> Registers | None:
    """None where backtraces cannot cross to another thread."""
    present = by_name(architecture)
    found = [present[name] for name in _row(architecture)[1].split()
             if name in present]
    if not found:
        return None
    return Registers(found[0], found[1], found[2], found,
                     [present[name] for name in _CONSTANT if name in present])

"""The files that GDB has loaded for the program."""

from __future__ import annotations

import os
import re

import gdb
from gompd_inspect import Module

_VDSO = "[vdso]"
_VDSO_OBJFILE = re.compile(r"system-supplied DSO at (\w+)")
_MAX_VDSO_SIZE = 1 << 16

# A line of "info files".  A core file's own sections have no leading dot.
_SECTION = re.compile(
    r"^\t(0x\w+) - (0x\w+) is \.(?!reg\b|tbss\b)\S+(?: in (.*))?$", re.M)


def progspace() -> gdb.Progspace:
    return gdb.selected_inferior().progspace


def path_at(address: int) -> str | None:
    library = progspace().solib_name(address)
    if library:
        return library
    for objfile in progspace().objfiles():
        vdso = _VDSO_OBJFILE.match(str(objfile.filename))
        if vdso and 0 <= address - int(vdso[1], 16) < _MAX_VDSO_SIZE:
            return _VDSO
    return progspace().filename


def list_all() -> list[Module]:
    """The files with their addresses, under the names that path_at gives."""
    ranges: dict[str, list[tuple[int, int]]] = {}
    listing = gdb.execute("info files", to_string=True) or ""
    for start, end, path in _SECTION.findall(listing):
        ranges.setdefault(path, []).append((int(start, 16), int(end, 16)))
    return [Module(path_at(min(each)[0]) or path, min(each)[0], max(each)[1])
            for path, each in ranges.items()]


def unread_libraries() -> set[str]:
    """The files that are mapped, but for which GDB has no symbols.

    "info sharedlibrary" can crash GDB 18 if the loader's file is one of them.
    """
    try:
        listing = gdb.execute("info proc mappings", to_string=True) or ""
    except gdb.error:
        return set()
    known = {os.path.basename(os.path.realpath(str(each.filename)))
             for each in progspace().objfiles()}
    return {path for path in re.findall(r"^ *0x.*? (/.*?) *$", listing, re.M)
            if os.path.basename(path) not in known}

"""Addresses by name and the list of files, kept for use inside the unwinder.

GDB's commands and its expression parser look at frames, so they must not run
while a frame is being unwound.  The library is therefore made to look for its
runtimes beforehand, and the answers that it got are remembered here.
"""

from __future__ import annotations

import contextlib
import os
import re

import gdb
from gompd_inspect import Module

from . import modules, settings, symbols

# Every runtime that serves GCC's programs has this function.  Whether it is
# one that we can read is for the library to say.
_ENTRY_POINT = "GOMP_parallel_end"

# Searching a file of up to this many bytes costs less than asking GDB.
_SMALL_FILE = 4 << 20

# Whether GDB has called us from its unwinder.
unwinding = False
# Whether an answer given then may have been incomplete.
answered_from_memory = False


class Known:
    """What has been looked up in one program space."""

    def __init__(self, entry_points: list[int]) -> None:
        space = modules.progspace()
        self.objfiles = list(space.objfiles())
        # None stands for the program's own file.
        self.runtime_files = set(map(space.solib_name, entry_points))
        self.addresses: dict[str, list[int]] = {}
        self.modules: list[Module] | None = None
        # By file: the pc of the root frame, which all its workers share.
        self._root_pcs: dict[str | None, int] = {}
        self._solib_name = space.solib_name

    def may_be_runtime(self, address: int) -> bool:
        """Whether the code at ADDRESS is in the same file as a runtime."""
        return self._solib_name(address) in self.runtime_files

    def may_be_root(self, pc: int) -> bool:
        file = self._solib_name(pc)
        return (file in self.runtime_files
                and self._root_pcs.get(file, pc) == pc)

    def note_root(self, pc: int) -> None:
        self._root_pcs[self._solib_name(pc)] = pc


_known: dict[gdb.Progspace, Known] = {}


def current() -> Known:
    space = modules.progspace()
    if space not in _known:
        _known[space] = Known([])
    return _known[space]


def functions_named(name: str) -> list[int]:
    """The entry points of all functions called NAME."""
    try:
        with _c_syntax():
            found = gdb.decode_line(name)[1] or ()
    except gdb.error:
        return []
    return [each.pc for each in found if _is_definition(each.pc)]


def _is_definition(address: int) -> bool:
    """For want of one, GDB gives a stub or a call that was inlined."""
    symbol, offset = symbols.symbol_at(address) or ("", 0)
    return not offset and not symbol.endswith("plt")


def start_afresh() -> bool:
    """Forget all, and say whether the program may have an OpenMP runtime."""
    for gone in [space for space in _known if not space.is_valid()]:
        del _known[gone]
    known = _known[modules.progspace()] = Known(functions_named(_ENTRY_POINT))
    return bool(known.runtime_files)


def note_new_file(objfile: gdb.Objfile) -> bool:
    """Say whether OBJFILE calls for start_afresh, which searches all files."""
    known = _known.get(modules.progspace())
    path = objfile.filename or ""
    if (known is None or path == modules.progspace().filename
            or not all(each.is_valid() for each in known.objfiles)):
        return True
    known.objfiles.append(objfile)
    known.modules = None
    known.addresses = {name: found for name, found in known.addresses.items()
                       if found}
    with contextlib.suppress(OSError):
        if os.path.getsize(path) <= _SMALL_FILE:
            with open(path, "rb") as file:
                return _ENTRY_POINT.encode() in file.read()
    return True


def note_lost_file() -> None:
    for known in _known.values():
        known.addresses.clear()
        known.modules = None


def may_ask_gdb() -> bool:
    global answered_from_memory
    answered_from_memory |= unwinding
    return not unwinding


def loaded_modules() -> list[Module]:
    known = current()
    if known.modules is None and may_ask_gdb():
        known.modules = modules.list_all()
    return known.modules or []


def addresses_of(name: str) -> list[int]:
    known = current()
    if name not in known.addresses and may_ask_gdb():
        found = _first_definition(name)
        if (len(known.runtime_files) > 1
                and any(map(known.may_be_runtime, found))):
            found = functions_named(name) or _variables_named(name)
        known.addresses[name] = found
    return known.addresses.get(name, [])


def _first_definition(name: str) -> list[int]:
    try:
        address = int(evaluate_c("&" + name))
    except gdb.error:
        return []
    return [address] if _is_definition(address) else []


def _c_syntax() -> contextlib.AbstractContextManager[None]:
    # GDB 12 does not tell the language.
    if getattr(gdb, "current_language", str)() in ("c", "c++", "fortran"):
        return contextlib.nullcontext()
    return settings.changed("language", "c")


def evaluate_c(expression: str) -> gdb.Value:
    with _c_syntax():
        return gdb.parse_and_eval(expression)


def _variables_named(name: str) -> list[int]:
    listing = gdb.execute(f"info variables -q ^{name}$", to_string=True)
    found = {int(address, 16)
             for address in re.findall(r"^0x\w+", listing or "", re.M)}
    # The listing has addresses only for files without debug information.
    for objfile in gdb.objfiles():
        symbol = objfile.lookup_global_symbol(name)
        if symbol is not None:
            found.add(int(symbol.value().address))
    return sorted(found)

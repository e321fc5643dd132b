"""What GDB's symbol tables say about names and addresses."""

from __future__ import annotations

import contextlib
import os
import re
from typing import Any, Iterator

import gdb
from gompd_inspect import Code

_DESCRIPTOR = "GOMP_library_description"

# GDB's expression parser looks at frames, so it must not run inside an
# unwinder.  These are all that the library asks for on the way there.
_NEEDED_TO_UNWIND = (_DESCRIPTOR, "GOMP_parallel", "main")

# Reading a file of up to this many bytes costs less than a scan.
_SMALL_FILE = 4 << 20

_MAX_VDSO_SIZE = 1 << 16

# The symbol of a main program, whatever its name.
_FORTRAN_MAIN = "MAIN__"

_ADDRESS_AND_SYMBOL = re.compile(
    r"\S+ <(.+?)(?:\+(\d+))?(?: (?:at|in) \S+)?>$")


class _Known:
    """The addresses of symbols in one program space."""

    def __init__(self, marks: list[int]) -> None:
        self.marks = marks
        self.lost_file = False
        self.addresses: dict[str, list[int]] = {}
        # None stands for the program's own file.
        self.runtime_files = {progspace().solib_name(mark) for mark in marks}


_known: dict[gdb.Progspace, _Known] = {}
# The source files that code_at has named.
_sources: dict[str, gdb.Symtab] = {}


def progspace() -> gdb.Progspace:
    return gdb.selected_inferior().progspace


def functions_named(name: str) -> list[int]:
    """The entry points of all functions called NAME."""
    try:
        return [sal.pc for sal in gdb.decode_line(name)[1] or ()]
    except gdb.error:
        return []


def scan() -> bool:
    """Note where the runtimes are now, and say whether there are any."""
    # A linespec finds every copy of a function by hashing, but knows no data.
    marks = functions_named("ompd_dll_locations_valid")
    for gone in [space for space in _known if not space.is_valid()]:
        del _known[gone]
    known = _known.get(progspace())
    if known is None or known.marks != marks or not marks:
        known = _known[progspace()] = _Known(marks)
        if len(marks) > 1:
            known.addresses[_DESCRIPTOR] = _all_descriptors()
        for name in _NEEDED_TO_UNWIND if marks else ():
            addresses_of(name)
    known.lost_file = False
    return bool(known.addresses.get(_DESCRIPTOR))


def note_lost_file(event: Any) -> None:
    for known in _known.values():
        known.lost_file = True
    lost = event.objfile
    own = _known.get(lost.progspace)
    if own and own.runtime_files == {lost.filename}:
        _known[lost.progspace] = _Known([])


def unread_libraries() -> list[str]:
    listing = gdb.execute("info sharedlibrary", to_string=True) or ""
    return re.findall(r"^[\sx\da-f]*No +(.*)$", listing, re.M)


def note_new_file(objfile: gdb.Objfile) -> bool:
    """Say whether OBJFILE calls for a scan, which searches all other files."""
    known = _known.get(progspace())
    path = objfile.filename or ""
    if known is None or known.lost_file or path == progspace().filename:
        return True
    if not known.marks:
        known.addresses.clear()
    with contextlib.suppress(OSError):
        if os.path.getsize(path) <= _SMALL_FILE:
            with open(path, "rb") as file:
                return _DESCRIPTOR.encode() in file.read()
    return True


def addresses_of(name: str) -> list[int]:
    addresses = _known.setdefault(progspace(), _Known([])).addresses
    if name not in addresses:
        try:
            with _c_syntax():
                address = int(gdb.parse_and_eval("&" + name))
            # For want of a definition, GDB gives the program's stub.
            symbol, _ = symbol_at(address) or ("", 0)
            addresses[name] = [] if symbol.endswith("plt") else [address]
        except gdb.error:
            addresses[name] = []
    return addresses[name]


def may_be_runtime(address: int) -> bool:
    """Whether the code at ADDRESS is in the same file as a runtime."""
    space = progspace()
    return space.solib_name(address) in _known[space].runtime_files


def _c_syntax() -> contextlib.AbstractContextManager[None]:
    language = gdb.current_language()  # type: ignore[attr-defined]
    if language in ("c", "c++", "fortran", "asm"):
        return contextlib.nullcontext()
    return gdb.with_parameter("language", "c")


def _all_descriptors() -> list[int]:
    listing = gdb.execute(f"info variables -q ^{_DESCRIPTOR}$", to_string=True)
    found = {int(address, 16)
             for address in re.findall(r"^0x\w+", listing or "", re.M)}
    # The listing has addresses only for files without debug information.
    for objfile in gdb.objfiles():
        symbol = objfile.lookup_global_symbol(_DESCRIPTOR)
        if symbol is not None:
            found.add(int(symbol.value().address))
    return sorted(found)


def module_at(address: int) -> str | None:
    library = progspace().solib_name(address)
    if library:
        return library
    for objfile in progspace().objfiles():
        vdso = re.match(r"system-supplied DSO at (\w+)", str(objfile.filename))
        if vdso and 0 <= address - int(vdso[1], 16) < _MAX_VDSO_SIZE:
            return "[vdso]"
    return progspace().filename


def symbol_at(address: int) -> tuple[str, int] | None:
    """The name of the function or variable at ADDRESS, and the offset."""
    text = gdb.format_address(address)  # type: ignore[attr-defined]
    match = _ADDRESS_AND_SYMBOL.match(text)
    return (match[1], int(match[2] or 0)) if match else None


def function_blocks(address: int) -> Iterator[gdb.Block]:
    """The functions around ADDRESS, innermost first.

    These are the inlined ones, the real one, and then those in whose source
    text that one stands, as the body of an OpenMP construct does.
    """
    try:
        block = progspace().block_for_pc(address)
    except RuntimeError:
        return
    while block is not None:
        if block.function is not None:
            yield block
        block = block.superblock


def running_blocks(address: int) -> list[gdb.Block]:
    """The inlined functions at ADDRESS and the real one, innermost first."""
    blocks = []
    for block in function_blocks(address):
        if block.start <= address < block.end:
            blocks.append(block)
            # The range of a host that has a cold part may include its body.
            if is_body(block):
                break
    return blocks


def is_body(block: gdb.Block) -> bool:
    """Whether BLOCK is the function that GCC made of a construct's body."""
    return "._omp_fn." in block_name(block)


def block_name(block: gdb.Block) -> str:
    return _plain_name(block.function.name) if block.function else "?"


def code_at(address: int) -> Iterator[Code]:
    """The inlined calls at ADDRESS, and then the function that holds them."""
    sal = progspace().find_pc_line(address)
    file, line = _source_name(sal.symtab), sal.line
    functions = [block.function for block in running_blocks(address)]
    for function in filter(None, functions):
        name = _plain_name(function.name)
        if name.startswith(_FORTRAN_MAIN + "."):
            around = list(function_blocks(address))[len(functions):]
            program = next((block_name(block) for block in around
                            if not is_body(block)), _FORTRAN_MAIN)
            name = name.replace(_FORTRAN_MAIN, program)
        yield Code(name, file, line)
        # An inlined function's symbol has the position of its call.
        file, line = _source_name(function.symtab), function.line
    if not functions:
        symbol = symbol_at(address)
        yield Code(symbol[0] if symbol else None, file, line)


def _source_name(symtab: gdb.Symtab | None) -> str | None:
    if symtab is None:
        return None
    _sources[symtab.filename] = symtab
    return symtab.filename


def full_name(file: str) -> str:
    """The whole path of a FILE that code_at has named."""
    symtab = _sources.get(file)
    return symtab.fullname() if symtab and symtab.is_valid() else file


def escaped(name: str) -> str:
    """A NAME from the program that has not been through the library."""
    return re.sub(r"[\0-\x1f\x7f-\x9f]",
                  lambda match: f"\\x{ord(match[0]):02x}", name)


def _plain_name(name: str) -> str:
    """Undo what GDB adds to the name of the body of a construct."""
    match = re.search(r"[\w.$]+\._omp_fn\.\d+", name)
    return match[0] if match else name

"""What GDB's symbol tables say about an address."""

from __future__ import annotations

import re
from typing import Iterator

import gdb
from gompd_inspect import Code

from .modules import progspace

_ADDRESS_AND_SYMBOL = re.compile(
    r"\S+ <(.+?)(?:\+(\d+))?(?: (?:at|in) \S+)?>$")

# The source files that code_at has named.
_sources: dict[str, gdb.Symtab] = {}


def symbol_at(address: int) -> tuple[str, int] | None:
    """The name of the function or variable at ADDRESS, and the offset."""
    text = gdb.Value(address).format_string(format="a")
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
    blocks = running_blocks(address)
    enclosing = next((block_name(block) for block
                      in list(function_blocks(address))[len(blocks):]
                      if not is_body(block)), None)
    functions = [block.function for block in blocks]
    body = functions[-1] if blocks and is_body(blocks[-1]) else None
    if body is not None and int(body.value().address) == address:
        # Several lines may start here, and the first is the directive's.
        functions, file = [body], _source_name(body.symtab)
        line = next((item.line for item in body.symtab.linetable()
                     if item.pc == address and item.line), line)
    for function in filter(None, functions):
        yield Code(_source_function(function), file, line, enclosing)
        # An inlined function's symbol has the position of its call.
        file, line = _source_name(function.symtab), function.line
    if not functions:
        symbol = symbol_at(address)
        yield Code(symbol[0] if symbol else None, file, line)


def _source_function(function: gdb.Symbol) -> str:
    """GDB qualifies a Fortran procedure by its host, and the others do not."""
    if not (function.symtab.producer or "").startswith("GNU Fortran"):
        return _plain_name(function.name)
    if "_MOD_" in function.linkage_name:
        return function.linkage_name
    return function.name.rpartition("::")[2]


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

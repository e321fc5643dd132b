#!/usr/bin/env python3
"""Write ompd/stock/layouts.def from the DWARF of builds of GCC's libgomp.

Usage: stock-layouts.py LIBRARY[=DWARF]... >ompd/stock/layouts.def

Name a build of every release and word size that is to be read.  DWARF is a
file with the library's types, if it has none itself.  This needs GDB and
readelf, and fails if two builds that libgompd cannot tell apart differ.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

RECORDS_H = Path(__file__).resolve().parent.parent / "ompd/stock/records.h"
HEADER = """\
/* The layouts of GCC's libgomp.  scripts/stock-layouts.py has made this from
   the DWARF of real builds: do not edit it.  layouts.c explains the rows.  */
"""


class Release(NamedTuple):
    """What tells one layout from another."""

    pointer_size: int
    version: tuple[int, ...]


class Layout(NamedTuple):
    tls_size: int
    openmp_version: int
    rows: tuple[str, ...]


def output_of(*command: str) -> str:
    return subprocess.run(
        command, check=True, capture_output=True, text=True
    ).stdout


def questions() -> list[tuple[str, str]]:
    """Return the start of each row, and the C expressions for its numbers."""
    text = RECORDS_H.read_text().replace("\\\n", " ")
    result = []
    for record, c_type in re.findall(r'X \((\w+), "(.*?)"\)', text):
        result.append((f"SIZE ({record}", f"(int) sizeof ({c_type})"))
        [fields] = re.findall(rf"#define {record}_FIELDS.*", text)
        for form, name, path in re.findall(r'(\w) \((\w+), "(.*?)"', fields):
            member = f"(({c_type} *) 0)->{path}"
            size = f"(int) sizeof ({member})"
            # Whether a char is signed depends on the CPU, and does not matter.
            signed = f"{size} > 1 && (__typeof__ ({member})) -1 < 0"
            width = f"{signed} ? -{size} : {size}" if form == "V" else "0"
            numbers = f"{{(int) &{member}, {width}}}"
            result.append((f"FIELD ({record}, {name}", numbers))
    return result


def read_rows(dwarf: str) -> tuple[str, ...]:
    """GDB goes on after a member that is missing, and prints no number."""
    command = ["gdb", "-batch", "-nx", "-ex", "set language c", dwarf]
    for start, numbers in questions():
        command += ["-ex", f"echo \\n{start}, ", "-ex", f"output {numbers}"]
    command += ["-ex", "echo \\n"]
    rows = tuple(
        re.sub(r"[{}]", "", line).replace(",", ", ").replace("  ", " ") + "),"
        for line in output_of(*command).splitlines()
        if re.search(r"\d}?$", line)
    )
    if not any(row.startswith("SIZE (team,") for row in rows):
        sys.exit(f"stock-layouts: {dwarf} has no DWARF for libgomp's types")
    return rows


def read_build(argument: str) -> tuple[Release, Layout]:
    library, _, dwarf = argument.partition("=")
    elf = output_of("readelf", "-hlVW", library)
    version = max(
        tuple(map(int, name.split(".")))
        for name in re.findall(r"Name: GOMP_(\d[\d.]*)", elf)
    )
    [tls_size] = re.findall(r"^ +TLS(?: +\w+){4} +(\w+)", elf, re.M)
    [openmp] = re.findall(rb"_OPENMP = '(\d+)'", Path(library).read_bytes())
    return (
        Release(8 if "ELF64" in elf else 4, version),
        Layout(int(tls_size, 16), int(openmp), read_rows(dwarf or library)),
    )


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    layouts: dict[Release, Layout] = {}
    for argument in sys.argv[1:]:
        release, layout = read_build(argument)
        if layouts.setdefault(release, layout) != layout:
            sys.exit(f"stock-layouts: {argument} differs from an earlier one")

    print(HEADER)
    arrays: dict[tuple[str, ...], str] = {}
    table = []
    for (size, version), layout in sorted(layouts.items()):
        name = ".".join(map(str, version))
        if layout.rows not in arrays:
            arrays[layout.rows] = f"rows_{name.replace('.', '_')}_{8 * size}"
            rows = " ".join(row.replace(" ", "~") for row in layout.rows)
            text = textwrap.indent(textwrap.fill(rows, 77), "  ")
            print(f"static const struct row {arrays[layout.rows]}[] = {{")
            print(text.replace("~", " "), "};\n", sep="\n")
        table.append(
            f'  LAYOUT ("GOMP_{name}", {size}, {layout.tls_size},'
            f" {layout.openmp_version}, {arrays[layout.rows]}),"
        )
    print("static const struct layout generated_layouts[] = {")
    print(*table, "};", sep="\n")


if __name__ == "__main__":
    main()

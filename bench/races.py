#!/usr/bin/env python3
"""Time whole programs under ThreadSanitizer, with "gompd run" and with Archer.

Archer runs the same GCC binary, which compares the runtimes, and one that
clang has built, which also compares the compilers.  Prints a Markdown table of
medians, in seconds for the whole process.  A ratio is Archer's time over ours.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).with_name("programs.c")
# Archer reports races in the LU programs, and printing them takes long.  As
# under "gompd run", threads that are left do not delay the exit.
ARCHER_OPTIONS = "ignore_noninstrumented_modules=1:report_bugs=0:" \
    "atexit_sleep_ms=0"


def build(compiler: str, program: Path) -> str:
    subprocess.run([compiler, "-O2", "-g", "-fopenmp", "-fsanitize=thread",
                    "-D_GNU_SOURCE", SOURCE, "-o", program, "-lm"], check=True)
    return str(program)


def seconds(command: list[str]) -> float:
    """How long COMMAND takes.  A report of a race is an error."""
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gompd", help="the installed command")
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--only", default="", help="a pattern for kernels")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    archer = Path(subprocess.check_output(
        [options.clang, "-print-file-name=libarcher.so"], text=True).strip())
    if not archer.is_file():
        parser.error(f"{options.clang} has no libarcher.so")

    with tempfile.TemporaryDirectory() as scratch:
        by_gcc = build("gcc", Path(scratch, "gcc"))
        # LLVM's runtime can stand in for GCC's.
        Path(scratch, "libgomp.so.1").symlink_to(archer.with_name("libomp.so"))
        on_archer = ["env", f"OMP_TOOL_LIBRARIES={archer}",
                     f"TSAN_OPTIONS={ARCHER_OPTIONS}",
                     f"LD_LIBRARY_PATH={scratch}"]
        commands = [[options.gompd, "run", by_gcc], [*on_archer, by_gcc],
                    [*on_archer, build(options.clang, Path(scratch, "clang"))]]

        print("| Program | gompd | Archer, GCC | ratio "
              "| Archer, clang | ratio |\n|---|---:|---:|---:|---:|---:|")
        kernels = subprocess.check_output(commands[0], text=True).splitlines()
        for kernel in filter(re.compile(options.only).search, kernels):
            # With no time to fill, a program runs its kernel twice.
            rounds = [[seconds([*each, kernel, "0"]) for each in commands]
                      for _ in range(options.rounds)]
            ours, *peers = [float(statistics.median(column))
                            for column in zip(*rounds)]
            cells = [f"{peer:.2f} | {peer / ours:.2f}" for peer in peers]
            print(f"| {kernel} | {ours:.2f} | {' | '.join(cells)} |",
                  flush=True)


if __name__ == "__main__":
    main()

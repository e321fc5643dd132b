#!/usr/bin/env python3
"""Measure how much gompd watch slows a program, and gompd run its start.

Runs with and without gompd alternate.  The cost is the median of their ratios,
or of their differences; two runs without gompd show the noise.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# The kind of work, and how often it fits in about a second.
PROGRAMS = {"threads": 50_000, "processes": 1_800, "signals": 700_000,
            "regions": 50_000}
STARTS = 500


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    pid = os.posix_spawn(command[0], command, os.environ)
    assert os.waitpid(pid, 0)[1] == 0
    return time.perf_counter() - start


def compare(command: list[str], launcher: list[str],
            rounds: int) -> list[tuple[float, float, float]]:
    """Return the times before, under and after LAUNCHER, for each round."""
    alone = [seconds(command)]
    under = []
    for _ in range(rounds):
        under.append(seconds(launcher + command))
        alone.append(seconds(command))
    return list(zip(alone, under, alone[1:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gompd", help="the path of the installed command")
    parser.add_argument("kinds", nargs="*", default=[*PROGRAMS, "start"])
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--trace", default="auto")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        program = directory + "/watched"
        subprocess.check_call(["gcc", "-O2", "-fopenmp", "-D_GNU_SOURCE", "-o",
                               program, Path(__file__).with_name("watched.c")])
        for kind in options.kinds:
            if kind == "start":
                times = compare([program, "regions", "0"],
                                [options.gompd, "run"], STARTS)
                cost = statistics.median(b - a for a, b, _ in times)
                print(f"gompd run adds {cost * 1e3:.2f} ms to a start")
                continue
            count = int(PROGRAMS[kind] * options.seconds)
            times = compare([program, kind, str(count)],
                            [options.gompd, "watch", "--trace", options.trace],
                            options.rounds)
            alone = statistics.median(a for a, _, _ in times)
            cost = statistics.median(2 * b / (a + c) - 1 for a, b, c in times)
            noise = statistics.median(abs(c / a - 1) for a, _, c in times)
            print(f"{count:9} {kind:10} {alone:5.2f} s alone, "
                  f"{cost:+6.1%} watched (noise {noise:.1%})")


if __name__ == "__main__":
    main()

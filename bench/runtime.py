#!/usr/bin/env python3
"""Run the same GCC-compiled programs on our runtime and on its peers.

Prints Markdown tables of medians.  A ratio is the best peer's figure over
ours, so above 1 we are ahead.  The runtimes take turns within each round.
"""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Environment = dict[str, str]
Probe = Callable[[Environment], float]
Row = tuple[str, Probe]

TIME_LIMIT = 10
SECONDS_PER_SAMPLE = "0.04"


@dataclass
class Table:
    title: str
    rows: list[Row]
    runtimes: dict[str, Environment]
    ratio_name: str = "ratio"


def figure_of(command: list[str], environment: Environment) -> float:
    return float(subprocess.run(
        command, env=environment, check=True, capture_output=True,
        timeout=TIME_LIMIT).stdout)


def figure_in_company(command: list[str], environment: Environment) -> float:
    """The mean figure of two copies of COMMAND that run at the same time."""
    with ThreadPoolExecutor(2) as pool:
        return statistics.mean(
            pool.map(partial(figure_of, command), [environment] * 2))


def process_time(command: list[str], environment: Environment) -> float:
    runs = 20
    start = time.perf_counter_ns()
    for _ in range(runs):
        subprocess.run(command, env=environment, check=True)
    return (time.perf_counter_ns() - start) / runs


def kernels(program: Path, pattern: str = "",
            seconds: str = SECONDS_PER_SAMPLE,
            probe: Callable[[list[str], Environment], float] = figure_of,
            ) -> list[Row]:
    names = subprocess.check_output([program], text=True).splitlines()
    return [(name, partial(probe, [str(program), name, seconds]))
            for name in names if re.search(pattern, name)]


def environment_for(directory: Path) -> Environment:
    if not (directory / "libgomp.so.1").exists():
        raise SystemExit(f"{directory} has no libgomp.so.1")
    clean = {name: value for name, value in os.environ.items()
             if not re.match("G?OMP_|KMP_", name)}
    return clean | {"LD_LIBRARY_PATH": str(directory.resolve())}


def tables(programs: Path, ours: Path, peers: list[Path]) -> Iterator[Table]:
    own = environment_for(ours)
    everyone = {"gompd": own} | {p.name: environment_for(p) for p in peers}
    constructs, tasks, whole = (
        programs / name for name in ("constructs", "tasks", "programs"))
    footprint = str(programs / "footprint")

    yield Table("Constructs (ns)", kernels(constructs), everyone)
    yield Table("Tasks (ns per task)", kernels(tasks), everyone)
    yield Table("Whole programs (ns)", kernels(whole, seconds="0.1"), everyone)
    yield Table("Mixed programs (ns)",
                kernels(programs / "mixed", seconds="0.1"), everyone)
    yield Table("Two copies of a program sharing the cores (ns)",
                kernels(whole, "stencil, 512|gradients, 200|LU, blocks of 8",
                        "0.2", figure_in_company), everyone)
    yield Table("Footprint", [
        ("process with one region (ns)", partial(process_time, [footprint])),
        *((name, partial(figure_of, [footprint, *arguments.split()]))
          for name, arguments in (
              ("private memory of that process (bytes)", "base 1"),
              ("memory per thread (bytes)", "threads 512"),
              ("memory per blocked task (bytes)", "tasks 100000"),
              ("RSS a second after a million tasks (bytes)", "burst 1000000"),
              ("RSS a second after 16 by 16 threads (bytes)", "nested 16"),
              ("CPU time burnt in a pause of 20 ms (ns)", "idle 10")))],
        everyone)
    yield Table("The cost of OMP_DEBUG (ns)", kernels(whole, seconds="0.1"),
                {"default": own, "enabled": own | {"OMP_DEBUG": "enabled"}},
                "slowdown")
    yield Table("Parallel speed-up (ns)",
                kernels(tasks, "50000")
                + kernels(whole, "4 rows|4096|blocks of 64", "0.1"),
                {"all cores": own, "one": own | {"OMP_NUM_THREADS": "1"}},
                "speed-up")


def medians(probe: Probe, runtimes: dict[str, Environment],
            rounds: int) -> list[float | None]:
    """One for each runtime; None if it ever failed, or ran out of time."""
    samples: dict[str, list[float]] = {name: [] for name in runtimes}
    for _ in range(rounds):
        for name in list(samples):
            try:
                samples[name].append(probe(runtimes[name]))
            except subprocess.SubprocessError:
                del samples[name]
    return [statistics.median(samples[name]) if name in samples else None
            for name in runtimes]


def format_figure(figure: float | None) -> str:
    if figure is None:
        return "fails"
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.1f}"


def print_table(table: Table, rows: list[Row], rounds: int) -> list[float]:
    """Print ROWS of TABLE, and return their ratios."""
    print(f"\n### {table.title}\n")
    print("| |", " | ".join([*table.runtimes, table.ratio_name]), "|")
    print("|---" + "|--:" * (len(table.runtimes) + 1) + "|")
    ratios = []
    for name, probe in rows:
        ours, *others = figures = medians(probe, table.runtimes, rounds)
        if ours is None:
            raise SystemExit(f"{name}: our runtime failed")
        rivals = [figure for figure in others if figure is not None]
        ratio = "-"
        if rivals:
            ratios.append(min(rivals) / ours)
            ratio = f"{ratios[-1]:.2f}"
        print("|", " | ".join([name, *map(format_figure, figures), ratio]),
              "|", flush=True)
    if ratios:
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}")
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path,
                        help="the directory of the benchmark programs")
    parser.add_argument("ours", type=Path,
                        help="the directory of our libgomp.so.1")
    parser.add_argument("peers", type=Path, nargs="*",
                        help="directories that each hold another")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", metavar="REGEX",
                        help='run the rows whose "TITLE: NAME" matches')
    options = parser.parse_args()

    construct_ratios = []
    for table in tables(options.programs, options.ours, options.peers):
        rows = [row for row in table.rows
                if re.search(options.only, f"{table.title}: {row[0]}")]
        ratios = print_table(table, rows, options.rounds) if rows else []
        if table.title.startswith(("Constructs", "Tasks")):
            construct_ratios += ratios
    if construct_ratios:
        print("\nGeometric mean of all constructs and tasks:",
              f"{statistics.geometric_mean(construct_ratios):.2f}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Time gompd stack against eu-stack, and show how it and gompd merge scale."""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

DEADLOCK = 3
Command = list[str]


def measure(command: Command, status: int) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if result.returncode != status:
        raise SystemExit(f"{command[:3]} failed: {result.stderr!r}")
    return seconds


class Bench:
    def __init__(self, gompd: str, runs: int) -> None:
        self.gompd = gompd
        self.runs = runs
        source = Path(__file__).with_name("stack-target.c")
        subprocess.run(["gcc", "-g", "-O2", "-fopenmp", source, "-o",
                        "target"], check=True)

    @contextlib.contextmanager
    def hung(self, threads: int, tasks: int = 0,
             mib: int = 0) -> Iterator["subprocess.Popen[bytes]"]:
        command = [self.gompd, "run", "./target", str(threads), str(tasks),
                   str(mib)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout and process.stdout.readline()
                time.sleep(1)
                yield process
            finally:
                process.kill()

    def row(self, title: str, arguments: Command,
            peer: Command | None = None) -> None:
        ours, theirs = [], []
        for _ in range(self.runs):
            ours.append(measure([self.gompd, *arguments], DEADLOCK))
            if peer:
                theirs.append(measure(peer, 0))
        median = statistics.median(ours)
        line = f"{title:36}{median * 1000:10.1f}"
        if theirs:
            other = statistics.median(theirs)
            line += f"{other * 1000:14.1f}{other / median:8.1f}x"
        print(line, flush=True)

    def threads(self, count: int) -> None:
        with self.hung(count) as process:
            pid = str(process.pid)
            self.row(f"{count} threads", ["stack", pid],
                     ["eu-stack", "-s", "-p", pid] if count <= 1024 else None)
            for option in "--json", "--dot":
                self.row(f"{count} threads, {option}", ["stack", option, pid])

    def tasks(self, count: int) -> None:
        with self.hung(4, tasks=count) as process:
            self.row(f"{count} blocked tasks", ["stack", str(process.pid)])

    def core(self, mib: int) -> None:
        with self.hung(4, mib=mib) as process:
            subprocess.run(["gcore", str(process.pid)], check=True,
                           capture_output=True)
        core = f"core.{process.pid}"
        self.row(f"core with {mib} MiB of data", ["stack", "--core", core],
                 ["eu-stack", "-s", "--core", core, "-e", "target"])
        os.remove(core)

    def merge(self, count: int) -> None:
        with self.hung(16) as process:
            dump = json.loads(subprocess.run(
                [self.gompd, "stack", "--json", str(process.pid)],
                capture_output=True).stdout)
        names = [f"{rank}.json" for rank in range(count)]
        for rank, name in enumerate(names):
            dump["processes"][0].update(rank=rank, host=f"node{rank // 8}")
            Path(name).write_text(json.dumps(dump))
        self.row(f"merge {count} dumps of 16 threads", ["merge", *names])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gompd", help="the installed command")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    gompd = os.path.abspath(options.gompd)
    os.environ["OMP_STACKSIZE"] = "256K"
    os.environ.pop("DEBUGINFOD_URLS", None)
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        bench = Bench(gompd, options.runs)
        print(f"{'Median, in ms':36}{'gompd':>10}{'eu-stack -s':>14}")
        for count in 4, 1024, 10_000:
            bench.threads(count)
        for count in 100_000, 1_000_000:
            bench.tasks(count)
        for mib in 2, 2048:
            bench.core(mib)
        for count in 1000, 10_000:
            bench.merge(count)


if __name__ == "__main__":
    main()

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

Command = list[str]
REPORTED = (0, 3)


def measure(command: Command) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if result.returncode not in REPORTED:
        raise SystemExit(f"{command[:3]} failed: {result.stderr!r}")
    return seconds


def footprint(command: Command, pid: int | None) -> tuple[float, float]:
    """Return for how long COMMAND stops the first thread of PID, which it
    stops first, and its peak memory in MiB."""
    stopped, before = 0.0, time.perf_counter()
    with subprocess.Popen(["time", "-qf%M", "-opeak", *command],
                          stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        while pid and process.poll() is None:
            state = Path(f"/proc/{pid}/task/{pid}/stat").read_text()
            now = time.perf_counter()
            stopped += (now - before) * (") t " in state)
            before = now
    return stopped, int(Path("peak").read_text()) / 1024


class Bench:
    def __init__(self, gompd: str, runs: int) -> None:
        self.gompd = gompd
        self.runs = runs
        self.launchers = {"ours": [gompd, "run"], "stock": ["env"]}
        for name in "target", "busy":
            source = Path(__file__).with_name(f"stack-{name}.c")
            subprocess.run(["gcc", "-g", "-O2", "-fopenmp", source, "-o",
                            name], check=True)

    @contextlib.contextmanager
    def hung(self, threads: int, tasks: int = 0, mib: int = 0,
             runtime: str = "ours") -> Iterator[int]:
        command = [*self.launchers[runtime], "./target", str(threads),
                   str(tasks), str(mib)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout and process.stdout.readline()
                time.sleep(1)
                yield process.pid
            finally:
                process.kill()

    def row(self, title: str, arguments: Command, peer: Command | None = None,
            pid: int | None = None) -> None:
        command = [self.gompd, *arguments]
        ours, theirs = [], []
        for _ in range(self.runs):
            ours.append(measure(command))
            if peer:
                theirs.append(measure(["eu-stack", "-s", "-i", *peer]))
        median = statistics.median(ours)
        stopped, peak = footprint(command, pid)
        line = f"{title:36}{median * 1000:9.1f}"
        line += f"{stopped * 1000:9.1f}" if pid else " " * 9
        line += f"{peak:7.0f}"
        if theirs:
            other = statistics.median(theirs)
            line += f"{other * 1000:10.1f}{other / median:7.1f}x"
        print(line, flush=True)

    def live(self, title: str, pid: int, with_peer: bool = True) -> None:
        self.row(title, ["stack", str(pid)],
                 ["-p", str(pid)] if with_peer else None, pid)

    def threads(self) -> None:
        for count in 4, 1024, 10_240:
            for runtime in self.launchers:
                with self.hung(count, runtime=runtime) as pid:
                    self.live(f"{count} threads, {runtime}", pid,
                              count <= 1024)
                    for option in ("--json", "--dot") * (runtime == "ours"):
                        self.row(f"{count} threads, {option}",
                                 ["stack", option, str(pid)], pid=pid)

    def tasks(self) -> None:
        for count in 100_000, 1_000_000:
            with self.hung(4, tasks=count) as pid:
                self.live(f"{count} blocked tasks", pid, False)

    def cores(self) -> None:
        for mib in 2, 2048:
            with self.hung(4, mib=mib) as pid:
                subprocess.run(["gcore", str(pid)], check=True,
                               capture_output=True)
            core = f"core.{pid}"
            self.row(f"core with {mib} MiB of data", ["stack", "--core", core],
                     ["--core", core, "-e", "target"])
            os.remove(core)

    def merge(self) -> None:
        with self.hung(16) as pid:
            dump = json.loads(subprocess.run(
                [self.gompd, "stack", "--json", str(pid)],
                capture_output=True).stdout)
        for count in 1000, 10_000:
            names = [f"{rank}.json" for rank in range(count)]
            for rank, name in enumerate(names):
                dump["processes"][0].update(rank=rank, host=f"n{rank // 8}")
                Path(name).write_text(json.dumps(dump, separators=(",", ":")))
            self.row(f"merge {count} dumps of 16 threads", ["merge", *names])

    def busy_seconds(self, launcher: Command, sampled: bool) -> float:
        with subprocess.Popen([*launcher, "./busy"],
                              stdout=subprocess.PIPE) as process:
            if sampled:
                subprocess.run([self.gompd, "stack", "--sample", "1m",
                                str(process.pid)], capture_output=True)
            return float(process.communicate()[0])

    def sample(self) -> None:
        for runtime, launcher in self.launchers.items():
            ratio = statistics.median(
                self.busy_seconds(launcher, True)
                / self.busy_seconds(launcher, False) for _ in range(self.runs))
            print(f"--sample slows a program on {runtime} by {ratio - 1:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gompd", help="the installed command")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--pid", type=int, action="append", default=[],
                        help="time this process too")
    parts = [Bench.threads, Bench.tasks, Bench.cores, Bench.merge,
             Bench.sample]
    parser.add_argument("--only", choices=[part.__name__ for part in parts])
    options = parser.parse_args()
    gompd = os.path.abspath(options.gompd)
    os.environ["OMP_STACKSIZE"] = "256K"
    os.environ.pop("DEBUGINFOD_URLS", None)
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        bench = Bench(gompd, options.runs)
        print(f"{'Median, in ms':36}{'gompd':>9}{'stopped':>9}{'MiB':>7}"
              f"{'eu-stack':>10}")
        for pid in options.pid:
            bench.live(f"process {pid}", pid)
        for part in parts:
            if options.only in (None, part.__name__):
                part(bench)


if __name__ == "__main__":
    main()

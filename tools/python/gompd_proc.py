"""What /proc tells of a process on this machine, and the debuggers do not."""

from __future__ import annotations

import os
from typing import Iterator, NamedTuple


class Child(NamedTuple):
    pid: int
    inner_pid: int
    name: str


def _read(path: str) -> str:
    """The text of a file under /proc; none if its process has gone."""
    try:
        with open("/proc/" + path, "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def status_number(directory: int | str, field: str,
                  base: int = 10) -> int | None:
    """The last number of FIELD in the status file of a process or thread."""
    for line in _read(f"{directory}/status").split("\n"):
        if line.startswith(field + ":"):
            return int(line.split()[-1], base)
    return None


def inner_id(pid: int, lwp: int) -> int:
    """A thread's id in its own PID namespace, or 0."""
    return status_number(f"{pid}/task/{lwp}", "NSpid") or 0


def children(pid: int) -> Iterator[Child]:
    # Not every kernel has /proc/PID/task/LWP/children.
    for entry in filter(str.isdigit, os.listdir("/proc")):
        start, _, rest = _read(entry + "/stat").rpartition(")")
        if rest and int(rest.split()[1]) == pid:
            child = int(entry)
            yield Child(child, inner_id(child, child), start.partition("(")[2])


def system_call_number(pid: int, lwp: int) -> int | None:
    """The call that a stopped thread has entered, or -1 if there is none."""
    word = _read(f"{pid}/task/{lwp}/syscall").partition(" ")[0]
    return int(word) if word.lstrip("-").isdigit() else None

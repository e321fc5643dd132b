"""Hooks that make GDB's own commands work around borrowed frames.

GDB believes that every frame of a backtrace is the selected thread's.  Left
alone, "finish" would wait for a return that this thread never makes, and
"return" would move the thread onto another's stack.
"""

from __future__ import annotations

import re
from typing import Callable

import gdb
from gompd_views import Error

from . import borrowed, commands, frames, parents, returns, unwinder, watch


def _before_running_to_frame(command: str) -> None:
    frame = gdb.selected_frame()
    if borrowed.never_returns(frame):
        raise Error(f"\"{command}\" not meaningful in a worker's outermost "
                    "frames.")
    owner = borrowed.owner(frame)
    if owner is not None:
        gdb.write(f"[Switching to thread {frames.label(owner)}, "
                  f"which owns frame #{frame.level()}]\n")
        owner.switch()
        frame.select()


def _before_return(_command: str) -> None:
    frame = gdb.selected_frame()
    if borrowed.never_returns(frame):
        raise Error("Cannot return from a worker's outermost frames.")
    owner = borrowed.owner(frame)
    if owner is not None:
        raise Error(f"Cannot return from frame #{frame.level()}: it belongs "
                    f"to thread {frames.label(owner)}, which is inside a "
                    "parallel region.")


_HOOKS: dict[str, Callable[[str], None]] = {
    "hook-finish": _before_running_to_frame,
    "hook-until": _before_running_to_frame,
    "hook-advance": _before_running_to_frame,
    "hook-return": _before_return,
    **{f"hook-{kind}watch": watch.queue.begin for kind in ("", "r", "a")},
    **{f"hookpost-{kind}watch": watch.queue.finish for kind in ("", "r", "a")},
    "hook-interpreter-exec": returns.queue.begin,
    "hookpost-interpreter-exec": returns.queue.finish,
    "hookpost-thread": lambda _command: parents.visit(),
    "hook-print": lambda _command: parents.visit(),
}

_installed = False


def _run_hook(name: str) -> None:
    if name not in _HOOKS:
        raise Error(f"The OpenMP extension has no hook \"{name}\".")
    thread = gdb.selected_thread()
    if unwinder.is_active() and thread is not None and thread.is_stopped():
        _HOOKS[name](name.partition("-")[2])


def install_hooks() -> None:
    """Define our hooks, keeping the commands of any that the user has."""
    global _installed
    if _installed:
        return
    _installed = True
    listing = gdb.execute("show user", to_string=True) or ""
    bodies = dict(re.findall(r'^User command "(.*)":\n((?: .*\n)*)', listing,
                             re.M))
    for name in _HOOKS:
        gdb.execute(f"define {name}\nmaintenance omp-hook {name}\n"
                    f"{bodies.get(name, '')}end")


def register() -> None:
    commands.Command(
        "maintenance omp-hook", gdb.COMMAND_MAINTENANCE, _run_hook,
        "Do what the OpenMP extension adds to one of GDB's commands.\n"
        "Usage: maintenance omp-hook HOOK\n"
        "If you define a hook such as hook-finish, keep this line in it.",
        completer=lambda text, _: [name for name in _HOOKS
                                   if name.startswith(text)],
        repeat=True)

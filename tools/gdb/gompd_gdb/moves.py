"""GDB's "up" and "down", made to pass the runtime's frames.

These replace the commands, because a hook runs either before the count is
known or after the frame is printed.
"""

from __future__ import annotations

import functools
import itertools

import gdb

from . import backtrace, commands, frames, parents, unwinder


def _pass_runtime(up: bool) -> None:
    """Go on through the frames that "backtrace" shows as one line."""
    level = gdb.selected_frame().level()
    lines = backtrace.folded(frames.outwards(gdb.newest_frame()))
    for is_folded, run in itertools.groupby(lines, lambda line: bool(line[1])):
        if not is_folded:
            if any(group[0].level() >= level for group, _ in run):
                return
            continue
        groups, folds = zip(*run)
        if groups[-1][-1].level() < level:
            continue
        older, newer = groups[-1][-1].older(), groups[0][0].newer()
        beyond = older if up else newer
        for fold in folds if up else reversed(folds):
            commands.write(f"{'Passing' if beyond else 'In'} "
                           f"{backtrace.caption(fold)}.\n")
        (beyond or (groups[-1][-1] if up else groups[0][0])).select()
        return


def _move(command: str, count: str) -> None:
    if unwinder.is_active():
        parents.visit()
    before = gdb.selected_frame().level() if gdb.selected_thread() else 0
    gdb.execute(f"{command}-silently {count}")
    after = gdb.selected_frame().level()
    if after != before and unwinder.is_active():
        _pass_runtime(after > before)
    frames.show_selected()


@functools.lru_cache(maxsize=None)
def install() -> None:
    for command, goal in ("up", "caller"), ("down", "callee"):
        commands.Command(
            command, gdb.COMMAND_STACK, functools.partial(_move, command),
            f"Select and print the {goal} of this stack frame.\n"
            f"Usage: {command} [COUNT]\n"
            "It does not stay among the frames of the OpenMP runtime.",
            lambda _text, _word: gdb.COMPLETE_EXPRESSION, repeat=True)

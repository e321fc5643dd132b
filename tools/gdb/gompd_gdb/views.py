"""What the commands do that only look at the program."""

from __future__ import annotations

import gdb
from gompd_views import View

from . import commands, frames, process


def show(view: View) -> None:
    target = process.current()
    thread = None if gdb.selected_thread() is None else target.selected()
    with target.visiting_threads():
        text = target.view(view, thread)
    commands.write(text)


def select_parent() -> None:
    target = process.current()
    thread = target.selected()
    sp = frames.stack_pointer(gdb.selected_frame())
    with target.visiting_threads():
        parent = target.parent(thread, sp)
    owner = target.thread_numbered(parent.id)
    if owner is not gdb.selected_thread():
        owner.switch()
        gdb.write(f"[Switching to thread {frames.label(owner)}]\n")
    for frame in frames.outwards(gdb.newest_frame()):
        if (frame.pc() == parent.pc
                and frames.stack_pointer(frame) == parent.sp):
            frame.select()
            break
    frames.show_selected()


def position(field: str) -> int:
    target = process.current()
    return int(getattr(target.position(target.selected()), field))

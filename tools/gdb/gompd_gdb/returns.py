"""Undoes GDB/MI's -exec-return when it leaves a worker's own stack.

"return" is refused there by a hook, but MI's commands have none.  GDB copies
the caller's registers into the selected thread, which would then run on its
parent's stack.  It looks at the thread's new frame straight afterwards, so the
unwinder notices, and the old registers are back before the next command.
"""

from __future__ import annotations

import gdb

from . import afterwards, cpus, frames, lookups

queue = afterwards.Queue()


class Guard:
    """The selected thread's registers, and the frames it must not return to.
    """

    def __init__(self, registers: cpus.Registers) -> None:
        self.thread = gdb.selected_thread()
        # The pc and stack pointer of each.
        self.forbidden: set[tuple[int, int]] = set()
        innermost = gdb.newest_frame()
        self.saved = [(register, innermost.read_register(register))
                      for register in registers.preserved]

    def check(self, frame: gdb.PendingFrame) -> None:
        """Look at the innermost FRAME of the next backtrace."""
        if gdb.selected_thread() is not self.thread:
            return
        pc, sp = (int(frame.read_register(register))
                  for register, _ in self.saved[:2])
        if (pc, sp) in self.forbidden:
            queue.add(self._undo)

    def _undo(self) -> None:
        self.thread.switch()
        for register, value in self.saved:
            gdb.newest_frame().select()
            gdb.set_convenience_variable("_omp_register", value)
            lookups.evaluate_c(f"${register.name} = $_omp_register")
        gdb.set_convenience_variable("_omp_register", None)
        gdb.write("Cannot return to a frame beyond a worker's region: thread "
                  f"{frames.label(self.thread)} stays where it was.\n",
                  gdb.STDERR)
        gdb.execute("frame 0")

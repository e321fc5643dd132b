"""GDB commands for the tests."""

import os
import re

import gdb


def frames():
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def is_borrowed(frame):
    from gompd_gdb import borrowed
    return borrowed.owner(frame) is not None


class SelectIn(gdb.Command):
    """Select the innermost frame of a function, on its own thread."""

    def invoke(self, function, from_tty):
        for thread in gdb.selected_inferior().threads():
            if thread.is_running():
                continue
            thread.switch()
            for frame in frames():
                if is_borrowed(frame):
                    break
                if frame.name() == function:
                    frame.select()
                    return
        raise gdb.GdbError("no thread is in " + function)


class Selection(gdb.Command):
    """Print the selected thread and frame."""

    def invoke(self, argument, from_tty):
        frame = gdb.selected_frame()
        print("thread", gdb.selected_thread().num, "frame", frame.level(),
              frame.name(), "line", frame.find_sal().line)


class StepInto(gdb.Command):
    """Repeat "omp step" until it is in a function that matches."""

    def invoke(self, text, from_tty):
        for _ in range(8):
            gdb.execute("omp step")
            assert not gdb.solib_name(gdb.newest_frame().pc())
            if re.search(text, gdb.newest_frame().name()):
                return gdb.execute("selection")


class Sample(gdb.Command):
    """Let a healthy program run to its next signal so often, and look."""

    def invoke(self, count, from_tty):
        crossings = 0
        for _ in range(int(count)):
            gdb.execute("continue", to_string=True)
            text = "".join(
                gdb.execute(command, to_string=True)
                for command in ("omp why", "info omp threads",
                                "info omp teams", "info omp tasks",
                                "info omp locks", "thread apply all bt"))
            assert not re.search("Deadlock|Crash|damage|Python", text), text
            for stack in text.split("\nThread ")[1:]:
                if "continues on" in stack:
                    crossings += 1
                    assert re.search(" (main|short_life) |another call",
                                     stack), stack
        print(f"{count} stops, {crossings} crossings")


class Connect(gdb.Command):
    """Connect to a stub's socket as soon as it listens."""

    def invoke(self, socket, from_tty):
        while True:
            try:
                return gdb.execute("target remote " + socket)
            except gdb.error as error:
                if not re.search("No such file|refused", str(error)):
                    raise
                os.sched_yield()


Connect("connect", gdb.COMMAND_USER)
StepInto("step-into", gdb.COMMAND_USER)
Sample("sample", gdb.COMMAND_USER)
SelectIn("select-in", gdb.COMMAND_USER)
Selection("selection", gdb.COMMAND_USER)

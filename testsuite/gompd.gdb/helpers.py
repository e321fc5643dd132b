"""GDB commands for the tests."""

import gdb


def frames():
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


class SelectIn(gdb.Command):
    """Select the innermost frame of a function, on its own thread."""

    def invoke(self, function, from_tty):
        for thread in gdb.selected_inferior().threads():
            if thread.is_running():
                continue
            thread.switch()
            for frame in frames():
                if frame.type() == gdb.SIGTRAMP_FRAME:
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


SelectIn("select-in", gdb.COMMAND_USER)
Selection("selection", gdb.COMMAND_USER)

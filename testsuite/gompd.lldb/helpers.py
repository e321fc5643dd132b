"""LLDB commands for the tests."""

import lldb


def run_script(debugger, path, _context, result, _globals):
    """Run each line of a file, whatever fails, and keep output in order."""
    debugger.SetAsync(False)
    with open(path) as script:
        for line in script.read().splitlines():
            outcome = lldb.SBCommandReturnObject()
            target = debugger.GetSelectedTarget()
            frame = target.GetProcess().GetSelectedThread().GetSelectedFrame()
            debugger.GetCommandInterpreter().HandleCommand(
                line, lldb.SBExecutionContext(frame or target), outcome)
            result.Print(outcome.GetOutput() + outcome.GetError())


def echo(_debugger, text, _context, result, _globals):
    result.Print(text + "\n")


def select_in(_debugger, function, context, result, _globals):
    """Select the innermost frame of a function."""
    for thread in context.GetProcess():
        for frame in thread:
            if frame.GetFunctionName() == function:
                context.GetProcess().SetSelectedThread(thread)
                thread.SetSelectedFrame(frame.GetFrameID())
                return
    result.SetError("no thread is in " + function)


def __lldb_init_module(debugger, _globals):
    for name in ("run_script", "echo", "select_in"):
        debugger.HandleCommand(f"command script add -f {__name__}.{name} "
                               + name.replace("_", "-"))

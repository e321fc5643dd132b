"""OpenMP support for LLDB: "command script import" this file."""

from __future__ import annotations

import contextlib
import functools
import os
import signal
import sys
from typing import Any, Callable, Iterator, Sequence

import lldb  # type: ignore[import]

sys.path.append(os.path.join(os.path.dirname(os.path.realpath(__file__)),
                             os.pardir, "python"))

import gompd_core  # noqa: E402
import gompd_inspect  # noqa: E402
import gompd_proc as proc  # noqa: E402
from gompd_abi import FRAME_EXACT, FRAME_SIGNAL, Thread  # noqa: E402
from gompd_inspect import Code, Frame, Module, Signal  # noqa: E402
from gompd_views import (NOT_UNDER_INFO, VIEW_COMMANDS, Error,  # noqa: E402
                         View)

# ELF's numbers, by the start of LLDB's target triple.
_MACHINES = {"x86_64": 62, "i386": 3, "i686": 3, "aarch64": 183,
             "powerpc64le": 21, "riscv64": 243, "s390x": 22}

_TRAMPOLINES = ("__restore_rt", "__kernel_rt_sigreturn", "__kernel_sigreturn")


def _linker_name(symbol: Any) -> str:
    """The library demangles, so that all front ends agree."""
    return str(symbol.GetMangledName() or symbol.GetName())


def _own_memory_file(pid: int) -> int | None:
    """Open PID's memory if it is our own lldb-server that traces it.

    Asking that server is ten times as slow.
    """
    tracer = proc.status_number(pid, "TracerPid")
    if tracer and proc.status_number(tracer, "PPid") == os.getpid():
        with contextlib.suppress(OSError):
            return os.open(f"/proc/{pid}/mem", os.O_RDONLY)
    return None


@functools.lru_cache(maxsize=1)
def _registers_at(_process: int, _stop: int) -> dict[tuple[int, int, int],
                                                     list[tuple[str, int]]]:
    """Where the commands of one stop keep registers, which LLDB reads slowly.
    """
    return {}


class _Process(gompd_inspect.Target):
    """A stopped process or a core file, for the length of one command."""

    def __init__(self, context: Any) -> None:
        self.process = context.GetProcess()
        self._target = context.GetTarget()
        self._selected = context.GetThread()
        if not self.process.IsValid() or self.process.GetState() in (
                lldb.eStateExited, lldb.eStateDetached):
            raise Error("The program is not being run.")
        if self.process.GetState() not in (lldb.eStateStopped,
                                           lldb.eStateCrashed):
            raise Error("The program is running; interrupt it first.")
        self._is_core = self.process.GetPluginName() == "elf-core"
        is_local = (not self._is_core
                    and self._target.GetPlatform().GetName() == "host")
        cpu = self._target.GetTriple().partition("-")[0]
        self._threads: dict[int, Any] = {}
        super().__init__(self.process.GetProcessID(),
                         self._target.GetExecutable().GetFilename() or "?",
                         _MACHINES.get(cpu, 0),
                         self.process.GetAddressByteSize(),
                         self.process.GetByteOrder() == lldb.eByteOrderBig,
                         is_local)
        self._memory = _own_memory_file(self.pid) if is_local else None

    def close(self) -> None:
        if self._memory is not None:
            os.close(self._memory)
        super().close()

    def read_memory(self, address: int, size: int) -> bytes | None:
        if self._memory is not None:
            with contextlib.suppress(OSError, OverflowError):
                return os.pread(self._memory, size, address)
        data: bytes | None = self.process.ReadMemory(address, size,
                                                     lldb.SBError())
        if data is None and self._is_core:
            # A core file leaves out what can be read from mapped files.
            data = self._target.ReadMemory(self._resolve(address), size,
                                           lldb.SBError())
        return data

    def find_symbol(self, name: str) -> set[int]:
        symbols = (match.GetSymbol()
                   for match in self._target.FindSymbols(name))
        return {symbol.GetStartAddress().GetLoadAddress(self._target)
                for symbol in symbols
                if symbol.GetType() in (lldb.eSymbolTypeCode,
                                        lldb.eSymbolTypeData)
                } - {lldb.LLDB_INVALID_ADDRESS}

    def find_module(self, address: int) -> str | None:
        module = self._resolve(address).GetModule()
        return module.GetFileSpec().fullpath if module.IsValid() else None

    def describe_code(self, address: int) -> Iterator[Code]:
        at = self._resolve(address)
        entry = at.GetLineEntry()
        file, line = entry.GetFileSpec(), entry.GetLine()
        block = at.GetBlock().GetContainingInlinedBlock()
        while block.IsValid():
            yield Code(block.GetInlinedName(), file.fullpath, line)
            file = block.GetInlinedCallSiteFile()
            line = block.GetInlinedCallSiteLine()
            block = block.GetParent().GetContainingInlinedBlock()
        symbol = at.GetSymbol()
        name = (_linker_name(symbol)
                if symbol.IsValid() and not symbol.IsSynthetic() else None)
        yield Code(name, file.fullpath, line if file.IsValid() else 0)

    def describe_data(self, address: int) -> tuple[str, int] | None:
        symbol = self._resolve(address).GetSymbol()
        if not symbol.IsValid() or symbol.IsSynthetic():
            return None
        start = symbol.GetStartAddress().GetLoadAddress(self._target)
        return _linker_name(symbol), address - start

    def unread_libraries(self) -> tuple[list[str], str]:
        # LLDB lists no file that it has not found, but callers have a stub.
        needed = self._is_core and self._target.FindSymbols("GOMP_parallel")
        return (["libgomp.so.1"] if needed and len(needed) else [],
                "\"settings set target.exec-search-paths\"")

    def list_modules(self) -> Iterator[Module]:
        for module in self._target.module_iter():
            ranges = [(start, start + section.GetByteSize())
                      for section in module.section_iter()
                      if (start := section.GetLoadAddress(self._target))
                      != lldb.LLDB_INVALID_ADDRESS]
            if ranges:
                yield Module(module.GetFileSpec().fullpath, min(ranges)[0],
                             max(ranges)[1])

    def list_threads(self) -> Iterator[tuple[Thread, str, Signal | None]]:
        for thread in self.process:
            described = self.describe(thread)
            yield described, str(described.id), self._last_signal(thread)

    def list_registers(self, thread_id: int,
                       names: Sequence[str]) -> list[tuple[str, int]]:
        thread = self._threads[thread_id]
        frame = thread.GetFrameAtIndex(0)
        known = _registers_at(self.process.GetUniqueID(),
                              self.process.GetStopID(True))
        # "thread return" and "thread jump" move a thread without a new stop.
        key = thread_id, frame.GetPC(), frame.GetSP()
        if key not in known:
            known[key] = list(self._read_registers(thread, frame, names))
        return known[key]

    def _read_registers(self, thread: Any, frame: Any,
                        names: Sequence[str]) -> Iterator[tuple[str, int]]:
        for name in names:
            value: int | None = None
            # LLDB hides the register that has the system call's number.
            if name.startswith("orig_") and self.is_local:
                value = proc.system_call_number(self.pid, thread.GetThreadID())
            elif (register := frame.FindRegister(name)).GetError().Success():
                value = register.GetValueAsUnsigned()
            if value is not None:
                yield name, value

    def list_frames(self, thread_id: int) -> Iterator[Frame]:
        return (described for _, described in self.frames_of(thread_id))

    def frames_of(self, thread_id: int) -> Iterator[tuple[int, Frame]]:
        """Each real frame, with the number of the first call inlined in it."""
        thread = self._threads[thread_id]
        flags = FRAME_EXACT
        index = first = 0
        while (frame := thread.GetFrameAtIndex(index)).IsValid():
            index += 1
            if frame.IsInlined():
                continue
            if not frame.IsArtificial():
                in_signal = frame.GetSymbol().GetName() in _TRAMPOLINES
                if in_signal:
                    flags |= FRAME_SIGNAL
                # LLDB moves the pc of a frame that has an inlined callee.
                pc = thread.GetFrameAtIndex(first).GetPC()
                yield first, Frame(pc, frame.GetSP(), flags)
                flags = FRAME_EXACT if in_signal else 0
            first = index

    def describe(self, thread: Any) -> Thread:
        described = Thread(id=thread.GetIndexID(), lwp=thread.GetThreadID())
        described.inner_lwp = self.inner_lwp(described.lwp)
        self._threads[described.id] = thread
        return described

    def selected(self) -> Thread:
        if not self._selected.IsValid():
            raise Error("No thread selected.")
        return self.describe(self._selected)

    def _resolve(self, address: int) -> Any:
        return self._target.ResolveLoadAddress(address)

    @functools.cached_property
    def _core_signals(self) -> dict[int, Signal]:
        return gompd_core.signals(
            self.process.GetCoreFile().fullpath or "",
            self.process.GetAddressByteSize() == 8,
            self.process.GetByteOrder() == lldb.eByteOrderBig)

    def _last_signal(self, thread: Any) -> Signal | None:
        if self._is_core and self._core_signals:
            return self._core_signals.get(thread.GetThreadID())
        # Attaching gives every thread a SIGSTOP, and the details are slow.
        if (thread.GetStopReason() != lldb.eStopReasonSignal
                or thread.GetStopReasonDataAtIndex(0) == signal.SIGSTOP):
            return None
        info = thread.GetSiginfo()

        def field(path: str, missing: int) -> int:
            value = info.GetValueForExpressionPath(path)
            return int(value.GetValueAsSigned(missing))

        return Signal(thread.GetStopReasonDataAtIndex(0), field(".si_code", 1),
                      field("._sifields._kill.si_pid", self.pid),
                      field("._sifields._sigfault.si_addr", 0))


def _backtrace(target: _Process, _context: Any, argument: str) -> str:
    if not argument:
        return target.view(View.BACKTRACE, target.selected())
    if argument.lower() != "all":
        raise Error("Usage: omp bt [all]")
    return "\n".join(
        f"thread #{thread.GetIndexID()}\n"
        + target.view(View.BACKTRACE, target.describe(thread))
        for thread in target.process)


def _select_parent(target: _Process, context: Any, _argument: str) -> str:
    parent = target.parent(target.selected(), context.GetFrame().GetSP())
    index = next((index for index, frame in target.frames_of(parent.id)
                  if (frame.pc, frame.sp) == (parent.pc, parent.sp)), 0)
    target.process.SetSelectedThreadByIndexID(parent.id)
    frame = target.process.GetSelectedThread().SetSelectedFrame(index)
    return f"thread #{parent.id}, {str(frame).strip()}\n"


def _add(debugger: Any, name: str, summary: str, details: str,
         action: Callable[[_Process, Any, str], str],
         takes_argument: bool = False) -> None:
    class Command:
        def __init__(self, _debugger: Any, _globals: Any) -> None:
            pass

        def get_short_help(self) -> str:
            return summary

        def get_long_help(self) -> str:
            return details

        def __call__(self, _debugger: Any, argument: str, context: Any,
                     result: Any) -> None:
            argument = argument.strip()
            try:
                if argument and not takes_argument:
                    raise Error(f"\"{name}\" takes no arguments.")
                with contextlib.closing(_Process(context)) as target:
                    result.Print(action(target, context, argument))
            except Error as error:
                result.SetError(str(error))
            except KeyboardInterrupt:
                result.SetError("Interrupted.")

    # LLDB finds a command's class by name.
    class_name = name.replace(" ", "_")
    globals()[class_name] = Command
    debugger.HandleCommand(f"command script add -o -c {__name__}.{class_name} "
                           + name)


def _add_view(debugger: Any, view: View, name: str, summary: str,
              details: str) -> None:
    def show(target: _Process, _context: Any, _argument: str) -> str:
        return target.view(view, target.selected())

    _add(debugger, "omp " + name, summary, details, show)
    if view not in NOT_UNDER_INFO:
        _add(debugger, "info omp " + name, summary, details, show)


def __lldb_init_module(debugger: Any, _globals: Any) -> None:
    interpreter = debugger.GetCommandInterpreter()
    for name, summary in (("omp", "Explain an OpenMP program."),
                          ("info", "GDB's names for commands."),
                          ("info omp", "Show an OpenMP program's state.")):
        # This fails, harmlessly, if it is there already.
        interpreter.HandleCommand(
            f"command container add -h \"{summary}\" {name}",
            lldb.SBCommandReturnObject())
    for view, texts in VIEW_COMMANDS.items():
        _add_view(debugger, view, *texts)
    _add(debugger, "omp bt",
         "Show the selected thread's stack, continued across threads.",
         "A worker's stack goes on in the thread that started its region.\n"
         "\"omp bt all\" shows every thread.", _backtrace, True)
    _add(debugger, "omp parent",
         "Select the thread and frame of the task that created this one.",
         "There, \"frame variable\" shows the variables around the directive.",
         _select_parent)

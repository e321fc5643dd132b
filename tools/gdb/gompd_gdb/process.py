"""An inferior, as libgompd-inspect needs to see it."""

from __future__ import annotations

import contextlib
import os
import signal
from typing import Iterable, Iterator, Literal, Sequence

import gdb
import gompd_inspect
from gompd_abi import Thread
from gompd_inspect import Code, Frame, Module, Signal
from gompd_views import Error

from . import cpus, frames, lookups, modules, symbols

_processes: dict[int, Process] = {}

# Python hears of no stop that GDB resumes by itself, as for a breakpoint's
# condition, so nothing may be cached from a resumption to the final stop.
_resumed = False
# The thread that GDB has last stopped for a signal, and that signal's name.
_signalled: tuple[gdb.InferiorThread, str] | None = None


class Process(gompd_inspect.Target):
    unknown = (RuntimeError, UnicodeError)

    def __init__(self, inferior: gdb.Inferior) -> None:
        self.inferior = inferior
        self._selection: frames.Selection | None = None
        # Whether the library has asked for a thread that was out of reach.
        self._declined = False
        self._described: dict[int, Thread] = {}
        self._threads: dict[int, gdb.InferiorThread] = {}
        connection = inferior.connection.type  # type: ignore[attr-defined]
        self.is_core = connection == "core"

        half = inferior.architecture().integer_type(16, False)
        first_is_high = int(gdb.Value(b"\1\0", half)) != 1  # type: ignore
        self._byte_order: Literal["big", "little"] = (
            "big" if first_is_high else "little")
        super().__init__(inferior.pid,
                         os.path.basename(inferior.progspace.filename or "?"),
                         cpus.machine(inferior.architecture()),
                         half.pointer().sizeof, first_is_high,
                         connection == "native")

    def read_memory(self, address: int, size: int) -> bytes:
        return bytes(self.inferior.read_memory(address, size))

    def write_memory(self, address: int, data: bytes) -> bool:
        self.inferior.write_memory(address, data)
        return True

    def find_symbol(self, name: str) -> Iterable[int]:
        return lookups.addresses_of(name)

    def find_module(self, address: int) -> str | None:
        path = modules.path_at(address)
        # GDB does not say where the program's own file ends.
        if path == self.inferior.progspace.filename and any(
                each.path == path and not each.start <= address < each.end
                for each in lookups.loaded_modules()):
            return None
        return path

    def describe_code(self, address: int) -> Iterable[Code]:
        return symbols.code_at(address)

    def describe_data(self, address: int) -> tuple[str, int] | None:
        return symbols.symbol_at(address)

    def unread_libraries(self) -> tuple[Iterable[str], str]:
        return (modules.unread_libraries(),
                "\"set sysroot\" or \"set solib-search-path\"")

    def list_modules(self) -> Iterable[Module]:
        return lookups.loaded_modules()

    def list_threads(self) -> Iterator[tuple[Thread, str, Signal | None]]:
        # To update its list, GDB may select other threads.
        if not lookups.may_ask_gdb():
            return
        self._threads = {thread.num: thread
                         for thread in self.inferior.threads()}
        suspect = self._last_signalled()
        for number in sorted(self._threads):
            thread = self._threads[number]
            described = Thread.from_buffer_copy(self.describe(thread))
            described.running = not thread.is_stopped()
            yield (described, frames.label(thread),
                   self._read_signal(thread) if thread is suspect else None)

    def list_frames(self, thread_id: int) -> Iterator[Frame]:
        if not self.visit(self._threads[thread_id]):
            return
        describer = frames.Describer()
        for frame in frames.outwards(gdb.newest_frame()):
            described = describer.describe(frame)
            if not frames.is_artificial(frame):
                yield described

    def list_registers(self, thread_id: int,
                       names: Sequence[str]) -> Iterator[tuple[str, int]]:
        thread = self._threads[thread_id]
        if not ((thread is gdb.selected_thread() and thread.is_stopped()
                 and not lookups.unwinding) or self.visit(thread)):
            return
        frame = gdb.newest_frame()
        present = cpus.by_name(frame.architecture())
        for name in names:
            try:
                yield name, int(frame.read_register(present[name]))
            except (KeyError, gdb.error):
                pass  # A core file or a stub may lack some.

    def describe(self, thread: gdb.InferiorThread) -> Thread:
        """The ids by which the library can find THREAD."""
        described = self._described.get(thread.global_num)
        if described is not None:
            return described
        _, lwp, tid = thread.ptid
        described = Thread(id=thread.num, lwp=lwp or tid)
        with contextlib.suppress(RuntimeError):
            described.pthread = int.from_bytes(thread.handle(),
                                               self._byte_order)
        # libthread_db does not work across PID namespaces.
        if not described.pthread:
            described.inner_lwp = self.inner_lwp(lwp)
        self._described[thread.global_num] = described
        return described

    def selected(self) -> Thread:
        thread = gdb.selected_thread()
        if thread is None or not thread.is_valid():
            raise Error("No thread selected.")
        return self.describe(thread)

    def thread_numbered(self, number: int) -> gdb.InferiorThread:
        """The thread behind an id that the library has returned."""
        return self._threads[number]

    def thread_known_as(self, lwp: int,
                        pthread: int) -> gdb.InferiorThread | None:
        """The thread that has these ids in the runtime."""
        for thread in self.inferior.threads():
            ids = self.describe(thread)
            if (ids.pthread == pthread if ids.pthread
                    else (ids.inner_lwp or ids.lwp) == lwp):
                return thread
        return None

    @contextlib.contextmanager
    def visiting_threads(self) -> Iterator[None]:
        """Let the library see other threads' frames and signals.

        An unwinder must not, nor a breakpoint's condition: switching threads
        frees the frames that GDB is working with.
        """
        if self._declined:
            self.forget_state()
        self._declined = False
        with frames.Selection() as self._selection:
            try:
                yield
            finally:
                self._selection = None

    @property
    def has_moved(self) -> bool:
        return self._selection is not None and self._selection.moved

    def unwind_afresh(self) -> None:
        """When the visits are over, unwind the selected thread again."""
        if self._selection is not None:
            self._selection.unwind_afresh()

    def visit(self, thread: gdb.InferiorThread) -> bool:
        """Select THREAD for the time being, if that is possible now."""
        self._declined |= self._selection is None
        if self._selection is None or not thread.is_stopped():
            return False
        self._selection.visit(thread)
        return True

    def _last_signalled(self) -> gdb.InferiorThread | None:
        if self.is_core:
            return self._threads[min(self._threads)]
        return _signalled[0] if _signalled else gdb.selected_thread()

    def _read_signal(self, thread: gdb.InferiorThread) -> Signal | None:
        if not self.visit(thread):
            return None
        try:
            info = lookups.evaluate_c("$_siginfo")
            details = info["_sifields"]
            found = Signal(int(info["si_signo"]), int(info["si_code"]),
                           int(details["_kill"]["si_pid"]),
                           int(details["_sigfault"]["si_addr"]))
        except gdb.error:
            return None
        # GDB's own breakpoints and steps raise SIGTRAP too.
        is_ours = (found.number == signal.SIGTRAP and not self.is_core
                   and _signalled != (thread, "SIGTRAP"))
        return None if is_ours else found


def current() -> Process:
    """The selected inferior, with nothing stale in its caches."""
    inferior = gdb.selected_inferior()
    process = _processes.get(inferior.num)
    if process is None or process.pid != inferior.pid:
        _drop(inferior.num)
        if inferior.pid == 0:
            raise Error("The program is not being run.")
        process = _processes[inferior.num] = Process(inferior)
    elif lookups.answered_from_memory and not lookups.unwinding:
        lookups.answered_from_memory = False
        forget_symbols()
    elif _resumed:
        process.forget_state()
    return process


def is_visiting() -> bool:
    """Whether the selected thread is one that we are only visiting."""
    return any(each.has_moved for each in _processes.values())


def is_core() -> bool:
    connection = gdb.selected_inferior().connection  # type: ignore
    return connection is not None and connection.type == "core"


def forget_symbols() -> None:
    for process in _processes.values():
        process.forget_symbols()


def _forget_state(_event: object = None) -> None:
    for process in _processes.values():
        process.forget_state()


def _drop(number: int) -> None:
    if number in _processes:
        _processes.pop(number).close()


def _on_resume(_event: object) -> None:
    global _resumed
    _resumed = True


def _on_stop(event: object) -> None:
    global _resumed, _signalled
    _resumed = bool(gdb.parameter("non-stop"))
    if hasattr(event, "stop_signal"):
        _signalled = (getattr(event, "inferior_thread", None)
                      or gdb.selected_thread(), event.stop_signal)
    _forget_state()


def _on_exit(event: gdb.events.ExitedEvent) -> None:
    global _resumed, _signalled
    _signalled = None
    _drop(event.inferior.num)
    # No stop is announced for a process that has ended or was detached.
    _resumed = bool(_processes or gdb.parameter("non-stop"))


def _on_new_program(event: gdb.events.ClearObjFilesEvent) -> None:
    for number, process in list(_processes.items()):
        if (not process.inferior.is_valid()
                or process.inferior.progspace == event.progspace):
            _drop(number)


def follow_events() -> None:
    events = gdb.events
    events.cont.connect(_on_resume)
    events.inferior_call.connect(_on_resume)
    events.stop.connect(_on_stop)
    events.exited.connect(_on_exit)
    events.memory_changed.connect(_forget_state)
    events.clear_objfiles.connect(_on_new_program)
    events.register_changed.connect(_forget_state)

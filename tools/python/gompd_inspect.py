"""libgompd-inspect for the debuggers' Python; see tools/inspect/inspect.h."""

from __future__ import annotations

import abc
import ctypes
import functools
import itertools
import os
from ctypes import POINTER, byref, c_int, c_uint64
from typing import Any, Callable, Iterable, NamedTuple, Sequence

import gompd_abi as abi
import gompd_proc as proc
from gompd_abi import Crossing, Parent, Position, StackedTask, Thread
from gompd_views import Error, View


class Frame(NamedTuple):
    pc: int
    sp: int
    flags: int


class Fold(NamedTuple):
    first: int
    length: int
    text: str
    note: str | None
    file: str | None
    line: int


class Code(NamedTuple):
    function: str | None
    file: str | None
    line: int
    # The function that this one is nested in by its debug information.
    enclosing: str | None = None


class Signal(NamedTuple):
    """The si_signo, si_code, si_pid and si_addr of a thread's last signal."""

    number: int
    code: int
    sender: int
    address: int


class Module(NamedTuple):
    """A loaded file, from the start of its first section to the last's end."""

    path: str
    start: int
    end: int


_PAGE = 4096
# How far a file's first section may lie from its ELF header.  That is more
# than a page only after patchelf has moved some sections to the end.
_MAX_HEADER_PAGES = 1024


def _encode(text: str | None) -> bytes | None:
    return None if text is None else text.encode(errors="surrogateescape")


def _decode(text: bytes | None) -> str | None:
    return None if text is None else text.decode(errors="replace")


class Target(abc.ABC):
    """A process or core file.  A debugger supplies the abstract methods."""

    # What those methods raise when the debugger has no answer.
    unknown: tuple[type[Exception], ...] = ()

    @abc.abstractmethod
    def read_memory(self, address: int, size: int) -> bytes | None: ...

    def write_memory(self, address: int, data: bytes) -> bool:
        return False

    @abc.abstractmethod
    def find_symbol(self, name: str) -> Iterable[int]: ...

    @abc.abstractmethod
    def find_module(self, address: int) -> str | None: ...

    @abc.abstractmethod
    def describe_code(self, address: int) -> Iterable[Code]: ...

    @abc.abstractmethod
    def describe_data(self, address: int) -> tuple[str, int] | None: ...

    @abc.abstractmethod
    def unread_libraries(self) -> tuple[Iterable[str], str]:
        """Those that the debugger has no symbols for, and how to help it."""

    @abc.abstractmethod
    def list_modules(self) -> Iterable[Module]: ...

    @abc.abstractmethod
    def list_threads(self) -> Iterable[tuple[Thread, str, Signal | None]]: ...

    @abc.abstractmethod
    def list_frames(self, thread_id: int) -> Iterable[Frame]: ...

    @abc.abstractmethod
    def list_registers(self, thread_id: int,
                       names: Sequence[str]) -> Iterable[tuple[str, int]]: ...

    def __init__(self, pid: int, name: str, machine: int, pointer_size: int,
                 big_endian: bool, is_local: bool) -> None:
        """MACHINE is as in ELF.  IS_LOCAL says that /proc has the process."""
        self.pid = pid
        self.is_local = is_local
        self._lib = abi.library()
        self._register_names: list[str] = []
        # Whether a call is under way.  The library is not reentrant.
        self.busy = False
        self._forget: Callable[[object], None] | None = None
        self._escaped: BaseException | None = None
        self._callbacks = abi.Callbacks(
            *(kind(self._guarded(getattr(self, "_" + callback)))
              for callback, kind in abi.CALLBACKS.items()))
        process = abi.Process(pid, _encode(name), machine, pointer_size,
                              big_endian)
        self._handle = self._lib.inspect_open_process(byref(self._callbacks),
                                                      None, byref(process))

    def close(self) -> None:
        self._lib.inspect_close(self._handle)
        self._handle = None

    @functools.cached_property
    def _in_pid_namespace(self) -> bool:
        return (self.is_local
                and proc.inner_id(self.pid, self.pid) not in (0, self.pid))

    def inner_lwp(self, lwp: int) -> int:
        """A thread's id in its own PID namespace; 0 if the same or unknown."""
        return proc.inner_id(self.pid, lwp) if self._in_pid_namespace else 0

    # These two wait for the next call, since a callback may lead to them.
    def forget_state(self) -> None:
        self._forget = self._forget or self._lib.inspect_forget_state

    def forget_symbols(self) -> None:
        self._forget = self._lib.inspect_forget_symbols

    def status(self) -> int:
        return int(self._call(self._lib.inspect_status))

    def refuse_other_runtime(self) -> None:
        """Fail if there is a runtime, but not one that we can read."""
        if self.status() not in (abi.READY, abi.NO_RUNTIME):
            raise self._failure()

    def view(self, view: View, thread: Thread | None) -> str:
        text = self._text(self._lib.inspect_view, view,
                          None if thread is None else byref(thread))
        remark = self._unread_runtime()
        return f"{text}{remark}\n" if remark else text

    def function_at(self, address: int) -> str:
        return self._text(self._lib.inspect_function, address)

    def position(self, thread: Thread) -> Position:
        result = Position()
        self._ask(self._lib.inspect_position, byref(thread), byref(result))
        return result

    def children(self, task: int) -> set[int]:
        ids = POINTER(c_uint64)()
        count = self._ask(self._lib.inspect_children, task, byref(ids))
        return set(ids[:count])

    def cross(self, thread: Thread, pc: int, sp: int) -> Crossing | None:
        result = Crossing()
        crosses = self._call(self._lib.inspect_cross, byref(thread), pc, sp,
                             byref(result))
        return result if crosses else None

    def crossings(self, thread: Thread) -> list[Crossing]:
        found = POINTER(Crossing)()
        count = self._ask(self._lib.inspect_crossings, byref(thread),
                          byref(found))
        return [Crossing.from_buffer_copy(each) for each in found[:count]]

    def is_system_code(self, address: int) -> bool:
        return bool(self._call(self._lib.inspect_is_system_code, address))

    def may_call_runtime(self, return_address: int) -> bool:
        return bool(self._call(self._lib.inspect_may_call_runtime,
                               return_address))

    def stacked_tasks(self, thread: Thread) -> list[StackedTask]:
        tasks = POINTER(StackedTask)()
        count = self._ask(self._lib.inspect_stacked_tasks, byref(thread),
                          byref(tasks))
        return [StackedTask.from_buffer_copy(task) for task in tasks[:count]]

    def fold(self, thread: Thread, frames: Sequence[Frame],
             complete: bool) -> tuple[list[Fold], int]:
        """Return the folds, and how many of FRAMES are decided."""
        words = (c_uint64 * (3 * len(frames)))(
            *[word for frame in frames for word in frame])
        folds = POINTER(abi.Fold)()
        settled = c_int(len(frames))
        count = self._ask(self._lib.inspect_fold, byref(thread), words,
                          len(frames), complete, byref(folds), byref(settled))
        return [Fold(fold.first, fold.count, _decode(fold.text) or "",
                     _decode(fold.note), _decode(fold.file), fold.line)
                for fold in folds[:count]], settled.value

    def parent(self, thread: Thread, sp: int) -> Parent:
        result = Parent()
        self._ask(self._lib.inspect_parent, byref(thread), sp, byref(result))
        return result

    def enable_breakpoints(self, enable: bool) -> bool:
        """Return whether they were enabled before."""
        return bool(self._ask(self._lib.inspect_enable_breakpoints, enable))

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if self.busy:
            raise Error("The OpenMP extension cannot be used from within.")
        forget, self._forget = self._forget, None
        if forget is not None:
            forget(self._handle)
        self.busy = True
        try:
            result = function(self._handle, *arguments)
        finally:
            self.busy = False
        if self._escaped is not None:
            escaped, self._escaped = self._escaped, None
            # The library has cached the silence of the skipped callbacks.
            self.forget_symbols()
            raise escaped
        return result

    def _ask(self, function: Callable[..., Any], *arguments: object) -> int:
        result: int = self._call(function, *arguments)
        if result < 0:
            raise self._failure()
        return result

    def _text(self, function: Callable[..., Any], *arguments: object) -> str:
        text = _decode(self._call(function, *arguments))
        if text is None:
            raise self._failure()
        return text

    def _unread_runtime(self) -> str | None:
        """What to say if there seems to be no runtime for want of its file."""
        if self.status() == abi.NO_RUNTIME:
            paths, remedy = self.unread_libraries()
            for path in paths:
                if os.path.basename(path).startswith("libgomp"):
                    return (f"The debugger has not read {path!r}.  Name the "
                            f"program's file, and try {remedy}.")
        return None

    def _failure(self) -> Error:
        complaint = _decode(self._lib.inspect_error(self._handle))
        return Error(self._unread_runtime() or complaint)

    def _guarded(self, method: Callable[..., int | None]) -> Any:
        """Keep exceptions, such as Ctrl-C's, from unwinding through C."""
        def callback(_context: object, *arguments: object) -> int:
            if self._escaped is None:
                try:
                    return method(*arguments) or 0
                except self.unknown:
                    pass
                except BaseException as escaped:
                    self._escaped = escaped
            return -1
        return callback

    def _read_memory(self, address: int, buffer: int, size: int) -> int:
        data = self.read_memory(address, size)
        if data is None or len(data) != size:
            return -1
        ctypes.memmove(buffer, data, size)
        return 0

    def _write_memory(self, address: int, buffer: int, size: int) -> int:
        data = ctypes.string_at(buffer, size)
        return 0 if self.write_memory(address, data) else -1

    def _find_symbol(self, name: bytes) -> None:
        for address in self.find_symbol(name.decode()):
            self._lib.inspect_reply_address(self._handle, address)

    def _find_module(self, address: int) -> None:
        path = self.find_module(address)
        if path:
            self._lib.inspect_reply_module(self._handle, _encode(path))

    def _describe_code(self, address: int) -> None:
        for code in self.describe_code(address):
            self._lib.inspect_reply_code(self._handle, _encode(code.function),
                                         _encode(code.file), code.line)
            if code.enclosing:
                self._lib.inspect_reply_enclosing(self._handle,
                                                  _encode(code.enclosing))

    def _describe_data(self, address: int) -> None:
        found = self.describe_data(address)
        if found:
            self._lib.inspect_reply_data(self._handle, _encode(found[0]),
                                         found[1])

    def _list_threads(self) -> None:
        for thread, label, signal in self.list_threads():
            self._lib.inspect_reply_thread(self._handle, byref(thread),
                                           _encode(label))
            if signal is not None:
                self._lib.inspect_reply_signal(self._handle, *signal)
        caught = (proc.status_number(self.pid, "SigCgt", 16) if self.is_local
                  else None)
        if caught is not None:
            self._lib.inspect_reply_caught_signals(self._handle, caught)

    def _list_frames(self, thread_id: int, limit: int) -> None:
        for frame in itertools.islice(self.list_frames(thread_id), limit):
            self._lib.inspect_reply_frame(self._handle, *frame)

    def _list_registers(self, thread_id: int, names: Any) -> None:
        # They are the same for every thread.
        while name := names[len(self._register_names)]:
            self._register_names.append(name.decode())
        for name, value in self.list_registers(thread_id,
                                               self._register_names):
            self._lib.inspect_reply_register(self._handle, name.encode(),
                                             value)

    def _list_modules(self) -> None:
        for path, start, end in self.list_modules():
            self._lib.inspect_reply_module_range(
                self._handle, _encode(path), self._header_before(start), end)

    def _header_before(self, section: int) -> int:
        """Where the ELF header is, which the debuggers do not tell."""
        first = section - section % _PAGE
        for page in range(first, 0, -_PAGE)[:_MAX_HEADER_PAGES]:
            try:
                magic = self.read_memory(page, 4)
            except self.unknown:
                break
            if magic == b"\x7fELF":
                return page
            if magic is None:
                break
        return first

    def _describe_process(self) -> None:
        if not self.is_local:
            return
        for child in proc.children(self.pid):
            self._lib.inspect_reply_child(self._handle, child.pid,
                                          child.inner_pid, _encode(child.name))

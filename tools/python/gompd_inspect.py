"""libgompd-inspect for the debuggers' Python; see tools/inspect/inspect.h."""

from __future__ import annotations

import abc
import contextlib
import ctypes
import enum
import functools
import os
import signal
from ctypes import (POINTER, byref, c_char_p, c_int, c_int32, c_int64,
                    c_uint64, c_void_p)
from typing import Any, Callable, Iterable, NamedTuple, Sequence

FRAME_EXACT = 1
FRAME_SIGNAL = 2

_READY = 0
_NO_RUNTIME = 1

FATAL_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE,
                 signal.SIGABRT, signal.SIGSYS)
_SI_USER = 0


class Error(Exception):
    """A failure, with one line for the user."""


class View(enum.IntEnum):
    WHY = 0
    THREADS = 1
    TEAMS = 2
    TASKS = 3
    LOCKS = 4
    ICVS = 5
    ENV = 6
    ANCESTRY = 7
    BACKTRACE = 8


# The command for each view, with its summary and further help.
VIEW_COMMANDS = {
    View.WHY: (
        "why",
        "Explain why the OpenMP program hangs or has crashed.",
        "Names the threads and locks of a deadlock, or else whom the blocked\n"
        "threads wait for. \"Deadlock\" is said only when that is proven."),
    View.THREADS: (
        "threads",
        "List the OpenMP threads and what they wait for.",
        "Shows each thread's place in the nest of teams, its state and its\n"
        "source line. Equal threads share a line."),
    View.TEAMS: (
        "teams",
        "Show the OpenMP teams as a tree.",
        "Includes the progress of loops whose chunks the runtime hands out."),
    View.TASKS: (
        "tasks",
        "List the explicit OpenMP tasks and where they were created.",
        "A task is running, suspended, queued, blocked by a dependence, or\n"
        "detached. Equal tasks share a line."),
    View.LOCKS: (
        "locks",
        "List OpenMP locks and criticals with their holders and waiters.",
        "The runtime keeps no list of locks, so one that nobody waits for\n"
        "may be missing."),
    View.ICVS: (
        "icvs",
        "Show OpenMP's internal control variables.",
        "The values are those that the selected thread sees."),
    View.ENV: (
        "env",
        "Show the OpenMP environment variables in effect.",
        "Those that were not set appear with their defaults."),
    View.ANCESTRY: (
        "backtrace",
        "Show which tasks created the selected thread's task.",
        "The thread's stack tells which tasks were set aside to run it. This\n"
        "chain tells which task created it, on whatever thread, and so on."),
}
# The others are "info omp NAME".
NOT_UNDER_INFO = (View.WHY, View.ANCESTRY)


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Thread(ctypes.Structure):
    _fields_ = (_fields(c_uint64, "id lwp inner_lwp pthread fault_address")
                + _fields(c_int32, "signal running"))


class Position(ctypes.Structure):
    _fields_ = (_fields(c_int64, "thread_num team_size level")
                + _fields(c_uint64, "task_function region_function")
                + _fields(c_int64, "explicit_task")
                + _fields(c_uint64, "task parent_task"))


class Crossing(ctypes.Structure):
    _fields_ = (_fields(c_uint64, "lwp pthread pc sp fp bridge_pc bridge_fp")
                + _fields(c_int64, "may_end")
                + _fields(c_uint64, "function site"))


class StackedTask(ctypes.Structure):
    _fields_ = (_fields(c_uint64, "function region_function")
                + _fields(c_int64, "borrowed in_region"))


class Parent(ctypes.Structure):
    _fields_ = _fields(c_uint64, "id pc sp")


class _RawFold(ctypes.Structure):
    _fields_ = (_fields(c_int32, "first count")
                + _fields(c_char_p, "text note file")
                + _fields(c_int32, "line crosses"))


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


_MEMORY = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint64, c_void_p, c_uint64)
_BY_ADDRESS = ctypes.CFUNCTYPE(None, c_void_p, c_uint64)
_CALLBACKS: dict[str, Any] = {
    "read_memory": _MEMORY,
    "write_memory": _MEMORY,
    "find_symbol": ctypes.CFUNCTYPE(None, c_void_p, c_char_p),
    "find_module": _BY_ADDRESS,
    "describe_code": _BY_ADDRESS,
    "describe_data": _BY_ADDRESS,
    "list_threads": ctypes.CFUNCTYPE(None, c_void_p),
    "list_frames": ctypes.CFUNCTYPE(None, c_void_p, c_uint64, c_int),
}


class _Callbacks(ctypes.Structure):
    _fields_ = list(_CALLBACKS.items())


# The result type and arguments of each inspect_* function.  All pointers but
# strings travel as void *.
_P = c_void_p
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "reply_address": (None, _P, c_uint64),
    "reply_module": (None, _P, c_char_p),
    "reply_code": (None, _P, c_char_p, c_char_p, c_int),
    "reply_data": (None, _P, c_char_p, c_uint64),
    "reply_thread": (None, _P, _P, c_char_p),
    "reply_frame": (None, _P, c_uint64, c_uint64, c_uint64),
    "open": (_P, _P, _P, c_uint64, c_char_p, c_int, c_int),
    "close": (None, _P),
    "forget_state": (None, _P),
    "forget_symbols": (None, _P),
    "error": (c_char_p, _P),
    "status": (c_int, _P),
    "view": (c_char_p, _P, c_int, _P),
    "function": (c_char_p, _P, c_uint64),
    "position": (c_int, _P, _P, _P),
    "children": (c_int, _P, c_uint64, _P),
    "cross": (c_int, _P, _P, c_uint64, c_uint64, _P),
    "stacked_tasks": (c_int, _P, _P, _P),
    "fold": (c_int, _P, _P, _P, c_int, c_int, _P, _P),
    "parent": (c_int, _P, _P, c_uint64, _P),
    "enable_breakpoints": (c_int, _P, c_int),
}


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    # The link is resolved so that the library finds libgompd from $ORIGIN.
    here = os.path.dirname(os.path.realpath(__file__))
    path = os.path.realpath(os.path.join(here, "libgompd-inspect.so"))
    try:
        # PyDLL keeps the interpreter's lock, which every callback needs.
        library = ctypes.PyDLL(path)
    except OSError as error:
        raise Error(f"gompd is not installed properly: {error}") from None
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(library, "inspect_" + name)
        function.restype = result
        function.argtypes = arguments
    return library


def _encode(text: str | None) -> bytes | None:
    return None if text is None else text.encode(errors="surrogateescape")


def _decode(text: bytes | None) -> str | None:
    return None if text is None else text.decode(errors="replace")


def status_number(directory: str, field: str) -> int:
    """The last number of FIELD in the status in a /proc DIRECTORY, or 0."""
    with contextlib.suppress(OSError), \
            open(directory + "/status", "rb") as status:
        for line in status:
            if line.startswith(field.encode() + b":"):
                return int(line.split()[-1])
    return 0


def _inner_id(pid: int, lwp: int) -> int:
    return status_number(f"/proc/{pid}/task/{lwp}", "NSpid")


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
    def list_threads(self) -> Iterable[tuple[Thread, str]]: ...

    @abc.abstractmethod
    def list_frames(self, thread_id: int) -> Iterable[Frame]: ...

    def __init__(self, pid: int, name: str, pointer_size: int,
                 big_endian: bool) -> None:
        self.pid = pid
        self._lib = _library()
        # Whether a call is under way.  The library is not reentrant.
        self.busy = False
        self._forget: Callable[[object], None] | None = None
        self._escaped: BaseException | None = None
        self._callbacks = _Callbacks(
            *(kind(self._guarded(getattr(self, "_" + callback)))
              for callback, kind in _CALLBACKS.items()))
        self._handle = self._lib.inspect_open(
            byref(self._callbacks), None, pid, _encode(name), pointer_size,
            big_endian)

    def close(self) -> None:
        self._lib.inspect_close(self._handle)
        self._handle = None

    @functools.cached_property
    def _in_pid_namespace(self) -> bool:
        return _inner_id(self.pid, self.pid) not in (0, self.pid)

    def inner_lwp(self, lwp: int) -> int:
        """A local thread's id in its own PID namespace; 0 if the same."""
        return _inner_id(self.pid, lwp) if self._in_pid_namespace else 0

    def note_signal(self, thread: Thread, number: int, code: int, sender: int,
                    address: int) -> None:
        """Record THREAD's last signal if it stands for a crash.

        The arguments are from its siginfo_t.  A "kill" by another process only
        asks for a core file.
        """
        if number in FATAL_SIGNALS and (code != _SI_USER
                                        or sender == self.pid):
            thread.signal = number
            thread.fault_address = address if code > 0 else 0

    # These two wait for the next call, since a callback may lead to them.
    def forget_state(self) -> None:
        self._forget = self._forget or self._lib.inspect_forget_state

    def forget_symbols(self) -> None:
        self._forget = self._lib.inspect_forget_symbols

    def refuse_other_runtime(self) -> None:
        """Fail if there is a runtime, but not one that we can read."""
        if self._call(self._lib.inspect_status) not in (_READY, _NO_RUNTIME):
            raise self._failure()

    def view(self, view: View, thread: Thread | None) -> str:
        return self._text(self._lib.inspect_view, view,
                          None if thread is None else byref(thread))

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
        folds = POINTER(_RawFold)()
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

    def _failure(self) -> Error:
        message = _decode(self._lib.inspect_error(self._handle))
        if self._call(self._lib.inspect_status) == _NO_RUNTIME:
            paths, remedy = self.unread_libraries()
            for path in paths:
                if os.path.basename(path).startswith("libgomp"):
                    return Error(f"The debugger has not read {path!r}.  Name "
                                 f"the program's file, and try {remedy}.")
        return Error(message)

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

    def _describe_data(self, address: int) -> None:
        found = self.describe_data(address)
        if found:
            self._lib.inspect_reply_data(self._handle, _encode(found[0]),
                                         found[1])

    def _list_threads(self) -> None:
        for thread, label in self.list_threads():
            self._lib.inspect_reply_thread(self._handle, byref(thread),
                                           _encode(label))

    def _list_frames(self, thread_id: int, limit: int) -> None:
        for _, frame in zip(range(limit), self.list_frames(thread_id)):
            self._lib.inspect_reply_frame(self._handle, *frame)

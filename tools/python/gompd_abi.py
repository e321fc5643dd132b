"""The declarations of libgompd-inspect, for ctypes.

They copy tools/inspect/inspect.h and stacks/crossing.h, and a test compares
them with those.
"""

from __future__ import annotations

import ctypes
import functools
import os
from ctypes import (CFUNCTYPE, POINTER, c_char_p, c_int, c_int32, c_int64,
                    c_uint64, c_void_p)
from typing import Any

from gompd_views import Error

FRAME_EXACT = 1
FRAME_SIGNAL = 2

READY = 0
NO_RUNTIME = 1


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Process(ctypes.Structure):
    _fields_ = (_fields(c_uint64, "pid") + _fields(c_char_p, "name")
                + _fields(c_int32, "machine pointer_size big_endian"))


class Thread(ctypes.Structure):
    _fields_ = (_fields(c_uint64, "id lwp inner_lwp pthread fault_address")
                + _fields(c_int32, "signal running"))


class Frame(ctypes.Structure):
    _fields_ = _fields(c_uint64, "pc sp flags")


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


class Fold(ctypes.Structure):
    _fields_ = (_fields(c_int32, "first count")
                + _fields(c_char_p, "text note file")
                + _fields(c_int32, "line crosses"))


# All pointers but strings travel as void *.
_P = c_void_p

CALLBACKS: dict[str, Any] = {
    "read_memory": CFUNCTYPE(c_int, _P, c_uint64, _P, c_uint64),
    "write_memory": CFUNCTYPE(c_int, _P, c_uint64, _P, c_uint64),
    "find_symbol": CFUNCTYPE(None, _P, c_char_p),
    "find_module": CFUNCTYPE(None, _P, c_uint64),
    "describe_code": CFUNCTYPE(None, _P, c_uint64),
    "describe_data": CFUNCTYPE(None, _P, c_uint64),
    "list_threads": CFUNCTYPE(None, _P),
    "list_frames": CFUNCTYPE(None, _P, c_uint64, c_int),
    "list_registers": CFUNCTYPE(None, _P, c_uint64, POINTER(c_char_p)),
    "list_modules": CFUNCTYPE(None, _P),
    "describe_process": CFUNCTYPE(None, _P),
}


class Callbacks(ctypes.Structure):
    _fields_ = list(CALLBACKS.items())


# The result type and arguments of each inspect_* function.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "reply_address": (None, _P, c_uint64),
    "reply_module": (None, _P, c_char_p),
    "reply_module_range": (None, _P, c_char_p, c_uint64, c_uint64),
    "reply_code": (None, _P, c_char_p, c_char_p, c_int),
    "reply_enclosing": (None, _P, c_char_p),
    "reply_data": (None, _P, c_char_p, c_uint64),
    "reply_thread": (None, _P, _P, c_char_p),
    "reply_signal": (None, _P, c_int, c_int, c_uint64, c_uint64),
    "reply_frame": (None, _P, c_uint64, c_uint64, c_uint64),
    "reply_register": (None, _P, c_char_p, c_uint64),
    "reply_child": (None, _P, c_uint64, c_uint64, c_char_p),
    "reply_caught_signals": (None, _P, c_uint64),
    "open_process": (_P, _P, _P, _P),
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
    "crossings": (c_int, _P, _P, _P),
    "is_system_code": (c_int, _P, c_uint64),
    "may_call_runtime": (c_int, _P, c_uint64),
    "stacked_tasks": (c_int, _P, _P, _P),
    "fold": (c_int, _P, _P, _P, c_int, c_int, _P, _P),
    "parent": (c_int, _P, _P, c_uint64, _P),
    "enable_breakpoints": (c_int, _P, c_int),
}


@functools.lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    # The link is resolved so that the library finds libgompd from $ORIGIN.
    here = os.path.dirname(os.path.realpath(__file__))
    path = os.path.realpath(os.path.join(here, "libgompd-inspect.so"))
    try:
        # PyDLL keeps the interpreter's lock, which every callback needs.
        loaded = ctypes.PyDLL(path)
    except OSError as error:
        raise Error(f"gompd is not installed properly: {error}") from None
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(loaded, "inspect_" + name)
        function.restype = result
        function.argtypes = arguments
    return loaded

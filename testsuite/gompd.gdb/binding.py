"""Print C that compiles only if the ctypes declarations match the headers.

Usage: binding.py DIRECTORY, where that has the installed gompd_abi.py.
"""

import ctypes
import re
import sys

sys.path.insert(0, sys.argv[1])
sys.dont_write_bytecode = True

import gompd_abi as abi  # noqa: E402
import gompd_views  # noqa: E402


def require(condition):
    print(f'static_assert ({condition}, "");')


def code(kind):
    """How a value travels, as a number that C++ can compute too."""
    if kind is None:
        return 0
    if kind is ctypes.c_char_p:
        return 1
    if not isinstance(kind(0).value if hasattr(kind, "value") else None, int):
        return 2
    return 10 * ctypes.sizeof(kind) + (kind(-1).value < 0)


def signature(expression, result, arguments):
    codes = ", ".join(str(code(kind)) for kind in (result, *arguments))
    require(f"std::is_same_v<decltype (codes_of ({expression})), "
            f"std::integer_sequence<int, {codes}>>")


print("""
#include <cstddef>
#include <type_traits>
#include <utility>
#include "inspect/stacks/crossing.h"

template <typename T> constexpr int code () {
  if constexpr (std::is_void_v<T>) return 0;
  else if constexpr (std::is_same_v<T, const char *>) return 1;
  else if constexpr (std::is_pointer_v<T>) return 2;
  else return 10 * sizeof (T) + std::is_signed_v<T>;
}
template <typename R, typename... A>
std::integer_sequence<int, code<R> (), code<A> ()...> codes_of (R (*) (A...));
""")

for name, kind in vars(abi).items():
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure):
        tag = "struct inspect" + re.sub("([A-Z])", r"_\1", name).lower()
        require(f"sizeof ({tag}) == {ctypes.sizeof(kind)}")
        for field, member in kind._fields_:
            value = f"(({tag} *) 0)->{field}"
            require(f"offsetof ({tag}, {field}) == "
                    f"{getattr(kind, field).offset}")
            require(f"code<decltype ({value})> () == {code(member)}")
            if kind is abi.Callbacks:
                signature(value, member._restype_, member._argtypes_)

for name, (result, *arguments) in abi.PROTOTYPES.items():
    signature("inspect_" + name, result, arguments)

for name in "FRAME_EXACT", "FRAME_SIGNAL", "READY", "NO_RUNTIME":
    require(f"INSPECT_{name} == {getattr(abi, name)}")
for view in gompd_views.View:
    require(f"INSPECT_VIEW_{view.name} == {view.value}")

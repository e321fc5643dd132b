"""Load gompd's extension into GDB: "source" this file.

A link to it beside the runtime is also that library's auto-load script.
"""


def _load_gompd() -> None:
    import os
    import sys

    import gdb

    if "gompd_gdb" not in sys.modules:
        this = os.path.realpath(__file__)
        here = os.path.dirname(this)
        sys.path += [here, os.path.join(os.path.dirname(here), "python")]
        # Or GDB would warn that it declines to auto-load this very file.
        gdb.execute("add-auto-load-safe-path " + this)

    import gompd_gdb
    gompd_gdb.look_for_runtime()


_load_gompd()
del _load_gompd

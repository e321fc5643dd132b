"""Load gompd's extension into GDB: "source" this file.

Links to it are also the auto-load scripts of our runtime and of the system's
libgomp.  It must parse under any Python, to tell an old GDB what is wrong.
"""


def _load_gompd():
    # type: () -> None
    import os
    import re
    import sys

    import gdb

    # With GCC's own libgomp the user has asked for nothing, so say nothing.
    objfile = gdb.current_objfile()
    here = os.path.dirname(os.path.realpath(__file__))
    binding = os.path.join(os.path.dirname(here), "python")
    runtimes = os.path.dirname(
        os.path.realpath(os.path.join(binding, "libgompd-inspect.so")))
    unasked = objfile is not None and not os.path.realpath(
        str(objfile.filename)).startswith(runtimes + os.sep)

    if objfile is None and "gompd_gdb" not in sys.modules:
        # Or GDB would warn that it declines to auto-load this very file.
        gdb.execute("add-auto-load-safe-path " + os.path.realpath(__file__))

    # Distributions put their name before the number.
    version = re.search(r"(\d+)\.\d", gdb.VERSION)  # type: ignore
    if (version and int(version.group(1)) < 12) or sys.hexversion < 0x3080000:
        if objfile is None:
            gdb.write("gompd: the OpenMP commands need GDB 12 with Python 3.8 "
                      "or later; try \"gompd stack\" instead.\n", gdb.STDERR)
        return

    if "gompd_gdb" not in sys.modules:
        sys.path += [here, binding]

    import gompd_gdb
    if unasked:
        gompd_gdb.stand_by()
    else:
        gompd_gdb.start()


_load_gompd()
del _load_gompd

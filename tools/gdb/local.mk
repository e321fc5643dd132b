# The GDB extension.

# The runtime, libgomp.so.1.

"""hang.py LIBRARY SCENE: call SCENE of gil.c, or hang on Python's own lock."""

import ctypes
import os
import sys
import threading

library, scene = sys.argv[1:]
print(os.getpid(), flush=True)
if scene == "lock":
    lock = threading.Lock()
    lock.acquire()
    thread = threading.Thread(target=lock.acquire)
    thread.start()
    thread.join()
elif scene == "abandon":
    ctypes.CDLL(library).abandon()
else:
    getattr(ctypes.PyDLL(library), scene)()

"""busy.py LIBRARY: a correct program whose threads share the GIL and locks."""

import ctypes
import os
import sys
import threading


def count(lock):
    for _ in range(20):
        with lock:
            sum(range(2000))


library = ctypes.CDLL(sys.argv[1])
sys.setswitchinterval(1e-4)
print(os.getpid(), flush=True)
while True:
    lock = threading.Lock()
    threads = [threading.Thread(target=count, args=(lock,)) for _ in range(2)]
    for thread in threads:
        thread.start()
    for _ in range(10):
        library.in_team()
        library.in_thread()
    for thread in threads:
        thread.join()

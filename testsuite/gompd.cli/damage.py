"""damage.py GOMPD CORE PROGRAM COUNT: spoil the headers and notes of a 64-bit
core in COUNT ways.  Each must end in a report or in an error message."""

import os
import random
import struct
import subprocess
import sys

PT_NOTE = 4
HEADER, SEGMENT = 64, 56

gompd, core, program, count = sys.argv[1:]
fd = os.open(core, os.O_RDWR)
(segments,) = struct.unpack("H", os.pread(fd, 2, 56))
areas = [(0, HEADER + segments * SEGMENT)]
for i in range(segments):
    kind, offset, size = struct.unpack(
        "I4xQ16xQ", os.pread(fd, 40, HEADER + i * SEGMENT))
    if kind == PT_NOTE:
        areas.append((offset, size))
# Most of the notes are vector registers that hold nothing.
places = [at for start, size in areas for at in range(start, start + size, 4)
          if any(os.pread(fd, 8, at))]

random.seed(1)
reports = 0
for attempt in range(int(count)):
    saved = {at: os.pread(fd, 4, at) for at in random.sample(places, 20)}
    for at in saved:
        os.pwrite(fd, random.choice([b"\xff" * 4, bytes(4), b"\x1b",
                                     random.randbytes(4)]), at)
    result = subprocess.run([gompd, "stack", "--core", core, program],
                            capture_output=True)
    assert result.returncode in (0, 1, 3), (attempt, result)
    assert result.stderr if result.returncode == 1 else result.stdout, result
    assert b"\x1b" not in result.stdout + result.stderr, result
    reports += result.returncode != 1
    for at, old in saved.items():
        os.pwrite(fd, old, at)
print(reports, "reports")

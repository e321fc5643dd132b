"""harass.py GOMPD PROGRAM COUNT: look at restless.c COUNT times, and as often
end gompd while it has hold of it."""

import os
import random
import signal
import subprocess
import sys

gompd, program, count = sys.argv[1:]
target = subprocess.Popen([gompd, "run", program], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE)
target.stdout.readline()
command = [gompd, "stack", str(target.pid)]


def status(field):
    with open(f"/proc/{target.pid}/status") as file:
        return dict(line.split(":\t", 1) for line in file)[field].strip()


def look():
    result = subprocess.run(command, capture_output=True)
    assert result.returncode == 0 and not result.stderr, result
    assert status("TracerPid") == "0"


def interrupt():
    """Return whether gompd was ended after it had attached."""
    tool = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while tool.poll() is None and status("TracerPid") == "0":
        pass
    for _ in range(random.randrange(20)):
        status("State")
    tool.send_signal(random.choice([signal.SIGKILL, signal.SIGTERM]))
    return tool.wait() < 0


try:
    random.seed(1)
    interrupted = 0
    while interrupted < int(count):
        look()
        interrupted += interrupt()

    target.send_signal(signal.SIGSTOP)
    os.waitpid(target.pid, os.WUNTRACED)
    look()
    while (state := status("State")[0]) == "R":
        pass
    assert state == "T", "a stopped process must stay stopped"
    target.send_signal(signal.SIGCONT)
    print(target.communicate()[0], end="")
finally:
    target.kill()

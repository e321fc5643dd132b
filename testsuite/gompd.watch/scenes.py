"""Usage: scenes.py GOMPD SUBJECT SCENE

Play a scene that needs signals, a terminal or a second process, and fail
unless gompd watch behaves.  An alarm turns a hang into a failure.
"""

import os
import pty
import signal
import subprocess
import sys
import time

GOMPD, SUBJECT, SCENE = sys.argv[1:]


def start(*command):
    """Return a process in a group of its own, and the subject's pid."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               preexec_fn=os.setpgrp)
    return process, int(process.stdout.readline().split()[1])


def watch(*steps, options=()):
    return start(GOMPD, "watch", *options, SUBJECT, *steps)


def status(pid, field):
    try:
        with open(f"/proc/{pid}/status") as file:
            return next(line.split()[1] for line in file
                        if line.startswith(field + ":"))
    except OSError:
        return "gone"


def until(condition):
    while not condition():
        time.sleep(0.002)


def until_asleep(pid):
    until(lambda: status(pid, "State") == "S"
          and not int(status(pid, "ShdPnd"), 16))


def finish(process, code, line="\n"):
    output, errors = process.communicate(line)
    print(output, errors)
    assert process.returncode == code, process.returncode
    return output, errors


def signals_arrive_once():
    watcher, _ = watch("list_signals")
    for send in os.kill, os.killpg, os.kill:
        send(watcher.pid, signal.SIGRTMIN)
    watcher.send_signal(signal.SIGRTMIN + 1)
    assert finish(watcher, 0) == (f"{signal.SIGRTMIN:d}\n" * 3, "")


def death_by_signal():
    watcher, _ = watch("read_line")
    watcher.send_signal(signal.SIGINT)
    watcher.wait()
    assert finish(watcher, -signal.SIGINT, None) == ("", "")


def terminate(send):
    watcher, pid = watch("ready", "stuck")
    until(lambda: status(pid, "Threads") == "2")
    until_asleep(pid)
    send(watcher.pid)
    _, report = finish(watcher, -signal.SIGTERM)
    assert report.startswith("Terminated by SIGTERM") and "main at" in report


def sigterm_to_the_watcher():
    terminate(lambda pid: os.kill(pid, signal.SIGTERM))


def sigterm_to_the_group():
    terminate(lambda pid: os.killpg(pid, signal.SIGTERM))


def job_control():
    watcher, pid = watch("read_line")
    for _ in range(3):
        os.killpg(watcher.pid, signal.SIGTSTP)
        _, how = os.waitpid(watcher.pid, os.WUNTRACED)
        assert os.WSTOPSIG(how) == signal.SIGTSTP
        assert status(pid, "State") in "Tt"
        os.killpg(watcher.pid, signal.SIGCONT)
        until_asleep(pid)
        until_asleep(watcher.pid)
    assert finish(watcher, 0) == ("", "")


def terminal():
    pid, fd = pty.fork()
    if not pid:
        os.execl(GOMPD, GOMPD, "watch", "sh", "-c",
                 'read -r line </dev/tty && test -t 1 && exec "$0" "$line"',
                 SUBJECT)
    os.write(fd, b"read_line\n")
    text = b""
    while b"ready" not in text:
        text += os.read(fd, 100)
    os.write(fd, b"\3")
    assert os.WTERMSIG(os.waitpid(pid, 0)[1]) == signal.SIGINT


def closed_output():
    watcher, _ = start(GOMPD, "watch", "sh", "-c",
                       "echo ready $$; exec >&-; read -r line")
    assert watcher.stdout.read() == ""
    finish(watcher, 0)


def ignored_signal():
    watcher, pid = watch("poll_for_ever")
    until_asleep(pid)
    os.kill(pid, signal.SIGWINCH)
    until(lambda: status(pid, "State") in ("S", "Z", "gone"))
    assert finish(watcher, 0) == ("result 1\n", "")


def ignored_signals_and_a_timeout():
    watcher, _ = watch("poll_briefly")
    while watcher.poll() is None:
        os.killpg(watcher.pid, signal.SIGURG)
        time.sleep(0.2)
    assert finish(watcher, 0, None) == ("result 0\n", "")


def watcher_is_killed():
    watcher, _ = watch("read_line", "churn", "identify")
    watcher.kill()
    watcher.wait()
    output, _ = finish(watcher, -signal.SIGKILL)
    assert output.startswith("euid")


def stack_on_a_watched_program():
    watcher, pid = watch("read_line", "crash")
    until_asleep(pid)
    report = subprocess.check_output([GOMPD, "stack", str(pid)])
    assert b"read_line at" in report
    until(lambda: status(pid, "TracerPid") == str(watcher.pid))
    assert "Crash" in finish(watcher, 139)[1]


def crash_after_many_threads():
    watcher, pid = watch("churn", "read_line", "abort")
    until(lambda: status(pid, "TracerPid") == str(watcher.pid))
    assert "SIGABRT" in finish(watcher, 134)[1]


def keep():
    watcher, pid = watch("ready", "deadlock", options=["--keep"])
    assert watcher.wait() == 3
    state = status(pid, "State"), status(pid, "TracerPid")
    os.kill(pid, signal.SIGKILL)
    assert state[0] in "RS" and state[1] == "0"


def attach(*steps):
    subject, pid = start(SUBJECT, "read_line", *steps)
    watcher = subprocess.Popen([GOMPD, "watch", "-p", str(pid)], text=True,
                               stderr=subprocess.PIPE)
    until(lambda: status(pid, "TracerPid") == str(watcher.pid))
    return subject, watcher


def attach_and_deadlock():
    subject, watcher = attach("deadlock")
    finish(subject, -signal.SIGTERM)
    assert finish(watcher, 3, None)[1].startswith("Deadlock")


def attach_and_crash():
    subject, watcher = attach("crash")
    finish(subject, -signal.SIGSEGV)
    assert finish(watcher, 139, None)[1].startswith("Crash")


def attach_and_end():
    subject, watcher = attach("churn")
    finish(subject, 0)
    assert finish(watcher, 0, None)[1] == ""


def attach_and_leave():
    subject, watcher = attach()
    watcher.send_signal(signal.SIGINT)
    finish(watcher, -signal.SIGINT, None)
    finish(subject, 0)


signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.alarm(60)
globals()[SCENE]()

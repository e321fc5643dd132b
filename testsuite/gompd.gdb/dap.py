"""dap.py GOMPD FUNCTION PROGRAM ARG...: print the stack at FUNCTION, as an
editor gets it through the Debug Adapter Protocol."""

import itertools
import json
import subprocess
import sys

gompd, function, program, *arguments = sys.argv[1:]
gdb = subprocess.Popen([gompd, "gdb", "-nx", "-q", "-i=dap"],
                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)
numbers = itertools.count(1)


def send(command, **details):
    text = json.dumps({"seq": next(numbers), "type": "request",
                       "command": command, "arguments": details}).encode()
    gdb.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
    gdb.stdin.flush()


def receive(name):
    while True:
        length = int(gdb.stdout.readline().split()[1])
        message = json.loads(gdb.stdout.read(2 + length))
        assert message.get("success", True), message
        if name in (message.get("event"), message.get("command")):
            return message.get("body")


send("initialize", adapterID="test")
receive("initialize")
send("launch", program=program, args=arguments)
send("setFunctionBreakpoints", breakpoints=[{"name": function}])
send("configurationDone")
send("stackTrace", threadId=receive("stopped")["threadId"])
for frame in receive("stackTrace")["stackFrames"]:
    print(frame["name"], "at", frame.get("source", {}).get("path"))
send("disconnect", terminateDebuggee=True)
gdb.communicate()

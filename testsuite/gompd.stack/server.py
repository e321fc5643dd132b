"""server.py DIRECTORY [PID]: a debuginfod server on loopback for the files
DIRECTORY/buildid/ID/KIND.  It prints its URL, and then each request with the
tracer that PID has at that moment."""

import functools
import http.server
import re
import sys


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        tracer = "none"
        if len(sys.argv) > 2:
            with open(f"/proc/{sys.argv[2]}/status") as status:
                tracer = re.search(r"TracerPid:\s*(\d+)", status.read())[1]
        print(self.path, "tracer", tracer, flush=True)

    def log_error(self, *arguments):
        pass


server = http.server.HTTPServer(
    ("127.0.0.1", 0), functools.partial(Handler, directory=sys.argv[1]))
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()

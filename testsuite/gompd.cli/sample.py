"""sample.py GOMPD PID COUNT: look at a healthy process COUNT times."""

import collections
import json
import subprocess
import sys

gompd, pid, count = sys.argv[1:]
states = collections.Counter()
waits = collections.Counter()
for _ in range(int(count)):
    result = subprocess.run([gompd, "stack", "--json", pid],
                            capture_output=True, text=True)
    assert result.returncode == 0 and not result.stderr, result
    # Any others are children that it waits for.
    process = json.loads(result.stdout)["processes"][0]
    assert not process["warnings"], process
    assert all(f["kind"] == "waiting" for f in process["findings"]), process
    tids = {thread["tid"] for thread in process["threads"]}
    for thread in process["threads"]:
        states[thread["state"]] += 1
        if thread["wait"]:
            waits[thread["wait"]["kind"]] += 1
        assert set(thread["waits_for"]) <= tids - {thread["tid"]}, process
print(f"{len(states)} states seen:", dict(states))
print("waits seen:", *(f"{kind} {n}" for kind, n in waits.most_common()))

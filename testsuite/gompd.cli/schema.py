"""schema.py MANUAL DUMP: check that a dump has just the documented fields,
and print the values that the tests look for."""

import json
import re
import sys

TYPES = {"integer": int, "string": str, "boolean": bool, "array": list,
         "object": dict, "null": type(None)}

with open(sys.argv[1], encoding="utf-8") as manual:
    sections = manual.read().split("\n### ")[1:]
schema = {
    section.split()[0]: {
        name: tuple(TYPES[word] for word in kinds.split(" or "))
        for name, kinds in re.findall(r"^\| `(\w+)` \| ([a-z ]+) \|",
                                      section, re.MULTILINE)}
    for section in sections}


optional = set(re.findall(r"^\| `(\w+)` \|.*\| Only with", "".join(sections),
                          re.MULTILINE))


def check(kind, value):
    assert schema[kind].keys() - optional <= value.keys(), (kind, value)
    for name, field in value.items():
        assert type(field) in schema[kind][name], (kind, name, value)


with open(sys.argv[2], encoding="ascii") as file:
    dump = json.load(file)
check("Dump", dump)
for process in dump["processes"]:
    check("Process", process)
    places = {thread["tid"]: thread["place"] for thread in process["threads"]}
    for finding in process["findings"]:
        check("Finding", finding)
        print(finding["kind"], finding["cause"],
              *(places[tid] for tid in finding["threads"]))
    for thread in process["threads"]:
        check("Thread", thread)
        if thread["wait"]:
            check("Wait", thread["wait"])
        for frame in thread["frames"]:
            check("Frame", frame)
        print(thread["place"], thread["state"], "for",
              [places[tid] for tid in thread["waits_for"]], "in",
              [frame["function"] for frame in thread["frames"]])

"""A suite that speaks common/worker/protocol.hpp and reports the times that it is told to.

Each argument is ROW=SECONDS, or ROW=wrong, crash, hang, garble, huge (left out from the start) or
unfit (left out when opened). FAKE_SCALE scales all times, FAKE_DEVICE names the device, and
FAKE_MEMORY_SHARE is how much of the memory each row needs. FAKE_CONTEXT, FAKE_ROW and FAKE_OPENED
are JSON objects that are added to the context, to each listed row, and to the answer to `open`.
FAKE_SKIPPED is the answer to `skipped_checks`; without it, the suite does not know that request.
ROW=memoizes is wrong only on unseen inputs.

FAKE_LOG is a file that gets a line for each request, and one as a process ends. With that log,
ROW=A~B gives A and B to one process after another in turn, and FAKE_LOSES_DEVICE gives all
processes after the first pair another device.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

CHANNEL = 3
LOG = Path(os.environ.get("FAKE_LOG", os.devnull))


def say(message: dict[str, Any]) -> None:
    os.write(CHANNEL, json.dumps(message).encode() + b"\n")


def added(variable: str) -> dict[str, Any]:
    return dict(json.loads(os.environ.get(variable, "{}")))


def greet(behaviours: dict[str, str]) -> None:
    keys = "operation", "implementation", "type", "problem"
    texts = dict.fromkeys(keys, "") | {"data_path": "link", "reproduce": "--sizes=1"}
    row = texts | {"n": 1, "bytes": 8, "items": 1, "flops": 0, "may_fit_in_cache": True}
    row["memory_share"] = float(os.environ.get("FAKE_MEMORY_SHARE", 0))
    context = {"clgauge_schema": 1, "device": os.environ.get("FAKE_DEVICE", "fake")}
    context |= added("FAKE_CONTEXT")
    row |= added("FAKE_ROW")
    if "FAKE_LOSES_DEVICE" in os.environ and " close " in LOG.read_text():
        context["device"] = "another"
    huge = [name for name, behaviour in behaviours.items() if behaviour == "huge"]
    rows = [row | {"name": name} for name in behaviours if name not in huge]
    left_out = [{"name": name, "reason": "needs 9 TiB"} for name in huge]
    say({"protocol": 1, "context": context, "rows": rows, "left_out": left_out})


def answer(request: dict[str, Any], behaviour: str) -> dict[str, Any]:
    step = request["do"]
    if behaviour == "memoizes" and step == "close" and request["checks_unseen_inputs"]:
        return {"error": "it is wrong on unseen inputs", "status": "wrong"}
    if step == "close" and behaviour == "wrong":
        return {"error": "element 7 differs"}
    if step == "open" and behaviour == "unfit":
        return {"error": "needs more local memory", "status": "left_out"}
    if step == "open":
        return {"bytes": 6} | added("FAKE_OPENED")
    if step != "time":
        return {}
    if behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "hang":
        time.sleep(600)
    if behaviour == "garble":
        os.write(CHANNEL, b"\xff not JSON\n")
    seconds = float(behaviour) if behaviour[0].isdigit() else 1
    per_call = seconds * float(os.environ.get("FAKE_SCALE", 1))
    return {"calls": 4, "seconds": 4 * per_call, "cpu_seconds": per_call}


def turn_of(row: str, behaviour: str) -> str:
    choices = behaviour.split("~")
    earlier = LOG.read_text().count(f" open {row} {behaviour}\n")
    return choices[earlier % len(choices)]


def main() -> None:
    rows = dict(word.split("=") for word in sys.argv[1:] if "=" in word)
    print('{"error": "a driver chatters on stdout"}', flush=True)
    if not rows:
        return say({"error": "no row matches"})
    greet(rows)
    row = behaviour = ""
    with LOG.open("a", buffering=1) as log, open(CHANNEL) as requests:
        for request in map(json.loads, requests):
            if request["do"] == "skipped_checks":
                skipped = os.environ.get("FAKE_SKIPPED")
                say({"error": "no row is open"} if skipped is None else {request["do"]: skipped})
                continue
            if request["do"] == "open":
                row = request["row"]
                behaviour = turn_of(row, rows[row])
            print(os.getpid(), request["do"], row, rows[row], file=log)
            say(answer(request, behaviour))
        print(os.getpid(), "end", file=log)


if __name__ == "__main__":
    main()

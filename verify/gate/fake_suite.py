"""A suite that speaks perf/worker/protocol.hpp and reports the times that it is told to.

Each argument is ROW=SECONDS, or ROW=wrong, crash, hang or garble. FAKE_SCALE scales all times,
FAKE_DEVICE names the device, and FAKE_LOG is a file that gets a line for each request. With that
log, ROW=SECONDS~SECONDS gives the two times to one process after another in turn, and
FAKE_LOSES_DEVICE gives all processes after the first pair another device.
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


def greet(names: list[str]) -> None:
    keys = "operation", "implementation", "type", "problem"
    texts = dict.fromkeys(keys, "") | {"data_path": "link", "reproduce": "--sizes=1"}
    row = texts | {"n": 1, "bytes": 8, "items": 1, "flops": 0, "may_fit_in_cache": True}
    context = {"clgauge_schema": 1, "device": os.environ.get("FAKE_DEVICE", "fake")}
    if "FAKE_LOSES_DEVICE" in os.environ and " close " in LOG.read_text():
        context["device"] = "another"
    rows = [row | {"name": name} for name in names]
    left_out = [{"name": "huge", "reason": "needs 9 TiB"}]
    say({"protocol": 1, "context": context, "rows": rows, "left_out": left_out})


def answer(step: str, behaviour: str) -> dict[str, Any]:
    if step == "close" and behaviour == "wrong":
        return {"error": "element 7 differs"}
    if step == "open":
        return {"bytes": 6}
    if step != "time":
        return {}
    if behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "hang":
        time.sleep(600)
    if behaviour == "garble":
        os.write(CHANNEL, b"\xff not JSON\n")
    choices = behaviour.split("~") if behaviour[0].isdigit() else ["1"]
    earlier = sum(" close " in line and behaviour in line for line in LOG.read_text().splitlines())
    per_call = float(choices[earlier % len(choices)]) * float(os.environ.get("FAKE_SCALE", 1))
    return {"calls": 4, "seconds": 4 * per_call, "cpu_seconds": per_call}


def main() -> None:
    rows = dict(word.split("=") for word in sys.argv[1:] if "=" in word)
    print('{"error": "a driver chatters on stdout"}', flush=True)
    if not rows:
        return say({"error": "no row matches"})
    greet(list(rows))
    row = ""
    with LOG.open("a", buffering=1) as log, open(CHANNEL) as requests:
        for request in map(json.loads, requests):
            row = request.get("row", row)
            print(os.getpid(), request["do"], row, rows[row], file=log)
            say(answer(request["do"], rows[row]))


if __name__ == "__main__":
    main()

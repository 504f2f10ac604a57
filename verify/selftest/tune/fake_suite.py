"""A suite that speaks the tuning requests of common/worker/protocol.hpp, with no device.

Its one axis, X, has a value for each argument: SECONDS, or wrong, crash, hang, unfit, or flaky
(fast, but wrong when it is timed again). SECONDS~SECONDS gives the first in the search and the
second in the finals. --billion is a space of nine axes instead.

FAKE_LOG gets a line for each request. FAKE_DEVICE and FAKE_SOURCE name the device and the sources,
FAKE_GPU makes it a GPU, and FAKE_COMPILE is how long a compile takes. The log gets "work" all
through a compile, and "timed" as a timed burst ends.
"""

import json
import os
import signal
import sys
import time
from typing import Any

CHANNEL = 3
LOG = os.open(os.environ.get("FAKE_LOG", os.devnull), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
BEHAVIOURS = [word for word in sys.argv[1:] if not word.startswith("--")]
IS_HUGE = "--billion" in sys.argv
Json = dict[str, Any]


def say(message: Json) -> None:
    os.write(CHANNEL, json.dumps(message).encode() + b"\n")


def log(event: str) -> None:
    os.write(LOG, f"{os.getpid()} {event}\n".encode())


def hello() -> Json:
    values = [str(value) for value in (range(1, 11) if IS_HUGE else range(len(BEHAVIOURS)))]
    axis = {"is_integer": True, "is_macro": True, "usual": values[0]}
    parameter = {"values": values, "is_integer": True}
    is_cpu = "FAKE_GPU" not in os.environ
    space = {
        "start": {"operation": "op", "implementation": "run", "problem": "op", "input": "random"},
        "axes": [
            axis | {"name": name, "flag": name, "parameters": [parameter | {"name": name}]}
            for name in ("ABCDEFGHI" if IS_HUGE else "X")
        ],
        "where": ["A * B <= 40", "(C + I) % 3 == 1"] if IS_HUGE else [],
        "fingerprint": os.environ.get("FAKE_SOURCE", ""),
        "is_on_cpu": is_cpu,
        "is_disturbed_by_host": is_cpu,
        "worker_memory_share": float(os.environ.get("FAKE_MEMORY_SHARE", 0.01)),
    }
    context = {"clgauge_schema": 1, "device": os.environ.get("FAKE_DEVICE", "fake")}
    return {"protocol": 1, "context": context, "spaces": [space]}


def behaviour_of(row: Json) -> str:
    values = [int(axis["text"]) for axis in row["tuning"]]
    if IS_HUGE:
        return str(1e-3 * (1 + sum((value - 4) ** 2 for value in values)))
    return BEHAVIOURS[values[0]]


def compile_kernel(behaviour: str) -> Json:
    for _ in range(round(float(os.environ.get("FAKE_COMPILE", 0)) / 0.002)):
        time.sleep(0.002)
        log("work")
    return {"error": "needs 9 TiB", "status": "left_out"} if behaviour == "unfit" else {}


def answer(step: str, behaviour: str, is_final: bool) -> Json:
    if step == "compile":
        return compile_kernel(behaviour)
    if step == "open" and behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if step == "open" and behaviour == "hang":
        time.sleep(600)
    if step == "close" and (behaviour == "wrong" or (behaviour == "flaky" and is_final)):
        return {"error": "element 7 differs", "status": "wrong"}
    if step != "time":
        return {"bytes": 8}
    if "FAKE_COMPILE" in os.environ and not is_final:
        time.sleep(0.01)
    log("timed")
    seconds = float(behaviour.split("~")[-is_final]) if behaviour[0].isdigit() else 1e-4
    return {"calls": 1, "seconds": seconds, "cpu_seconds": 0}


def main() -> None:
    say(hello())
    row: Json = {}
    is_final = False
    with open(CHANNEL) as requests:
        for request in map(json.loads, requests):
            row = request.get("description", row)
            is_final = is_final or request["do"] == "reopen"
            log(f"{request['do']} {row['name']}")
            say(answer(request["do"], behaviour_of(row), is_final))


if __name__ == "__main__":
    main()

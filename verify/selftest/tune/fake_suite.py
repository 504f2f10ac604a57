"""A suite that speaks the tuning requests of common/worker/protocol.hpp, with no device.

Its one axis, X, has a value for each argument:

    SECONDS                     that fast, and right
    wrong, crash, hang, unfit   always so
    flaky                       fast, but wrong when it is timed again
    SECONDS~SECONDS~...         the first in the search, and the others to the finals' processes
    SECONDS:tail                wrong on other shapes
    SECONDS:idle                X makes no difference to it
    SECONDS:FAULT@STEP          fails the first such request of the whole log, or with @STEP*N the
                                first N; FAULT is oom, crash, killed, hang or wrong

--billion is a space of nine axes instead, of which FAKE_IDLE names those that make no difference.

FAKE_LOG gets a line for each request. FAKE_DEVICE and FAKE_SOURCE name the device and the sources,
FAKE_GPU makes it a GPU, and FAKE_COMPILE is how long a compile takes. The log gets "work" all
through a compile, and "timed" as a timed burst ends. FAKE_CONTEXT is a JSON object that is added to
the context, FAKE_SKIPPED names the checks that are skipped, FAKE_VERIFY is how long other shapes
take, and FAKE_OLD makes it a suite that lacks the newer requests.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

CHANNEL = 3
LOG = os.open(os.environ.get("FAKE_LOG", os.devnull), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
BEHAVIOURS = [word for word in sys.argv[1:] if not word.startswith("--")]
IS_HUGE = "--billion" in sys.argv
IDLE = os.environ.get("FAKE_IDLE", "")
NEWER_REQUESTS = "verify", "sanitize", "idle_names", "skipped_checks"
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
    context |= json.loads(os.environ.get("FAKE_CONTEXT", "{}"))
    return {"protocol": 1, "context": context, "spaces": [space]}


def behaviour_of(row: Json) -> str:
    values = [int(axis["text"]) for axis in row["tuning"]]
    if IS_HUGE:
        used = [value for name, value in zip("ABCDEFGHI", values, strict=True) if name not in IDLE]
        return str(1e-3 * (1 + sum((value - 4) ** 2 for value in used)))
    return BEHAVIOURS[values[0]]


def compile_kernel(behaviour: str) -> Json:
    for _ in range(round(float(os.environ.get("FAKE_COMPILE", 0)) / 0.002)):
        time.sleep(0.002)
        log("work")
    return {"error": "needs 9 TiB", "status": "left_out"} if behaviour == "unfit" else {}


def fail(fault: str) -> Json:
    if fault == "crash":
        os._exit(1)
    if fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "hang":
        time.sleep(600)
    if fault == "oom":
        return {"error": "CL_MEM_OBJECT_ALLOCATION_FAILURE", "status": "device_error"}
    return {"error": "element 7 differs", "status": "wrong"}


def is_due(occasion: str, step: str, row: Json) -> bool:
    failing_step, _, times = occasion.partition("*")
    if step != failing_step:
        return False
    return Path(os.environ["FAKE_LOG"]).read_text().count(f" {step} {row['name']}\n") <= int(
        times or 1
    )


def seconds_of(behaviour: str, is_final: bool) -> float:
    first, *later = map(float, behaviour.split("~"))
    if not is_final or not later:
        return first
    events = [line.split() for line in Path(os.environ["FAKE_LOG"]).read_text().splitlines()]
    finals = list(dict.fromkeys(event[0] for event in events if event[1:2] == ["reopen"]))
    return later[finals.index(str(os.getpid())) % len(later)]


def answer(step: str, row: Json, is_final: bool) -> Json:
    behaviour, _, trait = behaviour_of(row).partition(":")
    fault, _, occasion = trait.partition("@")
    if is_due(occasion, step, row):
        return fail(fault)
    if step == "compile":
        return compile_kernel(behaviour)
    if step == "open" and behaviour in ("crash", "hang"):
        return fail(behaviour)
    if step == "close" and (behaviour == "wrong" or (behaviour == "flaky" and is_final)):
        return fail("wrong")
    if step == "verify":
        time.sleep(float(os.environ.get("FAKE_VERIFY", 0)))
        return {"error": "n:7 is wrong", "status": "wrong"} if trait == "tail" else {}
    if step == "idle_names":
        return {"names": ["X"] if trait == "idle" else list(IDLE)}
    if step != "time":
        return {"bytes": 8}
    if "FAKE_COMPILE" in os.environ and not is_final:
        time.sleep(0.01)
    log("timed")
    seconds = seconds_of(behaviour, is_final) if behaviour[0].isdigit() else 1e-4
    return {"calls": 1, "seconds": seconds, "cpu_seconds": 0}


def main() -> None:
    say(hello())
    row: Json = {}
    is_final = False
    with open(CHANNEL) as requests:
        for request in map(json.loads, requests):
            if "FAKE_OLD" in os.environ and request["do"] in NEWER_REQUESTS:
                say({"error": "no row is open"})
                continue
            if request["do"] == "skipped_checks":
                say({"skipped_checks": os.environ.get("FAKE_SKIPPED", "")})
                continue
            if request["do"] == "sanitize":
                say({"sanitizer": {}})
                continue
            row = request.get("description", row)
            is_final = is_final or request["do"] == "reopen"
            log(f"{request['do']} {row['name']}")
            say(answer(request["do"], row, is_final))


if __name__ == "__main__":
    main()

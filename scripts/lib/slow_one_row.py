"""Usage: slow_one_row.py ROW SCALE SUITE...

Stands between perf_gate and a suite, and scales the times that the suite measures for one row.
A real delay would be no exact slowdown: busy cores prolong it.
"""

import json
import os
import socket
import subprocess
import sys

WORKER_CHANNEL = 3


def relay(slowed_row: str, scale: float, suite: list[str]) -> None:
    gate = socket.socket(fileno=os.dup(WORKER_CHANNEL))
    ours, theirs = socket.socketpair()
    os.dup2(theirs.fileno(), WORKER_CHANNEL)
    with subprocess.Popen(suite, pass_fds=[WORKER_CHANNEL]), ours, ours.makefile("rb") as answers:
        theirs.close()
        os.close(WORKER_CHANNEL)
        requests = gate.makefile("rb")
        row = ""
        for answer in map(json.loads, answers):
            if "seconds" in answer and f"{row}/manual_time" == slowed_row:
                answer["seconds"] *= scale
            gate.sendall(json.dumps(answer).encode() + b"\n")
            if "progress" in answer:
                continue
            if not (request := requests.readline()):
                break
            row = json.loads(request).get("row", row)
            ours.sendall(request)


if __name__ == "__main__":
    relay(sys.argv[1], float(sys.argv[2]), sys.argv[3:])

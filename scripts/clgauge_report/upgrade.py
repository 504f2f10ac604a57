"""Brings 0.1.0's results up to date. They give a row's axes only in its name."""

import re
from typing import Any

from .rows import Run, grouped

ROW_NAME = re.compile(r"([^/]+)/([^/]+)/([^/]+)/n:([0-9]{1,20})(/.*)?")
AXIS = re.compile(r"/([^/:]+):(.*?)(?=/[^/:]+:|$)")
PLAIN_BLAS = {"incx": "1", "incy": "1", "offx": "0", "offy": "0", "off_result": "0", "queues": "1"}


def guess_parameters(axes_by_implementation: dict[str, set[str]]) -> set[str]:
    """An axis that several implementations have, and none lacks, probably defines the problem."""
    common = set.intersection(*axes_by_implementation.values())
    return common - {"wg"} if len(axes_by_implementation) > 1 else common & PLAIN_BLAS.keys()


def upgrade_entries(named_entries: list[tuple[str, dict[str, Any]]]) -> None:
    """Takes the entries of all files, so that an axis is read the same way in each of them."""
    known: dict[str, set[str]] = {}  # By operation: the parameters that newer entries state.
    old = []
    for name, entry in named_entries:
        if isinstance(entry.get("parameters"), dict):
            known.setdefault(str(entry.get("operation")), set()).update(entry["parameters"])
        elif "parameters" not in entry and (parts := ROW_NAME.fullmatch(name)):
            # The suites write a user's axis named like a parameter of every row as "axis:NAME".
            pairs = AXIS.findall(parts[5] or "")
            axes = {f"axis:{key}" if key in ("type", "n") else key: text for key, text in pairs}
            entry.update(operation=parts[1], implementation=parts[2], tuning=axes)
            entry["parameters"] = {"type": parts[3], "n": int(parts[4]), "input": "random"}
            old.append(entry)
    for operation, entries in grouped(old, lambda entry: entry["operation"]).items():
        used: dict[str, set[str]] = {}
        for entry in entries:
            used.setdefault(entry["implementation"], set()).update(entry["tuning"])
        parameters = (known.get(operation) or guess_parameters(used)) | {"input", "timer", "cache"}
        for entry in entries:
            for axis in [axis for axis in entry["tuning"] if axis in parameters]:
                entry["parameters"][axis] = entry["tuning"].pop(axis)


def upgrade_run(run: Run) -> None:
    run.axis_titles, run.omitted_from_titles = {"wg": "work-group size"}, PLAIN_BLAS
    if any(reason == "the run was interrupted" for _, reason in run.left_out):
        run.context["interrupted"] = True

"""Brings 0.1.0's results up to date. They give a row's axes only in its name."""

import re
from typing import Any

ROW_NAME = re.compile(r"([^/]+)/([^/]+)/([^/]+)/n:([0-9]{1,20})(/.*)?")
AXIS = re.compile(r"/([^/:]+):(.*?)(?=/[^/:]+:|$)")
BUILT_IN_TUNING = {"wg", "strategy", "tuning"}


def upgrade_entries(named_entries: list[tuple[str, dict[str, Any]]]) -> None:
    """An axis counts as part of the problem, so that rows which differ in it never share a plot,
    unless it is known to only tune: 0.1.0 defined it so, or a newer file says so."""
    stated = {
        (str(entry.get("operation")), axis)
        for _, entry in named_entries
        if isinstance(entry.get("tuning"), dict)
        for axis in entry["tuning"]
    }
    for name, entry in named_entries:
        if "parameters" in entry or not (parts := ROW_NAME.fullmatch(name)):
            continue
        entry.update(operation=parts[1], implementation=parts[2], tuning={})
        entry["parameters"] = {"type": parts[3], "n": int(parts[4]), "input": "random"}
        for axis, text in AXIS.findall(parts[5] or ""):
            only_tunes = axis in BUILT_IN_TUNING or (parts[1], axis) in stated
            # The suites write a user's axis named like a parameter of every row as "axis:NAME".
            key = f"axis:{axis}" if axis in ("type", "n") else axis
            entry["tuning" if only_tunes else "parameters"][key] = text

"""Reads the profile.json of perf_record; profile.html draws it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .formatting import printable
from .result_files import Json, number_in, objects_in, read_json, reading, texts_in

FORMAT_KEY = "clgauge_profile"
FORMAT = 1


@dataclass
class Times:
    """The launches of one kernel, or the transfers of one kind."""

    name: str
    count: int
    total: float
    median: float
    detail: str
    outcome: str = ""


@dataclass
class Device:
    name: str
    driver: str
    compute_units: int | None
    span: float
    idle: float


@dataclass
class Profile:
    command: str
    exit_status: int | None
    wall: float
    coverage: float | None
    devices: list[Device]
    kernels: list[Times]
    transfers: list[Times]
    builds: Times
    failed_builds: int
    notes: list[str]


def list_in(parent: Json, key: str) -> list[str]:
    items = parent.get(key) or []
    if not isinstance(items, list):
        raise ValueError(f'its "{key}" is not a list')
    return [printable(item) for item in items]


def count_in(parent: Json, key: str) -> int | None:
    return None if parent.get(key) is None else int(number_in(parent, key, least=0))


def times_of(entry: Json, detail: str = "", outcome: str = "") -> Times:
    count, total, median = (
        number_in(entry, key, least=0) for key in ("count", "total_seconds", "median_seconds")
    )
    return Times(printable(entry.get("name", "")), int(count), total, median, detail, outcome)


def kernel_of(entry: Json) -> Times:
    sizes = [
        " / ".join(filter(None, ("×".join(list_in(size, key)) for key in ("global", "local"))))
        for size in objects_in(entry, "work_sizes")
    ]
    detail = f"{sizes[0]} and {len(sizes) - 1} more" if len(sizes) > 1 else "".join(sizes)
    outcome = ""
    if case := texts_in(entry, "case"):
        mark = next((key for key in ("fault", "unconfirmed") if key in case), None)
        said = f"{mark}: {case[mark]}" if mark else f"checked: {case.get('check')}"
        outcome = f"{case.get('file')}, {said}"
    elif "why_no_case" in entry:
        outcome = f"No case: {printable(entry['why_no_case'])}"
    return times_of(entry, detail, outcome)


def transfer_of(entry: Json) -> Times:
    moved = int(number_in(entry, "bytes", least=0))
    return times_of(entry, f"{moved:,} bytes" if moved else "")


def device_of(entry: Json) -> Device:
    name, board, driver = (printable(entry.get(key, "")) for key in ("name", "board", "driver"))
    span, idle = (number_in(entry, key, least=0) for key in ("span_seconds", "idle_seconds"))
    label = f"{name} ({board})" if board else name
    return Device(label, driver, count_in(entry, "compute_units"), span, idle)


def largest_first(times: list[Times]) -> list[Times]:
    return sorted(times, key=lambda each: -each.total)


def profile_of(document: Json) -> Profile:
    if (found := document[FORMAT_KEY]) != FORMAT:
        raise ValueError(f"its {FORMAT_KEY} is {found!r}, and this version reads {FORMAT}")
    if not isinstance(document.get("builds"), dict):
        raise ValueError('it has no "builds" object')
    return Profile(
        shlex.join(list_in(document, "command")),
        count_in(document, "exit_status"),
        number_in(document, "wall_seconds", least=0),
        None if document.get("coverage") is None else number_in(document, "coverage", least=0),
        [device_of(entry) for entry in objects_in(document, "devices")],
        largest_first([kernel_of(entry) for entry in objects_in(document, "kernels")]),
        largest_first([transfer_of(entry) for entry in objects_in(document, "transfers")]),
        times_of(document["builds"]),
        count_in(document["builds"], "failed") or 0,
        list_in(document, "notes"),
    )


def is_profile(path: str) -> bool:
    """A pipe is left unread. Whoever reads a broken file next says what is wrong with it."""
    try:
        document = read_json(path) if Path(path).is_file() else None
    except (OSError, ValueError):
        return False
    return isinstance(document, dict) and FORMAT_KEY in document


def read_profiles(paths: Sequence[str]) -> list[Profile]:
    profiles = []
    for path in paths:
        with reading(path):
            document = read_json(path)
            if not isinstance(document, dict) or FORMAT_KEY not in document:
                raise ValueError("profiles and result files cannot share a page")
            profiles.append(profile_of(document))
    return profiles

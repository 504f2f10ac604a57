"""Groups rows into the panels and standings that the page shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .basics import UsageError, grouped
from .canvas import looks_of
from .reading import Row, Run, read_run, timed
from .wording import NO_BYTES, axes_text, implementation_order


def read_runs(paths: Sequence[str]) -> list[Run]:
    runs: list[Run] = []
    for path in paths:
        try:
            runs.append(read_run(path, len(runs)))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"cannot read {path}: {cause}") from error
    if len(runs) > 1:
        label_runs(runs)
    return runs


HARNESS_AXES = ("input", "timer", "cache")
PLAIN_BLAS = {"incx": "1", "incy": "1", "offx": "0", "offy": "0", "off_result": "0", "queues": "1"}


def quickest(rows: Iterable[Row]) -> Row:
    return min(rows, key=lambda row: row.seconds)


def at_largest_size(rows: Sequence[Row]) -> list[Row]:
    largest = max((row.n for row in rows), default=0)
    return [row for row in rows if row.n == largest]


def label_runs(runs: Sequence[Run]) -> None:
    """Names the runs by the first fact that tells them all apart."""
    choices = [[run.fact(key) for run in runs] for key in ("device", "driver", "git_revision")]
    choices += [[Path(run.path).stem for run in runs], [run.path for run in runs]]
    numbered = [f"run {run.index + 1}" for run in runs]
    distinct = (names for names in choices if all(names) and len(set(names)) == len(runs))
    for run, label in zip(runs, next(distinct, numbered), strict=True):
        run.label = label


def by_line(rows: Iterable[Row]) -> list[list[Row]]:
    """One group for each implementation of each run."""
    groups = grouped(rows, lambda row: (implementation_order(row.implementation), row.run.index))
    return [groups[key] for key in sorted(groups)]


@dataclass
class Panel:
    """The rows that do the same job at each size, and so share their plots."""

    operation: str
    type: str
    settings: tuple[tuple[str, str], ...]
    rows: list[Row]

    @property
    def unusual_settings(self) -> str:
        return axes_text(item for item in self.settings if item not in PLAIN_BLAS.items())

    @property
    def swept_axes(self) -> list[str]:
        """The axes on which some implementation tried several values."""
        return sorted(
            {
                axis
                for line in by_line(timed(self.rows))
                for axis in {axis for row in line for axis in row.axes}
                if len({row.axes.get(axis) for row in line}) > 1
            }
        )


def panels_of(rows: Sequence[Row]) -> list[Panel]:
    """Splits one operation's rows. An axis that only some implementations have tunes them."""
    carried = [
        {axis for row in own for axis in row.axes}
        for own in grouped(rows, lambda row: row.implementation).values()
    ]
    common = set.intersection(*carried)
    shared = common - {"wg"} if len(carried) > 1 else common & PLAIN_BLAS.keys()
    shared |= set(HARNESS_AXES)
    groups = grouped(
        rows, lambda row: (row.type, tuple(item for item in row.axes.items() if item[0] in shared))
    )
    return [Panel(rows[0].operation, *key, members) for key, members in groups.items()]


@dataclass
class Standing:
    """An operation's best row in one run, and the best of each rival at that very job."""

    panel: Panel
    best: Row
    rivals: list[Row]


def standing_in(run: Run, panels: Iterable[Panel]) -> Standing | None:
    def merit(row: Row) -> tuple[bool, bool, float]:
        is_uncached = bool(row.bytes) and not row.may_fit_in_cache
        return (row.data_path != "host", is_uncached, (row.bytes or row.flops or 1) / row.seconds)

    standings = []
    for panel in panels:
        own = [row for row in timed(panel.rows) if row.run is run]
        if own:
            on_device = [row for row in own if row.data_path != "host"]
            best = max(at_largest_size(on_device or own), key=merit)
            entrants = [quickest(line) for line in by_line(r for r in own if r.n == best.n)]
            rivals = [row for row in entrants if row.implementation != best.implementation]
            standings.append(Standing(panel, best, rivals))
    return max(standings, key=lambda standing: merit(standing.best), default=None)


class Results:
    """Everything that was read, by operation."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.rows = [row for run in runs for row in run.rows]
        self.failed = [row for row in self.rows if row.failure is not None]
        self.operations = {
            name: panels_of(rows)
            for name, rows in sorted(grouped(self.rows, lambda row: row.operation).items())
        }
        self.standings = [
            standing
            for panels in self.operations.values()
            for run in runs
            if (standing := standing_in(run, panels))
        ]
        self.looks = looks_of({row.implementation for row in self.rows})

    def standings_by_path(self) -> list[tuple[str, list[Standing]]]:
        """Device memory first. The operations that move no bytes have the path NO_BYTES."""
        groups = grouped(self.standings, lambda s: s.best.data_path if s.best.bytes else NO_BYTES)
        return sorted(
            groups.items(), key=lambda item: (item[0] == NO_BYTES, item[0] == "host", item[0])
        )

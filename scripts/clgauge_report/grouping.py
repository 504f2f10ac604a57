"""Groups rows into the panels of plots and the overview's comparisons."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .canvas import implementation_order, looks_of
from .formatting import NO_BYTES, axes_text, joined
from .rows import Kernel, Row, Run, grouped, timed

MAX_CAPTION_LENGTH = 32  # What fits in a plot's title, after the operation and type.


def fastest(rows: Iterable[Row]) -> Row:
    return min(rows, key=lambda row: row.seconds)


def by_line(rows: Iterable[Row]) -> list[list[Row]]:
    """One group for each implementation of each run."""
    groups = grouped(rows, lambda row: (implementation_order(row.implementation), row.run.index))
    return [groups[key] for key in sorted(groups)]


def varying(settings: Sequence[Mapping[str, object]]) -> set[str]:
    axes = {axis for each in settings for axis in each}
    return {axis for axis in axes if len({each.get(axis) for each in settings}) > 1}


class Panel:
    """Rows that solve the same problem at several sizes, and so share their plots."""

    def __init__(self, rows: list[Row], varying_parameters: set[str]) -> None:
        first = rows[0]
        self.operation, self.type = first.operation, first.type
        self.rows = rows
        self.settings = axes_text(first.parameters | first.mode)
        shown = first.parameters
        self.is_abridged = False
        if len(axes_text(shown)) > MAX_CAPTION_LENGTH:
            shown = {axis: value for axis, value in shown.items() if axis in varying_parameters}
            self.is_abridged = shown != first.parameters
        self.caption = axes_text(shown | first.mode)
        self.title = joined(self.operation, self.type, self.caption)
        self.has_one_size = all(row.shape == first.shape for row in rows)
        shapes = [row.shape for row in rows]
        shape_axes = dict.fromkeys(axis for shape in shapes for axis in shape)
        self.varying_shape_axes = [axis for axis in shape_axes if axis in varying(shapes)]
        # The tuning axes on which some implementation tried several values.
        sweeps = (varying([row.tuning for row in line]) for line in by_line(timed(rows)))
        self.swept_axes = sorted({axis for axes in sweeps for axis in axes})

    def kernels(self) -> list[tuple[Row, Kernel]]:
        """Each with the first row that launched it with those figures."""
        launches = [(row, kernel) for row in self.rows for kernel in row.kernels]
        alike = grouped(launches, lambda each: (each[0].run, each[0].implementation, each[1]))
        return [group[0] for group in alike.values()]


def panels_of(rows: Sequence[Row]) -> list[Panel]:
    """Splits one operation's rows."""
    groups = grouped(rows, lambda row: (row.type, frozenset((row.parameters | row.mode).items())))
    varying_parameters = varying([row.parameters for row in rows])
    return [Panel(members, varying_parameters) for members in groups.values()]


@dataclass
class Comparison:
    """An operation's best row in one run, and each other implementation's on the same problem."""

    panel: Panel
    best: Row
    others: list[Row]


def best_comparison(run: Run, panels: Iterable[Panel]) -> Comparison | None:
    def rank(row: Row) -> tuple[bool, bool, float]:
        is_uncached = bool(row.bytes) and not row.may_fit_in_cache
        return (row.data_path != "host", is_uncached, (row.bytes or row.flops or 1) / row.seconds)

    candidates = []
    for panel in panels:
        if rows := [row for row in timed(panel.rows) if row.run is run]:
            best = max(rows, key=lambda row: (row.data_path != "host", row.size, rank(row)))
            lines = by_line(row for row in rows if row.size == best.size)
            others = [fastest(line) for line in lines if best not in line]
            candidates.append(Comparison(panel, best, others))
    return max(candidates, key=lambda candidate: rank(candidate.best), default=None)


class Overview:
    """The comparisons of one data path, whose bars share a scale."""

    def __init__(self, path: str, comparisons: list[Comparison]) -> None:
        self.path, self.comparisons = path, comparisons
        self.rows = [row for each in comparisons for row in (each.best, *each.others)]
        self.highest_rate = max(max(row.bandwidth, row.peak_bandwidth) for row in self.rows)


class Results:
    """Everything that was read, by operation."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.rows = [row for run in runs for row in run.rows]
        self.interrupted = [run for run in runs if run.context.get("interrupted")]
        self.devices = " and ".join(
            dict.fromkeys(run.fact("device") or "Unnamed device" for run in runs)
        )
        self.looks = looks_of({row.implementation for row in self.rows})
        by_operation = grouped(self.rows, lambda row: row.operation)
        self.operations = {name: panels_of(by_operation[name]) for name in sorted(by_operation)}
        best = (best_comparison(run, panels) for panels in self.operations.values() for run in runs)
        comparisons = list(filter(None, best))
        contested = [each for each in comparisons if each.others]
        self.rivals = {
            row.implementation for each in contested for row in (each.best, *each.others)
        }
        self.best_with_flops = [each.best for each in comparisons if each.best.flops]
        by_path = grouped(
            (each for each in comparisons if not each.best.is_about_arithmetic),
            lambda each: each.best.data_path if each.best.bytes else NO_BYTES,
        )
        paths = sorted(by_path, key=lambda path: (path == NO_BYTES, path == "host", path))
        self.overviews = [Overview(path, by_path[path]) for path in paths]

"""Which of an implementation's parameters matter, from a sweep or a search over several."""

from collections.abc import Iterable
from dataclasses import dataclass

from .grouping import fastest, varying
from .rows import Row, grouped, timed


@dataclass
class Choice:
    """One value of a parameter."""

    value: str
    best: Row
    slowdown: float  # Of `best` against the fastest row of all: 1 for the winning value.
    tries: int


@dataclass
class Parameter:
    name: str
    choices: list[Choice]

    @property
    def stake(self) -> float:
        """What its worst value costs, however the other parameters are chosen."""
        return max(choice.slowdown for choice in self.choices)


@dataclass
class Search:
    """The rows that one implementation has tried on one problem."""

    best: Row
    rows: list[Row]
    parameters: list[Parameter]  # Those that matter most come first.


def settings_of(row: Row) -> dict[str, str]:
    """Each part of a value such as scan.group=256+scan.item_bytes=64 is a parameter of its own."""
    settings: dict[str, str] = {}
    for axis, value in row.tuning.items():
        if "=" in value:
            settings.update(part.partition("=")[::2] for part in value.split("+"))
        else:
            settings[axis] = value
    return settings


def parameter_of(name: str, rows: list[Row], best: Row) -> Parameter:
    by_value = grouped(rows, lambda row: settings_of(row).get(name, "default"))
    choices = []
    for value in sorted(by_value, key=lambda value: (len(value) if value.isdigit() else 0, value)):
        own_best = fastest(by_value[value])
        choices.append(
            Choice(value, own_best, own_best.seconds / best.seconds, len(by_value[value]))
        )
    return Parameter(name, choices)


def searches_in(rows: Iterable[Row]) -> list[Search]:
    """Of one panel's rows. A single parameter has its plot, which says as much."""
    searches = []
    by_problem = grouped(timed(rows), lambda row: (row.run, row.implementation, row.size_text()))
    for tried in by_problem.values():
        axes_of_settings = {axis for row in tried for axis in row.tuning if "=" in row.tuning[axis]}
        names = varying([settings_of(row) for row in tried]) - axes_of_settings
        if len(names) < 2:
            continue
        best = fastest(tried)
        parameters = [parameter_of(name, tried, best) for name in sorted(names)]
        searches.append(Search(best, tried, sorted(parameters, key=lambda each: -each.stake)))
    return searches

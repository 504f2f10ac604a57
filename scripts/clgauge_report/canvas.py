"""The colours, canvas and legend that all plots share."""

import io
import math
import warnings
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D

from .formatting import shortened
from .rows import Row, Run, timed

INK, MUTED, GRID, ALARM = "#1c2330", "#5d6675", "#e4e7ec", "#c1121f"
DASHES: tuple[Any, ...] = ("-", (0, (3.5, 2)), (0, (1, 1.6)), (0, (5, 1.5, 1, 1.5)), (0, (8, 3)))
LETTER_WIDTH = 5.3  # In points, as are all lengths in the plots.
Point = tuple[float, float]


@dataclass(frozen=True)
class Look:
    """The marker repeats what the colour says, for readers who cannot tell colours apart."""

    colour: str
    marker: str


BUILT_IN_LOOKS = {
    "boost": Look("#e08a00", "s"),
    "tuned": Look("#0b69c7", "o"),
    "kernel": Look("#b8529e", "^"),
    "pinned": Look("#00968a", "D"),
    "mapped": Look("#8c5a2b", "v"),
    "clblast": Look("#6a48c9", "P"),
    "cuda": Look("#4c9a14", "d"),
    "std": Look("#8a919c", "p"),
}
SPARE_COLOURS = ("#e0508a", "#17a9d6", "#a39400", "#123c69", "#e8603c", "#1f6b45", "#6d1f5f")


def implementation_order(name: str) -> tuple[int, str]:
    return ([*BUILT_IN_LOOKS, name].index(name), name)


def looks_of(implementations: set[str]) -> dict[str, Look]:
    """A name's hash picks its colour, so the colour is the same in each report unless taken."""
    looks = {name: look for name, look in BUILT_IN_LOOKS.items() if name in implementations}
    free: list[Look] = []
    spare = [Look(*pair) for pair in zip(SPARE_COLOURS, "h<>*8Hs", strict=True)]
    for name in sorted(implementations - looks.keys()):
        free = free or spare.copy()
        start = zlib.crc32(name.encode()) % len(spare)
        looks[name] = next(look for look in spare[start:] + spare[:start] if look in free)
        free.remove(looks[name])
    return looks


def dashes_of(run: Run) -> Any:
    return DASHES[run.index % len(DASHES)]


class Canvas:
    """A matplotlib figure, measured in points from its top left corner.

    It has no Axes: their ticks and legends cost several times as much as all that is drawn here,
    and a report has hundreds of plots.
    """

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.figure = Figure(figsize=(width / 72, height / 72), dpi=72)
        self.transform = Affine2D().scale(1, -1).translate(0, height).frozen()

    def line(self, points: Iterable[Point], colour: str, width: float = 1.5, **style: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self.figure.add_artist(
            Line2D(xs, ys, color=colour, linewidth=width, transform=self.transform, **style)
        )

    def strokes(self, ends: Iterable[tuple[Point, Point]], colour: str, width: float) -> None:
        gap = (math.nan, math.nan)
        points = [point for pair in ends for point in (*pair, gap)]
        self.line(points or [gap], colour, width, solid_capstyle="butt", zorder=1)

    def curve(self, points: Iterable[Point], look: Look, dashes: Any = "-") -> None:
        fill = look.colour if dashes == "-" else "white"
        self.line(points, look.colour, linestyle=dashes, marker=look.marker, ms=4, mfc=fill)

    def band(self, outline: Sequence[Point], colour: str) -> None:
        self.figure.add_artist(
            Polygon(outline, facecolor=colour, alpha=0.14, linewidth=0, transform=self.transform)
        )

    def text(
        self, at: Point, text: str, colour: str = MUTED, size: float = 9, **style: Any
    ) -> None:
        plain = text.replace("$", r"\$")  # Or matplotlib would read it as mathematics.
        self.figure.text(*at, plain, color=colour, size=size, transform=self.transform, **style)

    def svg(self) -> str:
        text = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        settings = {"svg.fonttype": "none", "svg.hashsalt": "clgauge-report"}
        with rc_context(settings), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Glyphs that it lacks are the viewer's to draw.
            self.figure.savefig(text, format="svg", metadata=metadata)
        return text.getvalue()[text.getvalue().index("<svg") :]


class Legend:
    """The key below a plot, wrapped to its width."""

    def __init__(self, width: float, looks: dict[str, Look], rows: Sequence[Row]) -> None:
        names = sorted({row.implementation for row in timed(rows)}, key=implementation_order)
        entries = [(name, looks[name], "-") for name in names]
        runs = [run for run in dict.fromkeys(row.run for row in rows) if run.label]
        entries += [(run.label, Look(INK, ""), dashes_of(run)) for run in runs]
        if any(row.failure for row in rows):
            entries.append(("failed", Look(ALARM, "x"), "none"))
        self.entries = []
        x, self.height = 10.0, 13.0
        for name, look, dashes in entries:
            label = shortened(name, 50)
            length = 32 + LETTER_WIDTH * len(label)
            if x + length > width and x > 10:
                x, self.height = 10, self.height + 13
            self.entries.append((x, self.height, label, look, dashes))
            x += length

    def draw(self, canvas: Canvas) -> None:
        for x, baseline, label, look, dashes in self.entries:
            y = canvas.height - self.height - 6 + baseline
            points = [(x + step, y - 3) for step in (0, 10, 20)]
            canvas.line(points, look.colour, ls=dashes, marker=look.marker, markevery=[1], ms=4)
            canvas.text((x + 24, y), label, INK)

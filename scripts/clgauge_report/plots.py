"""Draws the plots."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .canvas import ALARM, GRID, INK, LETTER_WIDTH, MUTED, Canvas, Legend, Look, Point, dashes_of
from .formatting import count, duration, figure, joined, path_title, round_figure, shortened
from .grouping import Overview, Panel, Results, by_line, fastest
from .rows import Row, grouped, timed

PLOT_WIDTH = 340


@dataclass
class Scale:
    """Maps values to the range 0 to 1."""

    low: float
    high: float
    ticks: list[tuple[float, str]]
    is_logarithmic: bool = False

    def place(self, value: float) -> float:
        convert = math.log if self.is_logarithmic else float
        span = convert(self.high) - convert(self.low)
        return (convert(value) - convert(self.low)) / span if span else 0.5


def rate_scale(values: Sequence[float]) -> Scale:
    top = max(values) * 1.08 or 1
    decade = 10.0 ** math.floor(math.log10(top / 5))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor * 6 > top)
    ticks = [step * index for index in range(int(top / step) + 1)]
    return Scale(0, top, [(tick, round_figure(tick)) for tick in ticks])


def time_scale(values: Sequence[float]) -> Scale:
    low, high = min(values) / 1.6, max(values) * 1.6
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if high / low < 150 else (1,)
    ticks = [factor * 10.0**decade for decade in decades for factor in factors]
    ticks = [tick for tick in ticks if low <= tick <= high]
    labelled = [(tick, duration(tick, round_figure)) for tick in ticks[:: len(ticks) // 9 + 1]]
    return Scale(low, high, labelled, is_logarithmic=True)


@dataclass(frozen=True)
class Metric:
    name: str
    unit: str
    at: Callable[[Row, float], float]  # The row's value, had a call taken that many seconds.
    scale: Callable[[Sequence[float]], Scale]


BANDWIDTH = Metric("bandwidth", "GB/s", lambda row, seconds: row.bytes / seconds / 1e9, rate_scale)
FLOPS = Metric("flops", "GFLOP/s", lambda row, seconds: row.flops / seconds / 1e9, rate_scale)
TIME = Metric("time", "Time per call", lambda row, seconds: seconds, time_scale)


@dataclass
class Plot:
    name: str
    description: str
    svg: str


@dataclass
class XAxis:
    name: str
    title: str
    scale: Scale
    at: Callable[[Row], float]


def size_axis(rows: Sequence[Row]) -> XAxis:
    ticks = [(float(max(n, 1)), count(n)) for n in sorted({row.n for row in rows})]
    scale = Scale(ticks[0][0], ticks[-1][0], ticks, is_logarithmic=True)
    return XAxis("size", "elements", scale, lambda row: max(row.n, 1))


def sweep_axis(rows: Sequence[Row], axis: str) -> XAxis:
    def value_of(row: Row) -> str:
        return row.tuning.get(axis, "default")

    def natural_order(value: str) -> tuple[int, str]:
        return (len(value) if value.isdigit() else 0, value)

    values = sorted({value_of(row) for row in rows}, key=natural_order)
    ticks = [(float(index), shortened(value, 15)) for index, value in enumerate(values)]
    title = f"{rows[0].run.axis_titles.get(axis, axis)}, at {count(rows[0].n)} elements"
    scale = Scale(0, len(values) - 1, ticks)
    return XAxis(axis, title, scale, lambda row: values.index(value_of(row)))


class LinePlot:
    """One line for each implementation and run, through the fastest row at each place."""

    LEFT, RIGHT, TOP, BOTTOM = 46, PLOT_WIDTH - 10, 42, 196

    def __init__(self, rows: Sequence[Row], x_axis: XAxis, metric: Metric) -> None:
        self.rows, self.x_axis, self.metric = rows, x_axis, metric
        self.lines = [
            [fastest(tried) for _, tried in sorted(grouped(line, x_axis.at).items())]
            for line in by_line(timed(rows))
        ]
        shown = [row for line in self.lines for row in line]
        limits = (row.limit for row in shown if metric is BANDWIDTH)
        self.limits = [limit for limit in dict.fromkeys(limits) if limit]
        values = [metric.at(row, end) for row in shown for end in (row.fastest, row.slowest)]
        self.scale = metric.scale(values + [limit.bandwidth / 1e9 for limit in self.limits])

    def x(self, value: float) -> float:
        return self.LEFT + 16 + (self.RIGHT - self.LEFT - 32) * self.x_axis.scale.place(value)

    def y(self, value: float) -> float:
        return self.BOTTOM - (self.BOTTOM - self.TOP) * self.scale.place(value)

    def point(self, row: Row, seconds: float) -> Point:
        return self.x(self.x_axis.at(row)), self.y(self.metric.at(row, seconds))

    def draw_cache_zone(self, canvas: Canvas) -> None:
        places = {
            is_cached: [self.x(self.x_axis.at(row)) for row in rows]
            for is_cached, rows in grouped(timed(self.rows), lambda r: r.may_fit_in_cache).items()
        }
        if self.metric is not BANDWIDTH or True not in places:
            return
        last = max(places[True])
        beyond = [x for x in places.get(False, []) if x > last]
        edge = (last + min(beyond)) / 2 if beyond else self.RIGHT
        middle = (self.TOP + self.BOTTOM) / 2
        canvas.strokes([((self.LEFT, middle), (edge, middle))], "#f5f6f8", self.BOTTOM - self.TOP)
        canvas.text((self.RIGHT, self.TOP - 10), "shaded: may fit in cache", size=8, ha="right")

    def draw_axes(self, canvas: Canvas) -> None:
        grid = []
        for value, label in self.scale.ticks:
            grid.append(((self.LEFT, self.y(value)), (self.RIGHT, self.y(value))))
            canvas.text((self.LEFT - 5, self.y(value) + 3), label, ha="right")
        canvas.strokes(grid, GRID, 0.7)
        marks: list[tuple[Point, Point]] = [((self.LEFT, self.BOTTOM), (self.RIGHT, self.BOTTOM))]
        free_up_to = math.inf
        for value, label in reversed(self.x_axis.scale.ticks):
            x, half = self.x(value), LETTER_WIDTH * len(label) / 2
            marks.append(((x, self.BOTTOM), (x, self.BOTTOM + 3)))
            x = min(x, PLOT_WIDTH - half - 2)
            if x + half + 6 < free_up_to:
                canvas.text((x, self.BOTTOM + 14), label, ha="center")
                free_up_to = x - half
        canvas.strokes(marks, MUTED, 0.7)
        middle = (self.LEFT + self.RIGHT) / 2
        canvas.text((middle, self.BOTTOM + 27), shortened(self.x_axis.title, 54), ha="center")
        canvas.text((10, self.TOP - 10), self.metric.unit)

    def draw_limits(self, canvas: Canvas) -> None:
        free_from = -math.inf
        for limit in sorted(self.limits, key=lambda limit: -limit.bandwidth):
            y = self.y(limit.bandwidth / 1e9)
            canvas.line([(self.LEFT, y), (self.RIGHT, y)], INK, 0.7, ls=dashes_of(limit.run))
            if y > free_from:
                label = f"limit {figure(limit.bandwidth / 1e9)}"
                canvas.text((self.LEFT + 3, y - 3), label, INK, size=8)
                free_from = y + 10

    def draw_line(self, canvas: Canvas, line: list[Row], look: Look) -> None:
        best = [self.point(row, row.fastest) for row in line]
        worst = [self.point(row, row.slowest) for row in line]
        if len(line) > 1:
            canvas.band(best + worst[::-1], look.colour)
        else:
            canvas.strokes([(best[0], worst[0])], look.colour, 1)
        canvas.curve([self.point(row, row.seconds) for row in line], look, dashes_of(line[0].run))

    def svg(self, title: str, looks: dict[str, Look]) -> str:
        legend = Legend(PLOT_WIDTH, looks, self.rows)
        canvas = Canvas(PLOT_WIDTH, self.BOTTOM + 36 + legend.height)
        canvas.text((10, 16), shortened(title, 54), INK, size=10, weight="bold")
        self.draw_cache_zone(canvas)
        self.draw_axes(canvas)
        self.draw_limits(canvas)
        for line in self.lines:
            self.draw_line(canvas, line, looks[line[0].implementation])
        if failed := [row for row in self.rows if row.failure]:
            crosses = [(self.x(self.x_axis.at(row)), self.BOTTOM) for row in failed]
            canvas.line(crosses, ALARM, linestyle="none", marker="x", ms=7, mew=1.8)
        legend.draw(canvas)
        return canvas.svg()


def plots_of(panel: Panel, looks: dict[str, Look]) -> Iterator[Plot]:
    rows = timed(panel.rows)
    if not rows:
        return
    metrics = [TIME]
    if any(row.bytes for row in rows):
        metrics.insert(0, BANDWIDTH)
    elif any(row.flops for row in rows):
        metrics.insert(0, FLOPS)
    views = [(panel.rows, size_axis(panel.rows), metric) for metric in metrics]
    for axis in panel.swept_axes:
        swept = {row.implementation for row in rows if axis in row.tuning}
        candidates = [row for row in panel.rows if row.implementation in swept]
        largest = max(row.n for row in timed(candidates))
        sweep = [row for row in candidates if row.n == largest]
        views.append((sweep, sweep_axis(sweep, axis), metrics[0]))
    problem = joined(panel.operation, panel.type, panel.settings)
    for shown, x_axis, metric in views:
        yield Plot(
            f"{panel.title} {metric.name}{'' if x_axis.name == 'size' else ' by ' + x_axis.name}",
            f"{problem}: {metric.name} against {x_axis.title}",
            LinePlot(shown, x_axis, metric).svg(panel.title, looks),
        )


def overview_plot(results: Results, overview: Overview) -> Plot:
    """The bars that open the page, as a picture of their own."""
    width, left, right, top, pitch = 620, 190, 500, 52, 15
    legend = Legend(width, results.looks, overview.rows)
    canvas = Canvas(width, top + pitch * len(overview.comparisons) + legend.height + 8)
    title = f"{path_title(overview.path)}: {results.devices}"
    title += " (interrupted run)" if results.interrupted else ""
    canvas.text((10, 18), shortened(title, 90), INK, size=11, weight="bold")
    note = "Bar: the best implementation at the largest size. Marks: the others. Line: the limit."
    is_starred = any(each.best.may_fit_in_cache for each in overview.comparisons)
    canvas.text((10, 33), f"{note} * May fit in cache." if is_starred else note)

    def x(row: Row) -> float:
        return left + (right - left) * row.bandwidth / overview.highest_rate

    for index, comparison in enumerate(overview.comparisons):
        best, y = comparison.best, top + pitch * index
        name = joined(best.operation, best.run.label or best.type)
        canvas.text((left - 8, y + 3), shortened(name, 34), INK, ha="right")
        canvas.strokes([((left, y), (right, y))], "#f0f2f5", 9)
        canvas.strokes([((left, y), (x(best), y))], results.looks[best.implementation].colour, 9)
        if limit := best.limit:
            canvas.strokes([((x(limit), y - pitch / 2), (x(limit), y + pitch / 2))], INK, 1)
        for row in comparison.others:
            look = results.looks[row.implementation]
            canvas.line([(x(row), y)], look.colour, marker=look.marker, ms=7, mec="white", mew=0.8)
        canvas.text((right + 76, y + 3), best.rate_text(), INK, ha="right")
        canvas.text((width - 10, y + 3), best.percent_of_limit(), ha="right")
    legend.draw(canvas)
    return Plot(f"overview {overview.path}", title, canvas.svg())

"""Draws the plots."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .canvas import ALARM, INK, Canvas, Legend, Look, Point, dashes_of
from .formatting import count, figure, joined, path_title, shortened
from .frame import PLOT_WIDTH, Frame
from .grouping import Overview, Panel, Results, by_line, fastest
from .roofline import panel_roofline, rows_on_roofline, run_roofline
from .rows import Row, grouped, timed
from .scales import Scale, rate_scale, time_scale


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
    says_more_than_table: bool = True  # The page leaves out the others.


@dataclass
class XAxis:
    name: str
    title: str
    scale: Scale
    at: Callable[[Row], float]


def size_axis(panel: Panel) -> XAxis:
    axes = ["n"] if panel.type else panel.varying_shape_axes
    if len(axes) == 1 and all(row.shape.get(axes[0], -1) >= 0 for row in panel.rows):
        values = sorted({row.shape[axes[0]] for row in panel.rows})
        ticks = [(float(max(value, 1)), count(value)) for value in values]
        scale = Scale(ticks[0][0], ticks[-1][0], ticks, is_logarithmic=True)
        title = "elements" if panel.type else axes[0]
        return XAxis("size", title, scale, lambda row: max(row.shape[axes[0]], 1))

    # Several axes have no common scale, so the shapes stand side by side, from small to large.
    def label_of(row: Row) -> str:
        return "×".join(count(row.shape[axis]) if axis in row.shape else "-" for axis in axes)

    labels = list(dict.fromkeys(map(label_of, sorted(panel.rows, key=lambda row: row.size))))
    ticks = [(float(index), shortened(label, 23)) for index, label in enumerate(labels)]
    title = " × ".join(axes) or panel.rows[0].size_text() or "its one shape"
    scale = Scale(0, len(labels) - 1, ticks)
    return XAxis("size", title, scale, lambda row: labels.index(label_of(row)))


def sweep_axis(rows: Sequence[Row], axis: str) -> XAxis:
    def value_of(row: Row) -> str:
        return row.tuning.get(axis, "default")

    def natural_order(value: str) -> tuple[int, str]:
        return (len(value) if value.isdigit() else 0, value)

    values = sorted({value_of(row) for row in rows}, key=natural_order)
    ticks = [(float(index), shortened(value, 15)) for index, value in enumerate(values)]
    size = rows[0].size_text() + (" elements" if rows[0].type else "")
    title = ("work-group size" if axis == "wg" else axis) + (f", at {size}" if size else "")
    scale = Scale(0, len(values) - 1, ticks)
    return XAxis(axis, title, scale, lambda row: values.index(value_of(row)))


class LinePlot(Frame):
    """One line for each implementation and run, through the fastest row at each place."""

    def __init__(self, rows: Sequence[Row], x_axis: XAxis, metric: Metric) -> None:
        self.rows, self.x_axis, self.metric = rows, x_axis, metric
        self.lines = [
            [fastest(tried) for _, tried in sorted(grouped(line, x_axis.at).items())]
            for line in by_line(timed(rows))
        ]
        shown = [row for line in self.lines for row in line]
        limits = ((row.run, row.peak_bandwidth / 1e9) for row in shown if metric is BANDWIDTH)
        self.limits = [(run, limit) for run, limit in dict.fromkeys(limits) if limit]
        values = [metric.at(row, end) for row in shown for end in (row.fastest, row.slowest)]
        super().__init__(x_axis.scale, metric.scale(values + [limit for _, limit in self.limits]))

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
        edge = (last + min(beyond)) / 2 if beyond else self.right
        middle = (self.TOP + self.bottom) / 2
        canvas.strokes([((self.LEFT, middle), (edge, middle))], "#f5f6f8", self.bottom - self.TOP)
        canvas.text((self.right, self.TOP - 10), "shaded: may fit in cache", size=8, ha="right")

    def draw_limits(self, canvas: Canvas) -> None:
        free_from = -math.inf
        for run, limit in sorted(self.limits, key=lambda each: -each[1]):
            y = self.y(limit)
            canvas.line([(self.LEFT, y), (self.right, y)], INK, 0.7, ls=dashes_of(run))
            if y > free_from:
                label = f"limit {figure(limit)}"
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
        canvas = self.start(title, legend)
        self.draw_cache_zone(canvas)
        self.draw_axes(canvas, self.x_axis.title, self.metric.unit)
        self.draw_limits(canvas)
        for line in self.lines:
            self.draw_line(canvas, line, looks[line[0].implementation])
        if failed := [row for row in self.rows if row.failure]:
            crosses = [(self.x(self.x_axis.at(row)), self.bottom) for row in failed]
            canvas.line(crosses, ALARM, linestyle="none", marker="x", ms=7, mew=1.8)
        legend.draw(canvas)
        return canvas.svg()


def plots_of(panel: Panel, looks: dict[str, Look]) -> Iterator[Plot]:
    rows = timed(panel.rows)
    if not rows:
        return
    metrics = [TIME]
    if any(row.is_about_arithmetic for row in rows):
        metrics.insert(0, FLOPS)
    elif any(row.bytes for row in rows):
        metrics.insert(0, BANDWIDTH)
    views = [(panel.rows, size_axis(panel), metric) for metric in metrics]
    for axis in panel.swept_axes:
        swept = {row.implementation for row in rows if axis in row.tuning}
        candidates = [row for row in panel.rows if row.implementation in swept]
        largest = max(row.size for row in timed(candidates))
        sweep = [row for row in candidates if row.size == largest]
        views.append((sweep, sweep_axis(sweep, axis), metrics[0]))
    problem = joined(panel.operation, panel.type, panel.settings)
    for shown, x_axis, metric in views:
        yield Plot(
            f"{panel.title} {metric.name}{'' if x_axis.name == 'size' else ' by ' + x_axis.name}",
            f"{problem}: {metric.name} against {x_axis.title}",
            LinePlot(shown, x_axis, metric).svg(panel.title, looks),
            shown is not panel.rows or not panel.has_one_size,
        )
    if points := rows_on_roofline(rows):
        svg = panel_roofline(points, panel.title, looks)
        yield Plot(f"{panel.title} roofline", f"{problem}: roofline", svg, len(points) > 1)


def run_rooflines(results: Results) -> Iterator[Plot]:
    """For each run, the best row of each operation."""
    by_run = grouped(rows_on_roofline(results.best_with_flops), lambda row: row.run)
    for run, rows in by_run.items():
        title = f"Roofline: {run.label or results.devices}"
        yield Plot(f"roofline {run.label}", title, run_roofline(rows, title, results.looks))


def overview_plot(results: Results, overview: Overview) -> Plot:
    """The bars that open the page, as a picture of their own."""
    width, left, right, top, pitch = 620, 190, 500, 52, 15
    legend = Legend(width, results.looks, overview.rows)
    canvas = Canvas(width, top + pitch * len(overview.comparisons) + legend.height + 8)
    title = f"{path_title(overview.path)}: {results.devices}"
    title += " (interrupted run)" if results.interrupted else ""
    canvas.text((10, 18), shortened(title, 90), INK, size=11, weight="bold")
    note = "Bar: the best implementation at the largest size. Marks: the others."
    note += " Line: the limit." if any(row.peak_bandwidth for row in overview.rows) else ""
    is_starred = any(each.best.may_fit_in_cache for each in overview.comparisons)
    canvas.text((10, 33), f"{note} * May fit in cache." if is_starred else note)

    def x(bandwidth: float) -> float:
        return left + (right - left) * bandwidth / overview.highest_rate

    for index, comparison in enumerate(overview.comparisons):
        best, y = comparison.best, top + pitch * index
        name = joined(best.operation, best.run.label or best.type)
        canvas.text((left - 8, y + 3), shortened(name, 34), INK, ha="right")
        canvas.strokes([((left, y), (right, y))], "#f0f2f5", 9)
        colour = results.looks[best.implementation].colour
        canvas.strokes([((left, y), (x(best.bandwidth), y))], colour, 9)
        if limit := best.peak_bandwidth:
            canvas.strokes([((x(limit), y - pitch / 2), (x(limit), y + pitch / 2))], INK, 1)
        for row in comparison.others:
            look = results.looks[row.implementation]
            canvas.line(
                [(x(row.bandwidth), y)], look.colour, marker=look.marker, ms=7, mec="white", mew=0.8
            )
        canvas.text((right + 76, y + 3), best.bandwidth_text(), INK, ha="right")
        canvas.text((width - 10, y + 3), best.percent_of_bandwidth(), ha="right")
    legend.draw(canvas)
    return Plot(f"overview {overview.path}", title, canvas.svg())

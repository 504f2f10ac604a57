"""Draws rows' GFLOP/s against their flops per byte, below the roof that the device's peaks make."""

from collections.abc import Iterable, Sequence

from .canvas import INK, LETTER_WIDTH, Canvas, Legend, Look, Point, dashes_of
from .formatting import figure, shortened
from .frame import Frame
from .rows import Row, Run
from .scales import log_scale


def rows_on_roofline(rows: Iterable[Row]) -> list[Row]:
    return [
        row
        for row in rows
        if row.flops and row.bytes and row.data_path == "device"
        if row.peak_bandwidth and row.run.peak_flops
    ]


class Roofline(Frame):
    def __init__(self, rows: Sequence[Row], **size: int) -> None:
        self.rows = rows
        self.runs = list(dict.fromkeys(row.run for row in rows))
        corners = [
            (peak / run.peak_bandwidth["device"], peak / 1e9)
            for run in self.runs
            for peak in run.peak_flops.values()
        ]
        # Both the slope and the flat parts of each roof are in view, wherever the rows lie.
        intensities = [row.flops / row.bytes for row in rows]
        intensities += [corner * factor for corner, _ in corners for factor in (1 / 8, 8)]
        x_scale = log_scale(intensities)
        rates = [row.flops_per_second / 1e9 for row in rows] + [peak for _, peak in corners]
        rates += [x_scale.low * run.peak_bandwidth["device"] / 1e9 for run in self.runs]
        super().__init__(x_scale, log_scale(rates), **size)

    def point(self, row: Row) -> Point:
        return self.x(row.flops / row.bytes), self.y(row.flops_per_second / 1e9)

    def draw_roof(self, canvas: Canvas, run: Run) -> None:
        bandwidth, least = run.peak_bandwidth["device"] / 1e9, self.x_scale.low
        start = (self.x(least), self.y(least * bandwidth))
        has_labels = run is self.runs[0]  # Those of several runs would overlap.
        peaks = sorted(run.peak_flops.items(), key=lambda each: -each[1])
        for index, (precision, flops) in enumerate(peaks):
            peak = flops / 1e9
            corner = (self.x(peak / bandwidth), self.y(peak))
            points = [corner, (self.right, corner[1])]
            canvas.line(points if index else [start, *points], INK, 1, ls=dashes_of(run))
            if has_labels:
                at = (self.right, corner[1] + (10 if index else -3))
                canvas.text(at, f"{precision} {figure(peak)}", INK, size=8, ha="right")
        if has_labels:
            at = (self.LEFT + 3, self.TOP + 9)
            canvas.text(at, f"slope: memory, {figure(bandwidth)} GB/s", INK, size=8)

    def draw_names(self, canvas: Canvas) -> None:
        """To the right of each point, and lower where that place is taken."""
        taken: list[tuple[float, float, float]] = []
        for row in sorted(self.rows, key=lambda row: -row.flops_per_second):
            name = shortened(row.operation, 24)
            (x, y), width = self.point(row), LETTER_WIDTH * len(name)
            left = x + 7 if x + 7 + width < self.width else x - 7 - width
            while any(
                left < end and start < left + width and y < at + 9 for start, end, at in taken
            ):
                y += 3
            taken.append((left, left + width, y))
            canvas.text((left, y + 3), name, INK)

    def draw(self, title: str, looks: dict[str, Look]) -> Canvas:
        legend = Legend(self.width, looks, self.rows)
        canvas = self.start(title, legend)
        self.draw_axes(canvas, "flops per byte", "GFLOP/s")
        for run in self.runs:
            self.draw_roof(canvas, run)
        for row in self.rows:
            look = looks[row.implementation]
            fill = "white" if row.may_fit_in_cache else look.colour
            canvas.line([self.point(row)], look.colour, marker=look.marker, ms=5, mfc=fill)
        if any(row.may_fit_in_cache for row in self.rows):
            canvas.text((self.right, self.TOP - 10), "hollow: may fit in cache", size=8, ha="right")
        legend.draw(canvas)
        return canvas


def panel_roofline(rows: Sequence[Row], title: str, looks: dict[str, Look]) -> str:
    return Roofline(rows).draw(title, looks).svg()


def run_roofline(rows: Sequence[Row], title: str, looks: dict[str, Look]) -> str:
    """Larger, and with the name of each row's operation."""
    plot = Roofline(rows, width=560, bottom=270)
    canvas = plot.draw(title, looks)
    plot.draw_names(canvas)
    return canvas.svg()

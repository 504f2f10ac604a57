"""The title, axes and legend of a plot."""

import math

from .canvas import GRID, INK, LETTER_WIDTH, MUTED, Canvas, Legend, Point
from .formatting import shortened
from .scales import Scale

PLOT_WIDTH = 340


class Frame:
    LEFT, TOP = 46, 42

    def __init__(
        self, x_scale: Scale, y_scale: Scale, width: int = PLOT_WIDTH, bottom: int = 196
    ) -> None:
        self.x_scale, self.y_scale = x_scale, y_scale
        self.width, self.right, self.bottom = width, width - 10, bottom

    def x(self, value: float) -> float:
        return self.LEFT + 16 + (self.right - self.LEFT - 32) * self.x_scale.place(value)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.TOP) * self.y_scale.place(value)

    def draw_axes(self, canvas: Canvas, x_title: str, y_title: str) -> None:
        grid = []
        for value, label in self.y_scale.ticks:
            grid.append(((self.LEFT, self.y(value)), (self.right, self.y(value))))
            canvas.text((self.LEFT - 5, self.y(value) + 3), label, ha="right")
        canvas.strokes(grid, GRID, 0.7)
        marks: list[tuple[Point, Point]] = [((self.LEFT, self.bottom), (self.right, self.bottom))]
        free_up_to = math.inf
        for value, label in reversed(self.x_scale.ticks):
            x, half = self.x(value), LETTER_WIDTH * len(label) / 2
            marks.append(((x, self.bottom), (x, self.bottom + 3)))
            x = min(x, self.width - half - 2)
            if x + half + 6 < free_up_to:
                canvas.text((x, self.bottom + 14), label, ha="center")
                free_up_to = x - half
        canvas.strokes(marks, MUTED, 0.7)
        middle = (self.LEFT + self.right) / 2
        canvas.text((middle, self.bottom + 27), shortened(x_title, 54), ha="center")
        canvas.text((10, self.TOP - 10), y_title)

    def start(self, title: str, legend: Legend) -> Canvas:
        canvas = Canvas(self.width, self.bottom + 36 + legend.height)
        canvas.text(
            (10, 16), shortened(title, 54 * self.width // PLOT_WIDTH), INK, size=10, weight="bold"
        )
        return canvas

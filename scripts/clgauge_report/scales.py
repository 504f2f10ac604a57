"""The scales of the plots' axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .formatting import duration, round_figure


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


def log_scale(values: Sequence[float], label: Callable[[float], str] = round_figure) -> Scale:
    low, high = min(values) / 1.6, max(values) * 1.6
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if high / low < 150 else (1,)
    ticks = [factor * 10.0**decade for decade in decades for factor in factors]
    ticks = [tick for tick in ticks if low <= tick <= high]
    labelled = [(tick, label(tick)) for tick in ticks[:: len(ticks) // 9 + 1]]
    return Scale(low, high, labelled, is_logarithmic=True)


def time_scale(values: Sequence[float]) -> Scale:
    return log_scale(values, lambda seconds: duration(seconds, round_figure))

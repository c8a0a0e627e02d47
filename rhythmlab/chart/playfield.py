"""Where the circles, sliders and spinners of a chart are, on a field of 512 by 384 pixels.

A chart keeps them in its `extra` columns `x` and `y`. A slider has an end, and may have `curve`,
`pixels` (its length), `slides` (1, or more if it turns back) and `tick_pixels`. A spinner has the
kind "spinner". A point is a complex number, x + y·j, and times are milliseconds of song time.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.curves import CURVE, Curve
from rhythmlab.chart.model import Chart
from rhythmlab.errors import RhythmLabError

WIDTH, HEIGHT = 512, 384
CENTRE = complex(WIDTH / 2, HEIGHT / 2)
COLUMNS = ("x", "y", "curve", "slides", "pixels", "tick_pixels", "new_combo")
STACK_PIXELS = 3
"""Objects that are nearer than this, and soon after each other, form a stack."""
MOST_TICKS = 500_000
"""Of a chart, with its sliders' repeats."""


class Tick(NamedTuple):
    """A moment at which a slider must be held: a tick on its way, or a repeat, where it turns."""

    time: float
    is_repeat: bool


@dataclass(slots=True)
class Target:
    """One circle, slider or spinner."""

    kind: str
    time: float
    end: float
    head: complex
    """Its centre, stacked."""
    curve: Curve | None = None
    """A slider's path before stacking. `on_curve` gives its true places."""
    slides: int = 1
    ticks: list[Tick] = field(default_factory=list)
    stack: int = 0
    """How many steps up and left it is moved, so that the objects below it show."""

    def on_curve(self, share: float) -> complex:
        """The point at a share of the way from its head to the far end of its path."""
        if self.curve is None:
            return self.head
        return self.head + (self.curve.at(share) - self.curve.points[0])

    def ball(self, time: float) -> complex:
        """Where the cursor should be at a time: a slider's ball, or else the centre."""
        if time <= self.time or self.curve is None:
            return self.head
        if time >= self.end:
            return self.on_curve(self.slides % 2)
        slides_done = self.slides * (time - self.time) / (self.end - self.time)
        return self.on_curve(1 - abs(slides_done % 2 - 1))  # To and fro.

    @property
    def tail_time(self) -> float:
        """When stable checks a slider's end: 36 ms early, but not before its middle."""
        length = whole_ms(self.end - self.time)
        return self.time + max(length - 36, length // 2)


class Playfield:
    """A chart's objects, with the size and the approach time that its `meta` gives them."""

    def __init__(self, chart: Chart) -> None:
        if not {"x", "y"} <= chart.extra.keys():
            raise RhythmLabError(
                f"{chart.title!r} does not say where its notes are, so they cannot be aimed at. "
                "Use an osu!standard map, or give the chart the columns x and y."
            )
        self.radius = (54.4 - 4.48 * _setting(chart, "cs", 4, 0, 12)) * 1.00041
        """In pixels. The last factor is an allowance that osu! makes."""
        rate = _setting(chart, "ar", 7, -10, 11)
        usual_ms = whole_ms(np.interp(rate, (-10, 5, 11), (3000, 1200, 300)).item())
        self.approach_ms = usual_ms / _setting(chart, "pace", 1, 0.01, 100)
        """How long before its time an object appears."""
        self.targets = _targets(chart)
        stack = _stack_old if _setting(chart, "version", 14, 0, 999) < 6 else _stack
        stack(self.targets, self.approach_ms * _setting(chart, "stack_leniency", 0.7, 0, 1) + 1e-6)
        for target in self.targets:
            target.head -= target.stack * self.radius / 10 * (1 + 1j)
        self.heads = np.array([target.head for target in self.targets], dtype=complex)
        self.kinds = np.array([target.kind for target in self.targets], dtype=object)

    @cached_property
    def tails(self) -> NDArray[np.complex128]:
        """Where each object ends."""
        return np.array([target.ball(target.end) for target in self.targets], dtype=complex)

    def sample_times(self, start: float, stop: float, rate: float) -> NDArray[np.float64]:
        """When to record a cursor, from `start` until before `stop`, all in seconds.

        As in osu!, that is 60 times a real second, and whenever a slider is checked.
        """
        step = rate / 60
        frames = np.arange(math.floor(start / step), math.ceil(stop / step) + 1) * step
        first, last = np.searchsorted(self._check_times, [start - 1, stop + 1])
        times = np.unique(np.append(frames, self._check_times[first:last]).round(6))
        return np.asarray(times[(start <= times) & (times < stop)])

    @cached_property
    def _check_times(self) -> NDArray[np.float64]:
        sliders = [target for target in self.targets if target.kind == "slider"]
        ms = [tick.time for slider in sliders for tick in slider.ticks]
        ms += [time for slider in sliders for time in (slider.tail_time, slider.end)]
        return np.asarray(np.ceil(np.sort(ms) * 1000) / 1e6)


playfield_of = lru_cache(maxsize=4)(Playfield)
"""A chart never changes, so the judge, the stage and the figures share its playfield."""


def whole_ms(ms: float) -> int:
    """Rounded down, as osu! does, but not for the last digits of a floating-point number."""
    return math.floor(ms + 1e-6)


def flipped(chart: Chart, point: complex) -> complex:
    """A point, turned over along the axes, "x" or "y", along which a mod has turned the chart."""
    axes, x, y = str(chart.meta.get("flip", "")), point.real, point.imag
    return complex(WIDTH - x if "x" in axes else x, HEIGHT - y if "y" in axes else y)


def _setting(chart: Chart, name: str, usual: float, lowest: float, highest: float) -> float:
    value = chart.meta.get(name, usual)
    if isinstance(value, str):
        raise RhythmLabError(f"A chart's {name} is a number, not {value!r:.40}.")
    return min(max(value, lowest), highest)


def _column(chart: Chart, name: str, usual: float) -> list[float]:
    column: Any = chart.extra.get(name, np.full(len(chart), usual))
    if column.dtype == object or (np.abs(column) > 1e7).any():
        raise RhythmLabError(f"The column {name} of {chart.title!r} must hold numbers of pixels.")
    return list(np.where(np.isnan(column), usual, column).tolist())


def _targets(chart: Chart) -> list[Target]:
    times, ends = (np.round(1000 * t, 6).tolist() for t in (chart.time, chart.end))
    xs, ys = _column(chart, "x", CENTRE.real), _column(chart, "y", CENTRE.imag)
    pixels, slides = _column(chart, "pixels", 0), _column(chart, "slides", 1)
    tick_pixels, curves = _column(chart, "tick_pixels", 0), chart.extra.get("curve")
    targets, ticks_left = [], MOST_TICKS
    for row, (time, end, x, y) in enumerate(zip(times, ends, xs, ys, strict=True)):
        head = flipped(chart, complex(x, y))
        if math.isnan(end):
            targets.append(Target("circle", time, time, head))
        elif chart.kind[row] == "spinner":
            targets.append(Target("spinner", time, end, CENTRE))
        else:
            text = curves[row] if curves is not None and isinstance(curves[row], str) else ""
            if not CURVE.fullmatch(text or "L"):
                raise RhythmLabError(f'Note {row + 1} has no curve. Write one such as "L|300:80".')
            curve = Curve(complex(x, y), text or "L", max(pixels[row], 0))
            if chart.meta.get("flip"):
                curve.points = [flipped(chart, point) for point in curve.points]
            slider = Target("slider", time, end, head, curve, max(int(slides[row]), 1))
            slider.ticks = _ticks(slider, curve.length, tick_pixels[row], ticks_left)
            ticks_left -= len(slider.ticks)
            targets.append(slider)
    return targets


def _ticks(slider: Target, length: float, apart: float, most: int) -> list[Tick]:
    """A slider's ticks and repeats, by time. No tick lies in the last 10 ms of its path."""
    slide_ms = (slider.end - slider.time) / slider.slides
    gap_ms = slide_ms * apart / length if length and apart > 0 else 0
    count = max(math.ceil((slide_ms - 10) / gap_ms) - 1, 0) if gap_ms else 0
    if (count + 1) * slider.slides > most:
        raise RhythmLabError(f"The sliders have over {MOST_TICKS:,} ticks, which no song does.")
    if count == 0 and slider.slides == 1:
        return []
    out = [gap_ms * (i + 1) for i in range(count)]
    back = [slide_ms - ms for ms in reversed(out)]
    ticks = []
    for slide in range(slider.slides):
        start = slider.time + slide * slide_ms
        if slide:
            ticks.append(Tick(start, is_repeat=True))
        ticks += [Tick(start + ms, is_repeat=False) for ms in (back if slide % 2 else out)]
    return ticks


def _stack(targets: list[Target], longest_gap: float) -> None:
    """From the last object back, pile up those that lie under it."""
    solid = [target for target in targets if target.kind != "spinner"]
    tails = [target.ball(target.end) for target in solid]
    ends = [whole_ms(target.end) for target in solid]
    for last in reversed(range(len(solid))):
        top, is_circle = solid[last], solid[last].kind == "circle"
        for place in reversed(range(last if top.stack == 0 else 0)):
            earlier, tail = solid[place], tails[place]
            if top.time - (ends[place] if is_circle else earlier.time) > longest_gap:
                break
            is_on_tail = abs(tail - top.head) < STACK_PIXELS
            if is_circle and is_on_tail and earlier.kind == "slider":
                # Circles under a slider's end go the other way: down and right.
                steps = top.stack - earlier.stack + 1
                for later in solid[place + 1 : last + 1]:
                    if abs(tail - later.head) < STACK_PIXELS:
                        later.stack -= steps
                break
            if is_on_tail or (is_circle and abs(earlier.head - top.head) < STACK_PIXELS):
                earlier.stack, top = top.stack + 1, earlier


def _stack_old(targets: list[Target], longest_gap: float) -> None:
    """As maps before format 6 stack: from the first object on."""
    for place, target in enumerate(targets):
        if target.stack and target.kind != "slider":
            continue
        latest, under_end, far_end = target.end, 0, target.on_curve(1)
        for later in (targets[i] for i in range(place + 1, len(targets))):
            if later.time - longest_gap > latest:
                break
            if abs(later.head - target.head) < STACK_PIXELS:
                target.stack += 1
                latest = later.time
            elif abs(later.head - far_end) < STACK_PIXELS:
                under_end += 1
                later.stack -= under_end
                latest = later.time

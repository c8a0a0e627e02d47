"""95% intervals that stay honest when each error resembles the one before it.

The textbook interval, SD / √n, assumes independent errors. A player who is late on one note is
usually late on the next, so the mean wanders further than that. We measure the wandering itself:
the series is projected on a few slow cosine waves, each projection varies as much as the mean
does, and their mean square is its variance (the "equal-weighted cosine" estimator).
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Student's t at 97.5% for 1 to 24 degrees of freedom. A table spares the game importing SciPy.
_T = (
    *(12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281, 2.2010),
    *(2.1788, 2.1604, 2.1448, 2.1314, 2.1199, 2.1098, 2.1009, 2.0930, 2.0860, 2.0796, 2.0739),
    *(2.0687, 2.0639),
)
MOST_WAVES = 12
"""More waves would narrow the interval a little, and miss the slow swings of a long song."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval.

    >>> print(f"{Estimate.around(-20.0, se=2.0, dof=12):+.1f}")
    -20.0 (-24.4 to -15.6)
    """

    value: float
    low: float
    high: float
    se: float
    """The standard error."""
    dof: int
    """The degrees of freedom behind `se`."""

    @classmethod
    def around(cls, value: float, se: float, dof: int) -> Self:
        """Student's interval, for up to 24 degrees of freedom."""
        reach = _T[dof - 1] * se
        return cls(float(value), float(value - reach), float(value + reach), float(se), dof)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __format__(self, spec: str) -> str:
        spec = spec or ".4g"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __repr__(self) -> str:
        return f"{self}"

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference between two independent estimates, by Welch's method."""
        se = math.hypot(self.se, other.se)
        doubt = self.se**4 / self.dof + other.se**4 / other.dof
        dof = round(se**4 / doubt) if doubt else self.dof
        return Estimate.around(self.value - other.value, se, min(dof, len(_T)))

    def scaled(self, factor: float) -> "Estimate":
        """The same estimate in another unit. `factor` is positive."""
        value, low, high, se = (x * factor for x in (self.value, self.low, self.high, self.se))
        return Estimate(value, low, high, se, self.dof)


def wave_count(n: float) -> int:
    """How many slow waves a series of `n` values can spare."""
    short = min(max(3, int(n) // 5), 5)  # With fewer, a short play could never show anything.
    return max(1, min(round(n) - 1, max(short, round(0.4 * n ** (2 / 3))), MOST_WAVES))


def slow_waves(clock: Floats, count: int) -> Floats:
    """A column for each of `count` cosines, along a `clock` that runs from 0 to 1."""
    # cos(kx) is a polynomial in cos(x), which is quicker than a cosine for each wave.
    waves = np.polynomial.chebyshev.chebvander(np.cos(np.pi * clock), count)
    return np.asarray(math.sqrt(2) * waves[:, 1:], dtype=float)


def from_influence(value: float, influence: Floats) -> Estimate:
    """The interval of any statistic whose error is about the mean of `influence`, in play order."""
    n = len(influence)
    count = wave_count(n)
    swings = influence @ slow_waves((np.arange(n) + 0.5) / n, count) / n
    return Estimate.around(value, math.sqrt(swings @ swings / count), count)


def mean_interval(values: ArrayLike) -> Estimate | None:
    """The mean of a series, in the order it was played. None for fewer than two values."""
    series = np.asarray(values, dtype=float)
    if len(series) < 2:
        return None
    mean = series.mean()
    return from_influence(mean, series - mean)

"""Change along a song (rushing, dragging, tiring), and from one play to the next."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from rhythmlab.estimate import Estimate, Floats, Integers, cosine_count, even_basis

FEWEST = 20


@dataclass(frozen=True)
class Drift:
    """Straight-line change from the first hit to the last."""

    change_ms: Estimate
    """How much later the errors end than they start. Negative is rushing."""
    spread_change_ms: Estimate
    """How much wider their SD ends than it starts. Positive is tiring."""
    seconds: float
    """From the first hit to the last."""

    @property
    def ms_per_minute(self) -> Estimate:
        """`change_ms` as a rate."""
        return self.change_ms.scaled(60 / self.seconds)


def fit_drift(time: ArrayLike, errors_ms: ArrayLike) -> Drift | None:
    """Fit lines to the errors and to their size, over `time` in seconds. None if too few."""
    times, errors = np.asarray(time, dtype=float), np.asarray(errors_ms, dtype=float)
    if len(errors) < FEWEST or np.ptp(times) == 0:
        return None
    seconds = float(np.ptp(times))
    along = (times - times.mean()) / seconds
    n, count = len(errors), cosine_count(len(errors))
    # The line explains part of each cosine, so the variance is measured on the remainder.
    basis = even_basis(n, count + 1)[:, 1:]
    basis = basis - np.outer(along, along @ basis / (along @ along))
    inverse = np.linalg.pinv(basis.T @ basis, hermitian=True)

    def slope(values: Floats) -> Estimate:
        projections = values @ basis
        variance = abs(float(projections @ inverse @ projections)) / count / (along @ along)
        return Estimate.around(along @ values / (along @ along), math.sqrt(variance), count)

    change = slope(errors - errors.mean())
    size = np.abs(errors - errors.mean() - change.value * along)
    return Drift(change, slope(size).scaled(math.sqrt(math.pi / 2)), seconds)  # |error| to SD


def running(time: ArrayLike, errors_ms: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Time, mean and SD over a sliding tenth of the hits (ten at least), at up to 200 places."""
    times, errors = np.asarray(time, dtype=float), np.asarray(errors_ms, dtype=float)
    width = max(10, len(errors) // 10)
    step = len(errors) // 200 + 1
    when, windows = (sliding_window_view(values, width)[::step] for values in (times, errors))
    return when.mean(axis=1), windows.mean(axis=1), windows.std(axis=1, ddof=1)


def trend_over_plays(
    along: Floats, values: Floats, series: Integers, series_variance: float = math.inf
) -> Estimate | None:
    """The slope of one value for each play. None if the plays are too few.

    Plays of one `series`, such as repeats of a chart, share a level of their own. It varies
    `series_variance` times as much as a play does. If that is infinite, only repeats count.
    """
    _, series, repeats = np.unique(series, return_inverse=True, return_counts=True)
    dof = len(values) - 1 - (len(repeats) if math.isinf(series_variance) else 1)
    if dof < 2:
        return None
    # Taking off this part of each series' mean makes the plays independent.
    shared = 1 - 1 / np.sqrt(1 + series_variance * repeats)
    ones, x, y = (
        column - (shared * np.bincount(series, column) / repeats)[series]
        for column in (np.ones(len(values)), along, values)
    )
    x, y = (column - ones * (ones @ column) / max(float(ones @ ones), 1e-12) for column in (x, y))
    slope = float(x @ y / (x @ x))
    return Estimate.around(slope, math.sqrt(np.sum((y - slope * x) ** 2) / dof / (x @ x)), dof)

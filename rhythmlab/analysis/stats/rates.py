"""Whether a cost, such as lost points, is higher on some notes than on the rest of their play.

The model is quasi-Poisson: each play has a level of its own, and a group of notes multiplies it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.estimate import Flags, Floats, Integers

LAGS = 6


class Excess(NamedTuple):
    """How much higher a cost is inside a group."""

    ratio: float
    z: float
    """The evidence that `ratio` is above 1, as a standard normal score."""
    expected: Floats
    """Each note's expected cost, once the group is part of the model."""


class Rates:
    """A cost on each note, and what the model so far expects it to be."""

    def __init__(self, cost: Floats, play: Integers, block: Integers) -> None:
        """Notes of one `block` are close in time, and may go wrong together."""
        self.cost, self._play, self._block = cost, play, block
        self._totals = np.bincount(play, cost)
        self.expected = self._fitted(np.ones(len(cost)))

    def allow_for(self, difficulty: Floats, steepest: float) -> None:
        """Expect more on harder notes, by the power of `difficulty` that fits these costs best."""
        base, log = self.expected, np.log(difficulty)
        low, high = 0.0, steepest
        for _ in range(8):
            power = (low + high) / 2
            is_too_flat = (self.cost - self._fitted(base * np.exp(power * log))) @ log > 0
            low, high = (power, high) if is_too_flat else (low, power)
        self.expected = self._fitted(base * np.exp(low * log))

    def rough_excesses(self, members: NDArray[np.float32]) -> tuple[Floats, Floats]:
        """About the ratio and z² of many groups at once. `members` has a row per group."""
        total = self.cost.sum()
        if total <= 0:
            return np.ones(len(members)), np.zeros(len(members))
        seen, expected = (members @ np.array([self.cost, self.expected], "f4").T).T.astype(float)
        deviance = 2 * (_x_log_ratio(seen, expected) + _x_log_ratio(total - seen, total - expected))
        ratios = seen * (total - expected) / np.maximum(expected * (total - seen), 1e-12)
        return ratios, np.where(seen > expected, deviance, 0) / self._dispersion(self.expected)

    def excess(self, inside: Flags) -> Excess:
        """Fit one group, and test it."""
        play, cost = self._play, self.cost
        expected_in, seen_in = (np.bincount(play, x * inside) for x in (self.expected, cost))
        expected_out, seen_out = self._totals - expected_in, self._totals - seen_in
        # Mantel and Haenszel's ratio. The small constant keeps it finite if the rest cost nothing.
        weight = 1 / np.maximum(self._totals, 1e-12)
        above, below = (seen_in * expected_out) @ weight, (seen_out * expected_in) @ weight
        if above <= below + 1e-9:
            return Excess(1.0, 0.0, self.expected)
        ratio = float(above / max(below, above / 1000))
        fitted = self._fitted(self.expected * np.where(inside, ratio, 1))
        costly = cost > 0
        deviance = 2 * float(cost[costly] @ np.log(fitted[costly] / self.expected[costly]))
        # The variance of the group's score, from whole blocks and as the model has it.
        contrast = inside - (np.bincount(play, fitted * inside) * weight)[play]
        by_block = np.bincount(self._block, contrast * (cost - fitted))
        measured = float(by_block @ by_block) / max(float(fitted @ contrast**2), 1e-12)
        dispersion = max(
            self._dispersion(fitted) * _design_effect(cost - fitted, contrast), measured
        )
        return Excess(ratio, math.sqrt(max(deviance, 0) / dispersion), fitted)

    def _fitted(self, shape: Floats) -> Floats:
        """`shape`, scaled so that each play's total is the one seen."""
        scale = self._totals / np.maximum(np.bincount(self._play, shape), 1e-12)
        return np.asarray(shape * scale[self._play])

    def _dispersion(self, expected: Floats) -> float:
        """The variance of a cost over its mean."""
        return max(float(np.sum((self.cost - expected) ** 2) / expected.sum()), 1e-3)


def _design_effect(residuals: Floats, contrast: Floats) -> float:
    """How much the score's variance grows because neighbours share both costs and groups."""
    scale = max(float(residuals @ residuals) * float(contrast @ contrast), 1e-12)
    shared = sum(
        float(residuals[lag:] @ residuals[:-lag]) * float(contrast[lag:] @ contrast[:-lag])
        for lag in range(1, LAGS + 1)
    )
    return max(1 + 2 * shared / scale, 1.0)


def _x_log_ratio(seen: Floats, expected: Floats) -> Floats:
    return np.asarray(seen * np.log(np.maximum(seen, 1e-12) / np.maximum(expected, 1e-12)))

"""How do I keep time? The statistics of tapping research, for a play or for taps to a metronome."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from rhythmlab.analysis.stats import phase_correction as correcting
from rhythmlab.analysis.stats.circular import Circular, circular_statistics, phases
from rhythmlab.analysis.stats.level import BiasAndSpread, bias_and_spread
from rhythmlab.analysis.stats.moving_beat import SHORTEST_RUN, fit_moving_beat
from rhythmlab.analysis.stats.serial import WingKristofferson, autocorrelation, wing_kristofferson
from rhythmlab.analysis.tapping.perturbations import (
    ROUNDING_MS,
    Trial,
    mean_response,
    next_tap_share,
)
from rhythmlab.estimate import Estimate, Flags, Floats

if TYPE_CHECKING:
    import pandas as pd

FEWEST_TAPS = 20
LARGEST_MOVE = 0.3
"""A gap that differs from the last by more than this share belongs to a rhythm."""


@dataclass(frozen=True, eq=False, repr=False)
class Timekeeping:
    """Each model is None, or empty, where the taps are too few for it; `sentences` says so."""

    asynchronies_ms: Floats
    """One for each onset or chord, with NaN at each miss and rest."""
    phases: Floats
    intervals_ms: Floats
    """Between the taps made after the metronome stopped."""
    asynchrony: BiasAndSpread | None
    circular: Circular | None
    autocorrelation: list[Estimate]
    """At lags 1, 2, …"""
    phase_correction: correcting.PhaseCorrection | None
    wing_kristofferson: WingKristofferson | None
    next_tap_share: Estimate | None
    """How much of a perturbation the next tap follows. It needs no model, and four of them."""
    trials: list[Trial]
    """Those of the trials that are taps to a metronome."""
    other_mean_ms: float | None = None
    """A mean asynchrony, one beat from the one given, that fits the taps equally well."""

    @cached_property
    def response(self) -> "pd.DataFrame":
        """The mean response to each kind and size of perturbation, beat by beat."""
        return mean_response(self.trials)

    @property
    def sentences(self) -> list[str]:
        """The models in words."""
        paced = len(self.asynchronies_ms) or not len(self.intervals_ms)
        said = [self._locking(), self._memory(), self._correction()] if paced else []
        if self.next_tap_share:
            said += [f"The next tap follows a share {self.next_tap_share:.2f} of a perturbation."]
        return [*said, self._continuation()] if len(self.intervals_ms) else said

    def summary(self) -> dict[str, Any]:
        """The usual figures as plain numbers, with None for a model that was not fitted."""
        level, circle = self.asynchrony, self.circular
        paced, alone = self.phase_correction, self.wing_kristofferson
        return {
            "taps": int(np.isfinite(self.asynchronies_ms).sum()),
            "mean_ms": level and level.bias_ms.value,
            "mean_ci_ms": level and (level.bias_ms.low, level.bias_ms.high),
            "other_mean_ms": self.other_mean_ms,
            "sd_ms": level and level.spread_ms.value,
            "vector_length": circle and circle.length,
            "rayleigh_p": circle and circle.rayleigh_p,
            "lag1": self.autocorrelation[0].value if self.autocorrelation else None,
            "alpha": paced and paced.alpha.value,
            "interval_ms": alone and alone.mean_interval_ms,
            "clock_sd_ms": alone and alone.clock_sd_ms,
            "motor_sd_ms": alone and alone.motor_sd_ms,
        }

    def __repr__(self) -> str:
        return "\n".join(self.sentences)

    def _locking(self) -> str:
        circle, level = self.circular, self.asynchrony
        if circle is None or level is None:
            return "There are too few taps on the beat to say how closely they follow it."
        test = f"vector length {circle.length:.2f}, Rayleigh p "
        test += "< 0.001" if circle.rayleigh_p < 0.001 else f"= {circle.rayleigh_p:.3f}"
        if not circle.locked:
            return f"The taps cannot be told from random ones ({test})."
        sentence = (
            f"The taps follow the beat ({test}). Onset by onset, the mean asynchrony is "
            f"{level.bias_ms:+z.1f} ms and the SD {level.spread_ms:.1f} ms."
        )
        doubts = sum(taps.other_lag_ms is not None for taps in self.trials)
        if self.other_mean_ms is not None:
            sentence += (
                f" The mean may equally be {self.other_mean_ms:+z.0f} ms, since the taps are far "
                "from the beat. Give the equipment's delay as offset_ms, or use Taps.paired."
            )
        elif doubts:
            sentence += f" In {doubts} of the trials, the taps may answer a neighbouring beat."
        return sentence

    def _memory(self) -> str:
        if not self.autocorrelation:
            return "There are too few varying taps in a row for an autocorrelation."
        r = self.autocorrelation[0]
        meaning = "Errors carry over" if r.value > 0 else "Early and late alternate"
        meaning = "No error can be shown to carry over" if 0 in r else meaning
        return f"{meaning} from one tap to the next: the lag-1 correlation is {r:.2f}."

    def _correction(self) -> str:
        model = self.phase_correction
        if model is None:
            return (
                f"Phase correction is not fitted: it takes {FEWEST_TAPS} varying taps on one beat "
                f"({correcting.FEWEST} in a song), with few gaps. "
                "Give a list of trials to pool them."
            )
        caution = ""
        if not model.fits:
            caution = "; the model does not fit them, so take this as a rough guide"
        elif model.weakly_determined:
            caution = "; errors this close to independent determine it only weakly"
        drift_ms = round(model.drift_sd_ms)
        drift = f" that drift by {drift_ms} ms a beat" if drift_ms else ""
        period = "" if model.beta is None else f" and moves its period by β = {model.beta:.2f},"
        return (
            f"Each tap corrects a share α = {model.alpha:.2f} of the last error,{period} "
            f"from {model.n} taps{drift}{caution}."
        )

    def _continuation(self) -> str:
        model = self.wing_kristofferson
        if model is None:
            return "There are too few taps after the metronome for the Wing-Kristofferson model."
        tempo = f"Alone, the taps came every {model.mean_interval_ms:.0f} ms"
        if not model.fits:
            return f"{tempo}; the Wing-Kristofferson model does not fit (a variance is negative)."
        return (
            f"{tempo}, with a clock variance of {model.clock_variance:.0f} ms² and a motor "
            f"variance of {model.motor_variance:.0f} ms² (Wing-Kristofferson)."
        )


def fit_models(trials: list[Trial]) -> Timekeeping:
    """Each trial keeps its own mean, so the SD and the models describe what varies within them."""
    tapped = [trial for trial in trials if trial.is_metronome]
    gaps = [np.diff(trial.onsets) for trial in trials]
    angles = np.concatenate([phases(trial.onsets, trial.taps) for trial in trials])
    circle = None
    if any(map(len, gaps)):
        period_ms = 1000 * float(np.median(np.concatenate(gaps)))
        lag_ms = float(np.median([taps.lag_ms for taps in tapped] or 0))
        circle = circular_statistics(angles, period_ms, lag_ms)
    series = [
        np.insert(trial.errors_ms, 1 + np.flatnonzero(_is_rest(own)), np.nan)
        for trial, own in zip(trials, gaps, strict=True)
    ]
    errors, within = _joined(series), _joined(_on_one_level(series))
    level = bias_and_spread(errors[~np.isnan(errors)])
    if level and len(trials) > 1:
        spread = bias_and_spread(within[~np.isnan(within)])
        count, means = np.isfinite(errors).sum(), sum(np.isfinite(own).any() for own in series)
        scale = math.sqrt((count - 1) / max(count - means, 1))  # Each mean took up one error.
        level = replace(level, spread_ms=(spread or level).spread_ms.scaled(scale))
    intervals = [trial.intervals_ms for trial in trials if len(trial.intervals_ms)]
    doubts = [taps.other_lag_ms for taps in tapped if taps.other_lag_ms is not None]
    model, share = _phase_correction(trials, len(tapped) == len(trials)), next_tap_share(tapped)
    if model and share:  # The model must predict what the next tap was seen to do.
        expected = model.alpha.value + (model.beta or 0)
        reach = model.alpha.high - model.alpha.value
        agrees = share.low - reach - 0.05 < expected < share.high + reach + 0.05
        model = replace(model, fits=model.fits and agrees)
    return Timekeeping(
        asynchronies_ms=errors,
        phases=angles,
        intervals_ms=_joined(intervals),
        asynchrony=level,
        circular=circle,
        autocorrelation=autocorrelation(within),
        phase_correction=model,
        next_tap_share=share,
        wing_kristofferson=wing_kristofferson(_joined(_on_one_level(intervals))),
        trials=tapped,
        other_mean_ms=float(np.mean(doubts)) if len(doubts) == len(trials) else None,
    )


def _phase_correction(trials: list[Trial], are_taps: bool) -> correcting.PhaseCorrection | None:
    """Trials are cut where the rhythm changes. A metronome's smaller moves are part of the fit."""
    parts = []
    for trial in trials:
        gaps = 1000 * np.diff(trial.onsets)
        most = LARGEST_MOVE * np.minimum(gaps[1:], gaps[:-1]) if are_taps else 0.05 * gaps[1:]
        cuts = 2 + np.flatnonzero(np.abs(np.diff(gaps)) > most)
        for start, end in pairwise([0, *cuts, len(trial.onsets)]):
            if end - start >= SHORTEST_RUN:
                parts.append((trial.errors_ms[start:end], gaps[start : end - 1]))
    if not parts:
        return None
    moves = np.abs(np.concatenate([np.diff(gaps) for _, gaps in parts]))
    fewest = FEWEST_TAPS if are_taps else correcting.FEWEST
    joined = _joined([errors for errors, _ in parts])
    if are_taps:
        is_plain = moves.max() <= ROUNDING_MS and len(correcting.unbroken_runs(joined, 2)) == 1
    else:
        is_plain = np.median(moves) <= ROUNDING_MS and len(trials) == 1
    if is_plain:  # This fit is quicker, and its interval is narrower.
        return correcting.phase_correction(joined, fewest)
    return fit_moving_beat(parts, fewest)


def _joined(series: list[Floats]) -> Floats:
    """One after the other, with a NaN between two."""
    return np.concatenate([[], *(np.append(np.nan, own) for own in series)])[1:]


def _on_one_level(series: list[Floats]) -> list[Floats]:
    """Each moved so that its mean is that of them all."""
    kept = [own for own in series if np.isfinite(own).any()]
    level = np.nanmean(np.concatenate(kept)) if kept else 0.0
    return [own - np.nanmean(own) + level for own in kept]


def _is_rest(gaps: Floats) -> Flags:
    """Which gaps between onsets (seconds) break the flow: the long ones, for this chart."""
    return gaps >= max(1.0, 1.9 * float(np.median(gaps)) if len(gaps) else 0)

"""How do I keep time? Each of these takes a play, or taps to a metronome."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.labels import name_of
from rhythmlab.analysis.play import analyse
from rhythmlab.analysis.plots import style
from rhythmlab.analysis.tapping.taps import Taps, keep_time
from rhythmlab.analysis.tapping.timekeeping import Timekeeping


def _models(play: Play | Taps) -> Timekeeping:
    return keep_time(play) if isinstance(play, Taps) else analyse(play).timekeeping


def phases(play: Play | Taps, *, ax: Axes | None = None) -> Axes:
    """Every press on a clock face that turns once between onsets. The line is the mean vector."""
    models = _models(play)
    ax = style.axes(ax, "Phase of every press", "← early   (one turn per onset)   late →", "")
    ax.set(xticks=[], yticks=[], xlim=(-1.5, 1.5), ylim=(-1.5, 1.65))
    ax.set_aspect("equal", adjustable="box")
    ax.spines[:].set_visible(False)
    circle = models.circular
    if circle is None:
        return style.say(ax, "Too few presses")
    counts, edges = np.histogram(models.phases, 72, (-np.pi, np.pi))
    angle, radius = np.repeat(edges, 2)[1:-1], np.repeat(1 + 0.45 * counts / counts.max(), 2)
    face = np.exp(1j * angle)
    outline = np.concatenate([radius * face, face[::-1]])
    ax.fill(outline.imag, outline.real, color=style.HIT, linewidth=0.8)
    ax.plot([0, 0], [0.5, 1.5], ":", color=style.GREY)
    mean = np.exp(1j * models.phases).mean()
    ax.plot([0, mean.imag], [0, mean.real], "o-", color=style.MISS, markevery=[1])
    ax.text(0, 1.52, "onset", ha="center", size="small")
    clear_of_the_line = -np.copysign(0.35, mean.real)
    ax.text(0, clear_of_the_line, f"R = {circle.length:.2f}", ha="center", va="center")
    return ax


def autocorrelation(play: Play | Taps, *, ax: Axes | None = None) -> Axes:
    """How far an error carries over to the following onsets, with 95% intervals."""
    lags = _models(play).autocorrelation
    ax = style.axes(ax, "Autocorrelation of errors", "lag (onsets)", "correlation")
    if not lags:
        return style.say(ax, "Too few varying hits in a row")
    place = np.arange(1, len(lags) + 1)
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    ax.vlines(place, [r.low for r in lags], [r.high for r in lags], style.HIT)
    ax.plot(place, [r.value for r in lags], "o", color=style.HIT)
    ax.set_xticks(place)
    return ax


def phase_correction(play: Play | Taps, *, ax: Axes | None = None) -> Axes:
    """Each error against the one before it, with the share that the fitted model carries over."""
    models = _models(play)
    ax = style.axes(ax, "Phase correction", style.ERROR, "← early   next error (ms)   late →")
    errors, model = models.asynchronies_ms, models.phase_correction
    dots = {"markeredgewidth": 0, "markersize": 5 if len(errors) < 500 else 2}
    ax.plot(errors[:-1], errors[1:], "o", color=style.HIT, alpha=0.5, **dots)  # type: ignore[arg-type]
    if model is None:
        return style.say(ax, "Too few steady taps to fit the model")
    centre, ends = np.nanmean(errors), np.array([np.nanmin(errors), np.nanmax(errors)])
    line = centre + (1 - model.alpha.value) * (ends - centre)
    label = f"slope 1 − α, with α = {model.alpha:.2f}{'' if model.fits else ', a poor fit'}"
    ax.plot(ends, line, color=style.MISS, label=label)
    return style.legend(ax)


def asynchronies(taps: Taps | Play, *, ax: Axes | None = None) -> Axes:
    """Each paced tap less its onset. For a play, each hit less its note."""
    if isinstance(taps, Taps):
        title, onsets, errors = taps.title, taps.onsets, taps.asynchronies_ms
    else:
        play = analyse(taps)
        title, onsets, errors = name_of(play.result), play.hits.time, play.hits.error_ms
    ax = style.axes(ax, title, "time (s)", "← early   asynchrony (ms)   late →")
    if np.isnan(errors).all():
        return style.say(ax, "No taps to the metronome")
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    ax.plot(onsets, errors, ".-", color=style.HIT, linewidth=0.6)
    return ax


def continuation(taps: Taps | Play, *, ax: Axes | None = None) -> Axes:
    """The intervals between taps after the metronome fell silent."""
    label = "← faster   interval (ms)   slower →"
    ax = style.axes(ax, "Tapping on alone", "interval number", label)
    intervals = _models(taps).intervals_ms
    if not len(intervals):
        return style.say(ax, "No taps after the metronome")
    ax.plot(np.arange(len(intervals)) + 1, intervals, ".-", color=style.HIT, label="your taps")
    if isinstance(taps, Taps) and taps.beat_ms:
        ax.axhline(taps.beat_ms, color=style.MISS, linestyle="--", label="the metronome")
    ax.locator_params(axis="x", integer=True)
    return style.legend(ax)


def response(trials: Iterable[Taps] | Timekeeping, *, ax: Axes | None = None) -> Axes:
    """The mean asynchrony around each kind and size of perturbation, with 95% intervals."""
    table = (trials if isinstance(trials, Timekeeping) else keep_time(trials)).response
    beats = "beats from the first onset that moved"
    ax = style.axes(ax, "Response to a perturbation", beats, "← early   asynchrony (ms)   late →")
    if table.empty:
        return style.say(ax, "The metronome never jumps or changes its tempo")
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    for (kind, size_ms), rows in table.groupby(["perturbation", "size_ms"]):
        label = f"{kind} {size_ms:+} ms (n = {rows.trials.max()})"
        (line,) = ax.plot(rows.beat, rows.mean_ms, ".-", label=label)
        ax.fill_between(rows.beat, rows.low_ms, rows.high_ms, fc=line.get_color(), alpha=0.15)
    ax.locator_params(axis="x", integer=True)
    return style.legend(ax, columns=2)

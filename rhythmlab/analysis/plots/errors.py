"""How did I do? The errors over the windows, and along the song."""

import numpy as np
from matplotlib.axes import Axes

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.labels import accuracy_text, describe, name_of
from rhythmlab.analysis.play import analyse
from rhythmlab.analysis.plots import style
from rhythmlab.analysis.stats.contrast import beyond_noise, certainty
from rhythmlab.analysis.stats.trend import running
from rhythmlab.estimate import Floats


def report(play: Play) -> style.StandaloneFigure:
    """The histogram and the error over time, under the play's name and score."""
    analysis = analyse(play)
    result = analysis.result
    figure = style.StandaloneFigure(figsize=(11, 4.2))
    margins = {"left": 0.065, "right": 0.985, "top": 0.78, "bottom": 0.125, "wspace": 0.2}
    left, right = figure.subplots(1, 2, width_ratios=[2, 3], gridspec_kw=margins)
    histogram(analysis, ax=left)
    errors_over_time(analysis, ax=right)
    title = f"{style.one_line(name_of(result), 55)}: {accuracy_text(result)}"
    counts = ", ".join(f"{count} {verdict}" for verdict, count in result.counts.items())
    under = style.one_line(f"{describe(result)} · {counts}", 135)
    figure.suptitle(title, fontsize="x-large", **style.verbatim(title))
    figure.text(0.5, 0.88, under, ha="center", **style.verbatim(under))
    return figure


def histogram(play: Play, *, ax: Axes | None = None) -> Axes:
    """The errors over the rules' windows, with the mean and its interval."""
    analysis = analyse(play)
    result, summary = analysis.result, analysis.summary
    ax = style.axes(ax, "Errors over the windows", style.ERROR, "presses")
    edges, counts = result.histogram()
    for rank, grade in enumerate(result.rules.grades):
        ax.axvspan(-grade.early_ms, grade.late_ms, color=style.WINDOW, alpha=0.11, linewidth=0)
        if rank < 8:
            name = style.one_line(grade.name, 12)
            label = ax.text(-grade.early_ms, 0.99, name, **style.verbatim(name))
            label.set(transform=ax.get_xaxis_transform(), rotation=90, va="top", fontsize=7)
    ax.stairs(counts, edges, fill=True, color=style.HIT)
    ax.axvline(0, color=style.GREY, linewidth=0.8)
    ax.set(xlim=edges[[0, -1]], ylim=(0, max(counts.max(), 1) * 1.3))
    ax.locator_params(axis="y", integer=True, nbins=5)
    if summary["mean_ci_ms"] is None:
        return style.say(ax, "One hit is too few for a mean" if summary["hits"] else "No hits")
    height = counts.max() * 1.05
    ax.plot(summary["mean_ci_ms"], [height] * 2, color=style.MISS, linewidth=2)
    ax.plot(summary["mean_ms"], height, "D", color=style.MISS, markersize=4)
    words = f"◆ mean {summary['mean_ms']:+z.1f} ms\nSD {summary['sd_ms']:.1f} ms"
    ax.text(0.99, 0.98, words, transform=ax.transAxes, ha="right", va="top", size="small")
    return ax


def errors_over_time(play: Play, *, ax: Axes | None = None) -> Axes:
    """Each hit's error, with the running mean. Misses have no error, and stand in a row below."""
    analysis = analyse(play)
    hits, columns = analysis.hits, analysis.result.columns
    ax = style.axes(ax, "Errors along the song", "song time (s)", style.ERROR)
    best = analysis.result.rules.grades[0]
    reach = _error_reach(hits.error_ms, max(best.early_ms, best.late_ms))
    ax.axhspan(-best.early_ms, best.late_ms, color=style.WINDOW, alpha=0.18, linewidth=0)
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    size = float(np.clip(90 / np.sqrt(len(hits.time) + 1), 1, 6))
    dots = {"color": style.HIT, "markersize": size, "markeredgewidth": 0, "rasterized": size < 2}
    is_far = np.abs(hits.error_ms) > reach
    near = hits.time[~is_far], hits.error_ms[~is_far]
    ax.plot(*near, "o", alpha=0.7, label="press", **dots)  # type: ignore[arg-type]
    if is_far.any():
        label = f"off the scale, to {abs(analysis.summary['largest_ms']):.0f} ms"
        far = hits.time[is_far], np.sign(hits.error_ms[is_far]) * reach
        ax.plot(*far, "d", color=style.HIT, markersize=4, label=label)
    missed = columns["time"][columns["verdict"] == "miss"]
    if len(missed):
        row = np.full(len(missed), -1.1 * reach)
        ax.plot(missed, row, "x", color=style.MISS, markersize=5, label="miss (no error)")
    drift = analysis.drift
    if drift:
        time, mean, _ = running(hits.time, hits.error_ms)
        ax.plot(time, mean, color=style.TREND, linewidth=2, label="running mean")
        ends = hits.time[[0, -1]]
        line = drift.change_ms.value * (ends - hits.time.mean()) / np.ptp(ends)
        is_real = beyond_noise(drift.change_ms)
        label = f"trend {drift.change_ms.value:+z.0f} ms" if is_real else "trend (not certain)"
        ax.plot(ends, hits.error_ms.mean() + line, "--", color="black", linewidth=1, label=label)
    ax.set_ylim(-1.2 * reach, 1.05 * reach)
    style.legend(ax, columns=3, room=0.2)
    return ax if len(hits.time) else style.say(ax, "No hits")


def _error_reach(errors_ms: Floats, best_window_ms: float) -> float:
    """How far the error axis reaches. A few wild hits must not flatten all the others."""
    sizes = np.abs(errors_ms)
    if not len(sizes):
        return best_window_ms or 1.0
    usual = 2.2 * float(np.quantile(sizes, 0.95))
    return 1.05 * max(float(sizes[sizes <= usual].max()), min(best_window_ms, 40.0), 1.0)


def spread_over_time(play: Play, *, ax: Axes | None = None) -> Axes:
    """The running SD of the errors. It climbs if the player tires."""
    analysis = analyse(play)
    ax = style.axes(ax, "Spread along the song", "song time (s)", "SD of errors (ms)")
    if analysis.drift is None:
        return style.say(ax, "Too few hits for a trend")
    time, _, sd = running(analysis.hits.time, analysis.hits.error_ms)
    change = analysis.drift.spread_change_ms
    label = f"start to end: {change:+z.0f} ms, {certainty(change)}"
    ax.plot(time, sd, color=style.HIT, label=label)
    ax.set_ylim(0, max(sd.max(), 1))
    return style.legend(ax)

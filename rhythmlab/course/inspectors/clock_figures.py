"""The clock lab, and its two static figures. They take `clock_results`' conditions."""

from matplotlib.axes import Axes

from rhythmlab.analysis.plots import style
from rhythmlab.course.exhibits.tap_game import SPIKE_EVERY
from rhythmlab.course.exhibits.timing import LONGEST_DT
from rhythmlab.course.inspectors.clocks import Machine, Play
from rhythmlab.course.inspectors.figures import GREEN, WIDE, LiveFigure
from rhythmlab.ui import slider

_LOOKS = {
    "stamped": ("o", style.HIT),
    "frame time": ("^", style.TREND),
    "wall clock": ("+", GREEN),
    "summed dt": ("x", style.MISS),
}
_MAX_MARKS = 400
_HINT = (
    "Stamped: the audio clock, as the key goes down. Frame time: the audio clock, in the frame "
    "that hears of the press. Wall clock: the computer's clock, as the key goes down. Summed dt: "
    f"the sum of each frame's dt, capped at {LONGEST_DT * 1000:g} ms. A spike comes every "
    f"{SPIKE_EVERY} s. The shaded band is the best window."
)


def clock_errors(play: Play = None, *, ax: Axes | None = None, **conditions: float) -> Axes:
    """The error that each way of timing adds to each press, and the accuracy that is left."""
    machine = Machine(play, **conditions)
    replay, best = machine.result.replay, machine.result.rules.grades[0]
    whose = "simulated presses" if replay.simulated else "presses"
    title = f"The same {whose}, timed four ways"
    ax = style.axes(ax, title, "song time (s)", "error added (ms)", WIDE)
    ax.axhspan(-best.early_ms, best.late_ms, color=style.WINDOW, alpha=0.18, linewidth=0)
    some, sentences = slice(None, None, 1 + len(replay.time) // _MAX_MARKS), []
    for name, added, verdicts in machine.retimed():
        marker, colour = _LOOKS[name]
        mean = added.mean() if len(added) else 0
        label = f"{name}\n{mean:+z.0f} ms, scores {verdicts.accuracy:.0%}"
        ax.plot(replay.time[some], added[some], marker, color=colour, markersize=6, label=label)
        sentences.append(f"{name}: {mean:+z.0f} ms on average, accuracy {verdicts.accuracy:.0%}.")
    ax.set_label(f"{title}. {' '.join(sentences)}")
    style.legend(ax, room=0.2)
    return ax


def clock_drift(play: Play = None, *, ax: Axes | None = None, **conditions: float) -> Axes:
    """How far the wall clock and summed `dt` drift from the audio clock over a song."""
    machine = Machine(play, **conditions)
    title = "Three clocks, against the music"
    ax = style.axes(ax, title, "audio clock (s)", "ahead of the music (ms)", WIDE)
    during = machine.frames <= machine.length
    frames, sentences = machine.frames[during], []
    for name, readings, line, colour in (
        ("audio clock", frames, "-", style.HIT),
        ("wall clock", frames * machine.wall_rate, "--", GREEN),
        ("summed dt", machine.summed_dt[during], ":", style.MISS),
    ):
        ahead = (readings - frames) * 1000
        ax.plot(frames, ahead.round(6), line, color=colour, linewidth=2, label=name)
        sentences.append(f"{name} {ahead[-1]:+z.0f} ms")
    ax.set_label(f"{title}. After {frames[-1]:.0f} s: {', '.join(sentences)}.")
    style.legend(ax)
    return ax


def clock_lab(play: Play = None) -> LiveFigure:
    """Sliders for frame rate, lag spikes, drift and network delay, over `clock_errors`."""
    result = Machine(play).result
    return LiveFigure(
        "clock lab",
        lambda ax, **conditions: clock_errors(result, ax=ax, **conditions),
        _HINT,
        frame_rate=slider("frames a second", 60, 10, 240),
        spike_ms=slider("lag spikes (ms)", 0, 0, 400, 5),
        drift_ms_per_min=slider("drift (ms a minute)", 0, -300, 300, 5),
        delay_ms=slider("network delay (ms)", 0, 0, 300, 5),
    )

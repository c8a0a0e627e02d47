"""What is hard for me, am I getting better, and what is hard for everyone?"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rhythmlab.analysis import crowd as crowds
from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.coach.coach import Coach
from rhythmlab.analysis.library import Sources
from rhythmlab.analysis.plots import style


def skills(plays: Coach | Sources = None, *, ax: Axes | None = None) -> Axes:
    """The spread on each pattern, finger and speed, with its 95% interval and the accuracy."""
    coached = plays if isinstance(plays, Coach) else Coach.of(plays)
    rows = coached.skill_rows
    title = f"Spread and accuracy by skill: {coached.game}"
    ax = style.axes(ax, title, "spread, as SD (ms)", "", (7, max(3.6, 1.3 + 0.21 * len(rows))))
    style.name_rows(ax, [row["skill"].replace("_", " ") for row in rows])
    if not rows:
        return style.say(ax, "Too few notes")
    ax.update_datalim([(0, 0), (1, 0)])
    style.interval_rows(ax, rows, ("spread_low_ms", "spread_ms", "spread_high_ms"), "weak", "weak")
    for place in range(1, len(rows)):
        if rows[place]["kind"] != rows[place - 1]["kind"]:
            ax.axhline(place - 0.5, color=style.GREY, linewidth=0.5)
    ax.set_xlim(left=0)
    return ax


def skill_over_time(plays: Coach | Sources = None, *, ax: Axes | None = None) -> Axes:
    """Each play's errors over what its difficulty predicts, across different charts."""
    progress = (plays if isinstance(plays, Coach) else Coach.of(plays)).progress
    label = "errors ÷ those predicted\n(lower is better)"
    ax = style.axes(ax, "Progress, allowing for difficulty", "full play, oldest first", label)
    values, change = progress.relative_errors, progress.change
    if not len(values):
        return style.say(ax, "No full plays yet")
    number = np.arange(len(values)) + 1
    size = 4 if len(values) < 200 else 2
    ax.plot(number, values, "o", color=style.HIT, markersize=size, label="a play")
    if change:
        span = f"{change.value - 1:+z.0%} ({change.low - 1:+z.0%} to {change.high - 1:+z.0%})"
        ax.plot(number, progress.trend, color=style.MISS, label=f"trend {span}")
    ax.set_ylim(bottom=0)
    ax.locator_params(axis="x", integer=True)
    return style.legend(ax)


def crowd(
    plays: "pd.DataFrame | Sources", you: Play | None = None, *, ax: Axes | None = None
) -> Axes:
    """Many players' errors along one chart, and yours. It also takes `rl.crowd`'s table."""
    is_table = isinstance(plays, pd.DataFrame) and "start_s" in plays
    table = pd.DataFrame(plays if is_table else crowds.crowd(plays, you))  # type: ignore[arg-type]
    label = "mean size of errors (ms)\na miss counts as 100"
    ax = style.axes(ax, "Where everyone finds it hard", "song time (s)", label, (9, 3.6))
    time = (table.start_s + table.end_s) / 2
    band = {"color": style.WINDOW, "alpha": 0.4, "linewidth": 0, "label": "middle half of plays"}
    ax.fill_between(time, table.low_ms, table.high_ms, **band)  # type: ignore[arg-type]
    ax.plot(time, table.error_ms, color=style.HIT, label="everyone's mean")
    if "your_error_ms" in table:
        ax.plot(time, table.your_error_ms, ".-", color=style.MISS, linewidth=1, label="you")
    ax.set_ylim(bottom=0)
    return style.legend(ax)

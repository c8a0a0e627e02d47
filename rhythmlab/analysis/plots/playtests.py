"""Which windows, and which life bar? The figures of a playtest."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rhythmlab.analysis.library import Sources
from rhythmlab.analysis.playtest import failing
from rhythmlab.analysis.playtest.tuning import grade_shares
from rhythmlab.analysis.plots import style
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Life, Rules


def grades(
    plays: Sources, rules: Rules, *, where: Mapping[str, Any] | None = None, ax: Axes | None = None
) -> Axes:
    """The share of each verdict at each level of skill, with 95% intervals over the players."""
    table = grade_shares(plays, rules, where=where)
    ax = style.axes(ax, "Grades by skill, with 95% intervals", "", "share of verdicts (%)")
    windows = {
        grade.name: f" (−{grade.early_ms:g} to +{grade.late_ms:g} ms)" for grade in rules.grades
    }
    width = 0.8 / table.verdict.nunique()
    for place, (verdict, rows) in enumerate(table.groupby("verdict", sort=False)):
        x = np.arange(len(rows)) - 0.4 + (place + 0.5) * width
        label = style.label(verdict, 20) + windows.get(str(verdict), "")
        colour = style.GREY if verdict == "miss" else f"C{place}"
        ax.bar(x, 100 * rows.share, 0.9 * width, label=label, color=colour)
        ax.vlines(x, 100 * rows.low, 100 * rows.high, "black", linewidth=1)
    levels = table.drop_duplicates("level")
    ax.set_xticks(range(len(levels)), levels.level + "\nn = " + levels.players.astype(str))
    style.accuracy_ticks(ax.yaxis)
    return style.legend(ax, columns=2)


def survival(
    plays: "pd.DataFrame | Sources",
    life: Life | None = None,
    *,
    by: str = "title",
    ax: Axes | None = None,
) -> Axes:
    """The share of plays that go on, along the song: a curve for each value of the column `by`.

    It takes `rl.survival`'s table, or plays and a life bar. A study's practice is left out.
    """
    is_table = isinstance(plays, pd.DataFrame) and "failed_at" in plays
    table = pd.DataFrame(plays) if is_table else failing.survival(plays, life)  # type: ignore[arg-type]
    if by not in table:
        raise RhythmLabError(f"There is no column {by!r:.40}. Choose from {list(table)}.")
    if "practice" in table:
        table = table[table.practice.ne(True)]
    title = "Where people fail, with 95% intervals"
    ax = style.axes(ax, title, "song time (s)", "still playing (%)")
    if table.empty:
        return style.say(ax, "No plays")
    # Times in two charts cannot share a curve.
    for (name, _), rows in table.groupby([by, "chart"], dropna=False, sort=False):
        curve = failing.survival_curve(rows)
        words = [] if by == "title" else [f"{by} {name}"]
        if by == "title" or table.chart.nunique() > 1:
            words += [rows.title.iloc[0], rows.difficulty.iloc[0]]
        label = f"{style.label(' '.join(words), 30)}: {rows.failed.sum()} of {len(rows)} fail"
        (line,) = ax.step(curve.time, 100 * curve.share, where="post", label=label)
        band = curve.time, 100 * curve.low, 100 * curve.high
        ax.fill_between(*band, step="post", color=line.get_color(), alpha=0.12, linewidth=0)
    ax.set(xlim=(0, None), ylim=(-2, 102))
    style.accuracy_ticks(ax.yaxis)
    return style.legend(ax, columns=2)

"""Many plays: one player over time, two plays side by side, and a class."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.classroom import (
    by_player,
    class_means,
    describe_shared,
    pooled_errors,
    shared_plays,
)
from rhythmlab.analysis.history import as_history
from rhythmlab.analysis.hit_table import hit_table
from rhythmlab.analysis.improving import SERIES
from rhythmlab.analysis.library import Sources
from rhythmlab.analysis.play import analyse
from rhythmlab.analysis.plots import style
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Floats, Integers

MEASURES = {
    "sd_ms": "SD of errors (ms)",
    "accuracy": "accuracy (%)",
    "mean_ms": "← early   mean error (ms)   late →",
    "unstable_rate": "unstable rate (10 × SD in ms)",
}
MOST_STUDENTS = 120


def _hits(plays: "pd.DataFrame | Sources") -> pd.DataFrame:
    """A `hit_table` as it is, or that of any plays. A `history` names its plays' files."""
    if isinstance(plays, pd.DataFrame) and "sd_ms" not in plays:
        return as_history(plays, needs=["error_ms", "timed_hit"])
    return hit_table(plays)  # type: ignore[arg-type]


def progress(
    plays: "pd.DataFrame | Sources" = None, measure: str = "sd_ms", *, ax: Axes | None = None
) -> Axes:
    """A measure over the full plays of `rl.history`. A line joins plays that can be compared."""
    if measure not in MEASURES:
        raise RhythmLabError(f"There is no measure {measure!r}. Choose from {', '.join(MEASURES)}.")
    table = as_history(plays).query("full").reset_index(drop=True)
    ax = style.axes(ax, _titled("Plays over time", table), "play, oldest first", MEASURES[measure])
    values = table[measure] * (100 if measure == "accuracy" else 1)
    if values.isna().all():
        return style.say(ax, "No full plays yet")
    tasks = sorted(table.groupby(SERIES).indices.values(), key=len, reverse=True)
    looks = [("o-", style.HIT), ("s-", style.MISS), ("^-", "#009e73")]
    for rows, (marks, colour) in zip(tasks, looks, strict=False):
        name = _name_of_series(table, rows[0])
        ax.plot(np.add(rows, 1), values[rows], marks, color=colour, markersize=4, label=name)
    others = tasks[len(looks) :]
    if others:
        rest = np.concatenate(others)
        ax.plot(rest + 1, values[rest], ".", color=style.GREY, label="others")
    ax.locator_params(axis="x", integer=True)
    if measure == "accuracy":
        style.accuracy_ticks(ax.yaxis)
    return style.legend(ax, columns=1)


def _name_of_series(table: pd.DataFrame, row: int) -> str:
    """Enough words to tell one play's chart and player from the others in the table."""
    first = table.iloc[row]
    is_class = table.player.nunique() > 1
    name = style.label(f"{first.player}: {first.title}" if is_class else first.title, 32)
    namesakes = table[table.title == first.title]
    if first.conditions:
        return f"{name} ({style.one_line(first.conditions, 16)})"
    if namesakes.chart.nunique() == 1:
        return name
    is_told_apart = namesakes.difficulty.nunique() == namesakes.chart.nunique()
    return f"{name} [{style.one_line(first.difficulty, 12) if is_told_apart else first.chart[:4]}]"


def comparison(first: Play, second: Play, *, ax: Axes | None = None) -> Axes:
    """Two plays' errors, one over the other."""
    plays = [analyse(first), analyse(second)]
    one, two = (play.result for play in plays)
    is_one_chart = one.replay.chart.identity == two.replay.chart.identity
    unlike = "" if is_one_chart else " of different charts"
    if one.rules != two.rules:
        unlike += " under different rules"
    ax = style.axes(ax, f"Two plays{unlike}", style.ERROR, "share of hits (%)")
    edges = max((play.result.histogram()[0] for play in plays), key=lambda edges: edges[-1])
    looks = [("first", style.HIT, "-"), ("second", style.MISS, "--")]
    for play, (name, colour, line) in zip(plays, looks, strict=True):
        errors = play.hits.error_ms
        share = 100 * np.histogram(errors, edges)[0] / max(len(errors), 1)
        who = f"{name} (simulated)" if play.result.replay.simulated else name
        label = f"{who}: {play.result.accuracy:.2%}"
        ax.stairs(share, edges, color=colour, linestyle=line, linewidth=1.5, label=label)
    ax.axvline(0, ymax=0.87, color=style.GREY, linewidth=0.8)
    return style.legend(ax)


def group(plays: "pd.DataFrame | Sources", *, ax: Axes | None = None) -> Axes:
    """A row per player, steadiest first: the mean error, and one SD to each side of it."""
    table = as_history(plays)
    players = by_player(table).dropna(subset="sd_ms").sort_values("sd_ms")
    shared = shared_plays(table)
    title = style.one_line(_titled(f"Each player in {describe_shared(shared)}", shared), 56)
    ax = style.axes(ax, title, style.ERROR, "", (6.4, group_height(len(players))))
    style.name_rows(ax, list(players.index))
    if players.empty:
        return style.say(ax, "No hits")
    row, mean, sd = np.arange(len(players)), players.mean_ms, players.sd_ms
    room = max(0.08, 1 / len(players))
    ax.axvline(0, ymax=1 / (1 + room), color=style.GREY, linewidth=0.8)
    ax.hlines(row, mean - sd, mean + sd, style.WINDOW, linewidth=3, label="± 1 SD")
    ax.plot(mean, row, "o", color=style.HIT, markersize=4, label="mean")
    whole = class_means(table).to_dict("index")["mean_ms"]
    if whole["players"] > 2:
        span = whole["low"], whole["high"], 0, 1 / (1 + room)
        ax.axvspan(*span, color=style.TREND, alpha=0.3, label="group (95%)")
    return style.legend(ax, room=room)


def group_height(players: int) -> float:
    """The inches that `group` needs."""
    return max(3.6, 1.2 + 0.2 * min(players, 60))


def student(hits: "pd.DataFrame | Sources", player: str, *, ax: Axes | None = None) -> Axes:
    """One player's errors over their full plays, from a folder or from `rl.hit_table`."""
    table = _hits(hits)
    names = list(table.player.unique())
    if player not in names:
        raise RhythmLabError(f"Nobody is called {player!r}. There are {', '.join(names)[:300]}.")
    shared = shared_plays(table[table.player == player])
    edges, counts = _histograms(shared)
    ax = style.axes(ax, f"{player}: {describe_shared(shared)}", style.ERROR, "hits")
    if not counts:
        return style.say(ax, "No full play")
    ax.stairs(counts[player], edges, fill=True, color=style.HIT)
    ax.axvline(0, color=style.GREY, linewidth=0.8)
    return ax


def students(hits: "pd.DataFrame | Sources") -> style.StandaloneFigure:
    """A histogram for each player, all on one scale, from a folder or from `rl.hit_table`."""
    table = shared_plays(_hits(hits))
    edges, counts = _histograms(table)
    if len(counts) > MOST_STUDENTS:
        raise RhythmLabError(f"{len(counts)} players are too many for one figure. Plot the group.")
    across = min(max(len(counts), 1), 5)
    down = max(math.ceil(len(counts) / across), 1)
    height = 1.4 * down + 1.1
    figure = style.StandaloneFigure(figsize=(max(2.2 * across, 5), height))
    margins = {"top": 1 - 0.7 / height, "bottom": 0.65 / height, "left": 0.06, "right": 0.98}
    grid = figure.add_gridspec(down, across, hspace=0.6, **margins)
    for place, (player, bins) in enumerate(counts.items()):
        ax = style.axes(figure.add_subplot(grid[place]), style.one_line(player, 16), "", "")
        ax.stairs(bins, edges, fill=True, color=style.HIT)
        ax.axvline(0, color=style.GREY, linewidth=0.8)
        ax.set(yticks=[], xticks=np.array([-0.8, 0, 0.8]) * (edges[-1] + edges[-2]) / 2)
    title = style.one_line(_titled(f"Errors in {describe_shared(table)}", table), 12 * across + 30)
    figure.suptitle(title if counts else "No hits", **style.verbatim(title))
    figure.supxlabel(style.ERROR, size="medium")
    figure.supylabel("hits", size="medium")
    return figure


def _histograms(hits: pd.DataFrame) -> tuple[Floats, dict[str, Integers]]:
    errors = hits.error_ms.where(hits.timed_hit.astype(bool)).groupby(hits.player)
    return pooled_errors((str(name), own.dropna().to_numpy(float)) for name, own in errors)


def _titled(title: str, table: pd.DataFrame) -> str:
    if not table.simulated.any():
        return title
    return f"({'simulated' if table.simulated.all() else 'some simulated'}) {title}"

"""The report: one HTML file that holds its own pictures, and needs no network."""

import base64
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from rhythmlab.analysis import plots
from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.classroom import by_player, class_means, pooled_errors, who
from rhythmlab.analysis.fairness import bot_scores, fit_bot
from rhythmlab.analysis.history import MOST_IN_FULL, Loaded, play_row, play_table
from rhythmlab.analysis.improving import ALIKE, compare, improvement
from rhythmlab.analysis.play import Analysis
from rhythmlab.analysis.plots.plays import group_height
from rhythmlab.analysis.plots.style import Sheet, sheet_of
from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.analysis.rejudging import sweep
from rhythmlab.analysis.report.card import groups_table, result_card, sketch, templates
from rhythmlab.analysis.report.labels import name_of
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.summary import timed_hits

BOT_NOTES = 40_000
"""How many simulated notes a report spends on its bots."""


def html_report(plays: Iterable[Loaded], skipped: Sequence[object] = (), full: bool = False) -> str:
    """The page. `skipped` names the files left out, and may grow while `plays` is read."""
    rows, errors = [], []
    kept: list[Analysis] = []
    for play in plays:
        rows.append(play_row(play))
        errors.append(timed_hits(play.result).error_ms)
        if full or len(kept) <= MOST_IN_FULL:
            kept.append(Analysis(play.result))
    in_full = kept if len(kept) == len(rows) and (full or len(rows) <= MOST_IN_FULL) else []
    return (
        templates()
        .get_template("report.html")
        .render(
            title=name_of(kept[0].result) if len(rows) == 1 else f"{len(rows)} plays",
            many=_many(rows, errors, kept) if len(rows) > 1 else None,
            articles=[_article(play) for play in with_progress(in_full, "reports")],
            skipped=skipped,
        )
    )


class _Pictures:
    """Draws the plot that the template names, so that one it leaves out costs nothing."""

    def __init__(self, play: Analysis) -> None:
        self._play = play

    def bots(self, accuracy: "pd.Series[float]") -> Markup:
        return _image(sheet_of(partial(plots.bot_scores, accuracy.to_frame(), self._play)))

    def __getitem__(self, name: str) -> Markup:
        draw = partial(getattr(plots, name), self._play)
        return _image(draw() if name == "report" else sheet_of(draw))


def _article(play: Analysis) -> Markup:
    page = templates().get_template("play.html")
    return Markup(
        page.render(
            play=play,
            card=Markup(result_card(play)),
            pictures=_Pictures(play),
            tables=[Markup(groups_table(play, by)) for by in BY if len(play.groups(by)) > 1],
            polled=sweep(play.result, frame_rate=[30, 60, 144]).accuracy,
            bots=_bots(play),
            holds=not np.isnan(play.result.replay.chart.end).all(),
        )
    )


def _bots(play: Analysis) -> "pd.Series[float] | None":
    replay = play.result.replay
    count = min(BOT_NOTES // max(len(replay.chart), 1), 100)
    if count < 4:
        return None
    try:
        bot = fit_bot(play)
    except RhythmLabError:
        return None
    conditions: dict[str, Any] = {"rate": replay.rate, "section": replay.section}
    return bot_scores(replay.chart, bot, count, rules=play.result.rules, **conditions).accuracy


def _many(rows: list[dict[str, Any]], errors: list[Any], kept: list[Analysis]) -> dict[str, Any]:
    table = play_table(rows)
    edges, counts = pooled_errors(zip(who(pd.DataFrame(rows)), errors, strict=True))
    players = by_player(table).to_dict("index")
    for name, player in players.items():
        player["histogram"] = sketch(edges, counts[str(name)])
    repeated = table.player.nunique() == 1 or table.duplicated(ALIKE).any()
    if len(rows) == 2 and table.file[0] != rows[0]["file"]:
        kept = kept[::-1]  # The older play is the first.

    def picture(plot: Callable[..., Any], **size: float) -> Markup:
        return _image(sheet_of(partial(plot, table), **size))

    progress: list[Callable[..., Any]] = [
        plots.progress,
        partial(plots.progress, measure="accuracy"),
    ]
    return {
        "rows": table.to_dict("records"),
        "players": players,
        "means": class_means(table).to_dict("index"),
        "group": len(players) > 1
        and picture(plots.group, width=8, height=group_height(len(players))),
        "progress": repeated and Markup(" ").join(map(picture, progress)),
        "improvement": improvement(table).to_dict("index"),
        "comparison": compare(*kept) if len(rows) == 2 else None,
    }


def _image(figure: Sheet) -> Markup:
    return Markup('<img alt="{}" width="{:.0f}" src="data:image/png;base64,{}">').format(
        ", ".join(ax.get_title() for ax in figure.axes),
        figure.get_figwidth() * 100,
        base64.b64encode(figure.png(dpi=125)).decode(),
    )

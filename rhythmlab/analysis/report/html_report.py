"""The report: one HTML file that holds its own pictures, and needs no network."""

import base64
from functools import partial
from typing import Any

from markupsafe import Markup

from rhythmlab.analysis import plots
from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.card import groups_table, result_card, sketch
from rhythmlab.analysis.classroom import by_player, class_means, pooled_errors, shared_plays
from rhythmlab.analysis.coach.coach import Coach, of_one_player
from rhythmlab.analysis.diagnosis.advice import ranked
from rhythmlab.analysis.history import play_table
from rhythmlab.analysis.improving import SERIES, compare, improvement
from rhythmlab.analysis.labels import name_of, render
from rhythmlab.analysis.library import Record
from rhythmlab.analysis.notes import is_break
from rhythmlab.analysis.play import Analysis
from rhythmlab.analysis.plots.plays import group_height
from rhythmlab.analysis.plots.style import StandaloneFigure, figure_of
from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.analysis.rejudging import sweep


def html_report(records: list[Record], left_out: list[str], full: bool) -> str:
    """The page. Each record's `detail` is its errors. `full` adds every answer for each play."""
    plays = [Analysis(record.open()) for record in records] if len(records) <= 2 else []
    each = plays or (Analysis(record.open()) for record in records)
    return render(
        "report.html",
        title=name_of(plays[0].result) if len(records) == 1 else f"{len(records)} plays",
        many=_many(records, plays) if len(records) > 1 else None,
        articles=list(map(_article, with_progress(each, "reports", len(records)))) if full else [],
        skipped=left_out,
    )


def _picture(play: Analysis, name: str) -> Markup:
    """Draws the plot that the template names, so that one it leaves out costs nothing."""
    draw = partial(getattr(plots, name), play)
    if name == "piano_roll":
        lanes = min(play.result.replay.chart.lanes, 16)
        return _image(figure_of(draw, 11, 1.5 + 0.35 * lanes))
    if name in ("aim", "miss"):
        return _image(figure_of(draw, 5.5, 5))
    return _image(draw() if name == "report" else figure_of(draw))


def _article(play: Analysis) -> Markup:
    page = render(
        "play.html",
        findings=ranked(play.diagnosis, play.result, play.offset),
        play=play,
        card=Markup(result_card(play)),
        picture=partial(_picture, play),
        tables=[Markup(groups_table(play, by)) for by in BY if len(play.groups(by)) > 1],
        polled=sweep(play.result, frame_rate=[30, 60, 144]).accuracy,
        breaks=play.result.hits[is_break(play.result)].to_dict("records"),
    )
    return Markup(page)


def _many(records: list[Record], pair: list[Analysis]) -> dict[str, Any]:
    table = play_table(record.row for record in records)
    shared = shared_plays(table)
    errors = (records[row].detail for row in shared.index)
    edges, counts = pooled_errors(zip(shared.player, errors, strict=True))
    players = by_player(table).query("plays > 0").to_dict("index")
    for name, player in players.items():
        player["histogram"] = sketch(edges, counts[str(name)])
    names = ("group", "coach", "progress", "comparison", "side_by_side")
    parts: dict[str, Any] = dict.fromkeys(names, "")
    if len(players) > 1:
        draw = partial(plots.group, table)
        parts["group"] = _image(figure_of(draw, 8, group_height(len(players))))
    if table.player.nunique() == 1:
        parts["coach"] = Markup(Coach(of_one_player(records), [])._repr_html_())
    if parts["coach"] or table[table.full].duplicated(SERIES).any():
        draws = (partial(plots.progress, table, measure) for measure in ("sd_ms", "accuracy"))
        parts["progress"] = Markup(" ").join(_image(figure_of(draw)) for draw in draws)
    if pair:
        parts["comparison"] = compare(*pair)
        if table.chart.nunique() == 1:
            parts["side_by_side"] = _image(plots.side_by_side(pair[0], pair[1]))
    return parts | {
        "rows": table.to_dict("records"),
        "has_recorded": table.recorded_accuracy.notna().any(),
        "players": players,
        "means": class_means(table),
        "improvement": improvement(table),
    }


def _image(figure: StandaloneFigure) -> Markup:
    return Markup('<img alt="{}" width="{:.0f}" src="data:image/png;base64,{}">').format(
        ", ".join(ax.get_title() for ax in figure.axes),
        figure.get_figwidth() * 100,
        base64.b64encode(figure.png(dpi=125)).decode(),
    )

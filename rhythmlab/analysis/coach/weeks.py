"""A reason to come back: this week against last month, and which charts to play next."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from rhythmlab.analysis.coach.progress import LEVEL_PLAYS
from rhythmlab.analysis.groups import Group
from rhythmlab.analysis.library import Record
from rhythmlab.analysis.library.rows import ALL, relative_error
from rhythmlab.analysis.stats.contrast import beyond_noise
from rhythmlab.analysis.stats.level import exponential
from rhythmlab.estimate import Estimate, independent_mean

WEEK, MONTH = timedelta(days=7), timedelta(days=30)
FEWEST_PLAYS = 3
FEW_MISSES = 5
WEEK_COLUMNS = (
    *("game", "skill", "plays", "error_ms", "plays_before", "error_before_ms"),
    *("change", "low", "high", "real"),
)


class Weeks(NamedTuple):
    end: datetime
    """Now, or the game's latest play if there was none in the last week."""
    rows: list[dict[str, Any]]


class NextChart(NamedTuple):
    """One of the player's own charts, and why to play it."""

    title: str
    why: str
    record: Record


def weeks_of(records: Sequence[Record], game: str) -> Weeks:
    """A row of `WEEK_COLUMNS` for each game, and for each skill of `game`. A play counts once."""
    now = datetime.now().astimezone()
    dated = [(r.when, r.row) for r in records if r.when and r.row["full"] and r.row["skills"]]
    end = max((when for when, row in dated if row["game"] == game), default=now)
    end = now if now - WEEK < end <= now else end
    periods: dict[tuple[str, str], tuple[list[Any], list[Any]]] = {}
    for when, row in dated:
        if end - WEEK - MONTH < when <= end:
            for skill in row["skills"] if row["game"] == game else [ALL]:
                week, month = periods.setdefault((row["game"], skill), ([], []))
                (week if when > end - WEEK else month).append(row["skills"][skill])
    order = sorted(periods, key=lambda key: (key[0] != game, key[0], key[1] != ALL, key[1]))
    return Weeks(end, [_row(*key, *periods[key]) for key in order])


def _row(game: str, skill: str, week: list[Any], month: list[Any]) -> dict[str, Any]:
    """The change is that of the errors over those that the notes' difficulty predicts."""
    figures: list[Any] = [game, skill]
    for plays in (week, month):
        figures += [len(plays), np.mean([play[0] for play in plays]) if plays else math.nan]
    change = [math.nan, math.nan, math.nan, False]
    if min(len(week), len(month)) >= FEWEST_PLAYS and game != "circles":  # It has no such model.
        log = _log_level(week) - _log_level(month)
        ratio = exponential(log)
        change = [ratio.value - 1, ratio.low - 1, ratio.high - 1, beyond_noise(log)]
    return dict(zip(WEEK_COLUMNS, figures + change, strict=True))


def _log_level(plays: list[Any]) -> Estimate:
    logs = np.log([max(error_ms, 0.1) / expected_ms for error_ms, expected_ms, _ in plays])
    return independent_mean(logs)


def charts_to_play(records: Sequence[Record], weak: Sequence[Group]) -> list[NextChart]:
    """Up to three of the charts that were played in one game, each for another reason."""
    plays = [record for record in records if record.row["full"] and record.row["skills"]]
    best = {one.row["task"]: one for one in sorted(plays, key=lambda one: -_figures(one)[0])}
    if len(best) < 2:
        return []
    level = np.median([relative_error(one.row["skills"]) for one in plays[-LEVEL_PLAYS:]])
    usual_ms = np.median([_figures(one)[1] for one in plays[-LEVEL_PLAYS:]])
    pattern = next((group.pattern for group in weak if group.pattern), "")
    # For each reason: how well a chart has it, the words, and the chart's best play.
    reasons: tuple[list[tuple[float, str, Record]], ...] = ([], [], [], [])
    for_weakness, behind, step_up, few_misses = reasons
    cleanest = {one.row["task"]: one for one in sorted(plays, key=lambda one: -one.row["misses"])}
    for record in cleanest.values():
        misses = record.row["misses"]
        if 0 < misses <= FEW_MISSES:
            why = f"A play with no miss is within reach: your best has {misses}."
            few_misses.append((-misses, why, record))
    for record in best.values():
        error_ms, expected_ms, _ = _figures(record)
        if expected_ms > 1.05 * usual_ms:
            why = f"It is a step up, {expected_ms / usual_ms - 1:.0%} harder than usual for you."
            step_up.append((-expected_ms, why, record))
        elif pattern in record.row["skills"]:
            share = _figures(record, pattern)[2]
            why = f"It is {share:.0%} {Group(pattern).name}, which trouble you."
            for_weakness.append((share, why, record))
        if record.row["relative_error"] and error_ms > 1.1 * level * expected_ms:
            why = (
                f"A better score is within reach: your best play has a mean error of "
                f"{error_ms:.1f} ms, and your present level predicts {level * expected_ms:.1f}."
            )
            behind.append((error_ms / expected_ms, why, record))
    chosen: dict[str, NextChart] = {}
    for charts in reasons:
        others = [chart for chart in charts if chart[2].row["task"] not in chosen]
        if others:
            _, why, record = max(others, key=lambda chart: chart[0])
            details = ", ".join(filter(None, (record.row["difficulty"], record.row["conditions"])))
            title = record.row["title"] + (f" [{details}]" if details else "")
            chosen[record.row["task"]] = NextChart(title, why, record)
    return list(chosen.values())[:3]


def _figures(record: Record, skill: str = ALL) -> list[float]:
    """The mean size of the errors, the size that was predicted, and the share of the notes."""
    return list(record.row["skills"][skill])

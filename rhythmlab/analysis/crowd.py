"""Where does everyone fail, and where do I differ? Many plays of one chart, along the song."""

from collections import Counter

import numpy as np
import pandas as pd

from rhythmlab.analysis.arguments import Play, as_result
from rhythmlab.analysis.breakdown import judged
from rhythmlab.analysis.comparable import play_id, task_of
from rhythmlab.analysis.library import Record, Sources, find_plays, read_plays, warn_of
from rhythmlab.analysis.stats.estimate import Floats
from rhythmlab.analysis.tables import with_note
from rhythmlab.chart.music_data import clock_text
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Result

STRETCH_S = 4.0


def crowd(plays: Sources, you: Play | None = None) -> pd.DataFrame:
    """A row per 4 s of a chart: start_s, end_s, notes, and the players' accuracy there.

    `accuracy` is the players' mean, and `low` and `high` are their quartiles. With your own play,
    `yours` is your accuracy, and `difference` is how far that lies above what the others' pattern
    predicts for a player of your overall accuracy. Only full plays of one task are used: yours,
    or the one that was played most.
    """
    left_out: list[str] = []
    records = read_plays(find_plays(plays), left_out.append, detail=by_stretch)
    warn_of(left_out)
    mine = None if you is None else as_result(you)
    alike = _of_one_task(records, mine)
    notes, worth, _ = alike[0].detail
    has_notes = worth > 0
    lost = pd.DataFrame([r.detail[2][has_notes] / worth[has_notes] for r in alike])
    players = 1 - lost.groupby([record.row["player"] for record in alike]).mean()
    start = STRETCH_S * np.flatnonzero(has_notes)
    columns = {"start_s": start, "end_s": start + STRETCH_S, "notes": notes[has_notes].astype(int)}
    table = pd.DataFrame(columns).assign(
        accuracy=players.mean(), low=players.quantile(0.25), high=players.quantile(0.75)
    )
    note = (
        f"{len(alike)} of {len(records)} plays, by {len(players)} "
        f"player{'s' * (len(players) > 1)}, of {alike[0].row['title']}."
    )
    if table.accuracy.min() < 1:
        note += f" The hardest place is at {clock_text(start[table.accuracy.argmin()])}."
    if mine:
        yours, theirs = by_stretch(mine)[2][has_notes] / worth[has_notes], 1 - table.accuracy
        scale = (yours @ worth[has_notes]) / max(theirs @ worth[has_notes], 1e-9)
        table = table.assign(yours=1 - yours, difference=theirs * scale - yours)
        if (worst := table.difference * worth[has_notes]).min() < -1e-9:
            note += f" You fall furthest behind the others at {clock_text(start[worst.argmin()])}."
    return with_note(table, note)


def by_stretch(result: Result) -> Floats:
    """Three rows, with a column per stretch: its notes, the points possible, and those lost."""
    play, chart = judged(result), result.replay.chart
    stretch = (np.maximum(chart.time, 0) // STRETCH_S).astype(int)
    size = int(stretch.max(initial=0)) + 1
    weights = (~play.is_release, play.worth, play.lost)
    return np.array([np.bincount(stretch[play.note], each, size) for each in weights], dtype=float)


def _of_one_task(records: list[Record], mine: Result | None) -> list[Record]:
    full = [record for record in records if record.row["full"]]
    if mine:
        if not mine.replay.is_full:
            raise RhythmLabError("Your play must cover the whole chart. Pass one that does.")
        task, my_id = task_of(mine).code, play_id(mine.replay)
        full = [r for r in full if r.row["task"] == task and r.row["id"] != my_id]
    full = [record for record in full if not record.row["simulated"]] or full
    if not full:
        like_yours = " of your chart, at your rate and under your rules" * bool(mine)
        raise RhythmLabError(f"None of these is another full play{like_yours}.")
    ((task, _),) = Counter(record.row["task"] for record in full).most_common(1)
    return [record for record in full if record.row["task"] == task]

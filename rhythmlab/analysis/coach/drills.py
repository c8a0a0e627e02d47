"""Drills: short charts of one kind of note, at the speed where a player starts to fail.

A drill has no music file, so the game plays it to a backing track made from its tempo and notes.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rhythmlab.analysis.coach.groups import Group, are_overlapping_holds
from rhythmlab.analysis.coach.notes import Notes
from rhythmlab.analysis.coach.phrases import PHRASES, STEPS, Phrase, write_notes
from rhythmlab.analysis.coach.weaknesses import FEWEST_NOTES
from rhythmlab.analysis.difficulty import hand_of_lane
from rhythmlab.chart import Chart, MusicData
from rhythmlab.judging import Result, Rules, rules_for

DRILL = "drill"
"""The name of every drill's difficulty."""
MOST_DRILLS = 3
DRILL_S = 40
FIRST_BEAT = 4
SHORTEST_GAP_S = 0.05
MEMORY = 0.6
"""How much each play counts beside the next one, in the choice of a speed."""
LARGEST_CHANGE = (0.6, 1.3)
"""A drill is between these multiples of the speed that was last played."""


def make_drills(
    groups: Sequence[Group],
    plays: Sequence[Notes],
    drilled: Sequence[str],
    open_play: Callable[[int], Result],
) -> list[Chart]:
    """A drill for each of the first few groups, or a general one if there is no group.

    `drilled` has the title of each play that was a drill, and "" for each song.
    """
    drills: dict[str, Chart] = {}
    for group in groups or [Group()]:
        songs = {n: notes[group.mask(notes)] for n, notes in enumerate(plays) if not drilled[n]}
        songs = {n: notes for n, notes in songs.items() if len(notes) >= FEWEST_NOTES}
        if not songs:  # Then the drills are all that there is to go by.
            songs = {len(plays) - 1: plays[-1][group.mask(plays[-1])]}
        lost = {n: max(notes["lost"].sum(), 0) for n, notes in songs.items()}
        model = max(n for n in songs if lost[n] >= max(lost.values()) / 2)
        latest = songs[model]  # The latest play that has much of this trouble.
        if len(latest) < FEWEST_NOTES or len(drills) == MOST_DRILLS:
            continue
        name, phrase = _topic(group, latest)
        # A drill may be slower than the group's threshold, so all of its notes count.
        tested = {n: plays[n] for n, title in enumerate(drilled) if title.startswith(f"{name},")}
        tested, keys = songs | tested, ["layout", "lanes"]
        alike = [tested[n] for n in sorted(tested) if (tested[n][keys] == latest[keys][0]).any()]
        if name not in drills:
            played = open_play(model).replay.chart
            gap_s = edge_gap_s(alike, rules_for(played))
            drills[name] = _drill(name, phrase, group, gap_s, _row_size(latest), played)
    return list(drills.values())


def drill_title(row: Mapping[str, Any]) -> str:
    """The title in a row of `history` if that play was a drill, and otherwise ""."""
    return str(row["title"]) if row["difficulty"] == DRILL else ""


def edge_gap_s(plays: Sequence[Notes], rules: Rules) -> float:
    """The time between notes at which this player would just stop earning full points.

    Each play gives the speed that it had, raised if the errors were small and lowered if they
    were large. So every good play of a drill makes the next drill faster.
    """
    full = [grade for grade in rules.grades if grade.weight >= 0.95 * rules.grades[0].weight]
    # With this mean error, about 19 presses in 20 are inside the windows for full points.
    target_ms = max(max(min(grade.early_ms, grade.late_ms) for grade in full) / 2.5, 1.0)
    gaps, weights = [], []
    for age, notes in enumerate(reversed(plays)):
        failed_ms = 4 * target_ms
        sizes = np.fmin(np.abs(notes["error_ms"]), failed_ms)
        sizes = np.maximum(sizes, failed_ms * np.minimum(notes["lost_on_release"], 1))
        change = (target_ms / max(float(sizes.mean()), 0.1)) ** 0.3
        played_s = float(np.clip(np.median(notes["gap_ms"]) / 1000, SHORTEST_GAP_S, 1.0))
        gaps.append(played_s / np.clip(change, *LARGEST_CHANGE))
        weights.append(MEMORY**age * min(len(notes), 100))
    return float(np.exp(np.average(np.log(gaps), weights=weights)))


def _topic(group: Group, notes: Notes) -> tuple[str, Phrase]:
    """The name and the phrase of the drill for a group, whose `notes` the player has met."""
    is_stream, is_chordjack = (
        Group(name).mask(notes).mean() > 0.5 for name in ("stream", "chordjack")
    )
    if are_overlapping_holds(group, notes):
        group = group._replace(pattern="hold")  # The holds of that phrase overlap.
    elif not group.pattern and 0 < group.under_gap_ms <= 130 and not (is_stream or is_chordjack):
        group = Group("burst")
    name = group._replace(from_speed=0, under_gap_ms=0).name
    name = name if name != "notes" else "speed" if group.conditions else "steady timing"
    if group.pattern:
        return name.capitalize(), PHRASES[group.pattern]
    like = "switch" if notes["lanes"][0] < 3 else "chordjack" if is_chordjack else "stream"
    return name.capitalize(), Phrase(PHRASES[like].steps)


def _row_size(notes: Notes) -> float:
    """The mean number of notes in the rows that these notes are in."""
    return float(1 / np.mean(1 / notes["chord"]))


def _drill(
    name: str, phrase: Phrase, group: Group, gap_s: float, row_size: float, played: Chart
) -> Chart:
    gap_s = min(max(gap_s, phrase.shortest_gap_s, SHORTEST_GAP_S), phrase.longest_gap_s)
    per_beat = 4 if gap_s < 0.16 else 2 if gap_s < 0.35 else 1
    bpm = round(60 / (gap_s * per_beat))
    favoured = np.flatnonzero(hand_of_lane(played) == group.hand).tolist() if group.hand else []
    favoured = [group.finger.lane] if group.finger else favoured
    repeats = max(round(DRILL_S / (STEPS * gap_s)), 3)
    if {"r", "b"} & {*phrase.steps}:  # To repeat whole chords is harder than what was played.
        row_size = 1
    step, lane, length, kind = write_notes(phrase.steps * repeats, played.lanes, favoured, row_size)
    music = MusicData(bpm)
    phrase_starts = music.times_at(FIRST_BEAT + np.arange(2 * repeats) * STEPS / 2 / per_beat)
    scroll = zip(phrase_starts.tolist(), [1.0, 0.6, 1.0, 1.5] * repeats, strict=False)
    return Chart.from_beats(
        FIRST_BEAT + step / per_beat,
        lane,
        length=length / per_beat,
        kind=kind,
        music_data=music,
        title=f"{name}, 1/{per_beat} at {bpm} BPM",
        name=DRILL,
        lanes=played.lanes,
        stage=played.layout,
        scroll=tuple(scroll) if group.pattern == "scroll_change" else (),
        # These choose the rules, which should be those of the player's game.
        meta={key: value for key, value in played.meta.items() if key not in ("md5", "level")},
    )

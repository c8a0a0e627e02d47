"""Drills: short charts of one kind of note, at the speed where a player starts to fail.

A drill has no music file, so the game plays it to a backing track made from its tempo and notes.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rhythmlab.analysis.coach.groups import Group, are_overlapping_holds
from rhythmlab.analysis.coach.notes import Notes
from rhythmlab.analysis.coach.phrases import PHRASES, STEPS, Phrase, write_notes
from rhythmlab.analysis.coach.weaknesses import FEWEST_NOTES
from rhythmlab.analysis.difficulty import hand_of_lane
from rhythmlab.chart import Chart, MusicData
from rhythmlab.judging import Result, Rules

MOST_DRILLS = 3
DRILL_S = 40
FIRST_BEAT = 4
SHORTEST_GAP_S = 0.05
MEMORY = 0.6
"""How much each play counts beside the next one, in the choice of a speed."""
LARGEST_CHANGE = (0.6, 1.3)
"""A drill is between these multiples of the speed that was last played."""


def make_drills(
    groups: Sequence[Group], plays: Sequence[Notes], open_play: Callable[[int], Result]
) -> list[Chart]:
    """A drill for each of the first few groups, or a general one if there is no group."""
    drills = {}
    for group in groups[:MOST_DRILLS] or [Group()]:
        tested = {n: notes[group.mask(notes)] for n, notes in enumerate(plays)}
        tested = {n: notes for n, notes in tested.items() if len(notes) >= FEWEST_NOTES}
        if tested:
            latest = tested[max(tested)]
            keys = ["layout", "lanes"]
            alike = [notes for notes in tested.values() if notes[keys][0] == latest[keys][0]]
            drill = _drill(group, alike, open_play(max(tested)))
            drills[drill.identity] = drill
    return list(drills.values())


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


def _drill(group: Group, plays: Sequence[Notes], latest: Result) -> Chart:
    played = latest.replay.chart
    if are_overlapping_holds(group, plays[-1]):
        group = group._replace(pattern="hold")  # The holds of that phrase overlap.
    phrase = _phrase_for(group, plays[-1], played)
    shortest = max(phrase.shortest_gap_s, SHORTEST_GAP_S)
    gap_s = float(np.clip(edge_gap_s(plays, latest.rules), shortest, phrase.longest_gap_s))
    per_beat = 4 if gap_s < 0.16 else 2 if gap_s < 0.35 else 1
    bpm = round(60 / (gap_s * per_beat))
    favoured = np.flatnonzero(hand_of_lane(played) == group.hand).tolist() if group.hand else []
    favoured = [group.finger.lane] if group.finger else favoured
    repeats = max(round(DRILL_S / (STEPS * gap_s)), 3)
    step, lane, length, kind = write_notes(phrase.steps * repeats, played.lanes, favoured)
    music = MusicData(bpm)
    phrase_starts = music.times_at(FIRST_BEAT + np.arange(2 * repeats) * STEPS / 2 / per_beat)
    scroll = zip(phrase_starts.tolist(), [1.0, 0.6, 1.0, 1.5] * repeats, strict=False)
    name = group._replace(from_speed=0, under_gap_ms=0).name
    name = name if name != "notes" else "speed" if group.conditions else "steady timing"
    return Chart.from_beats(
        FIRST_BEAT + step / per_beat,
        lane,
        length=length / per_beat,
        kind=kind,
        music_data=music,
        title=f"{name[0].upper()}{name[1:]}, 1/{per_beat} at {bpm} BPM",
        name="drill",
        lanes=played.lanes,
        stage=played.layout,
        scroll=tuple(scroll) if group.pattern == "scroll_change" else (),
        # These choose the rules, which should be those of the player's game.
        meta={key: value for key, value in played.meta.items() if key not in ("md5", "level")},
    )


def _phrase_for(group: Group, notes: Notes, chart: Chart) -> Phrase:
    if group.pattern:
        return PHRASES[group.pattern]
    if group.under_gap_ms and group.under_gap_ms <= 130:
        return PHRASES["burst"]
    has_chords = chart.lanes >= 4 and notes["chord"].mean() >= 1.5
    steps = PHRASES["jumpstream" if has_chords else "switch" if chart.lanes < 3 else "stream"].steps
    return Phrase(steps)

"""Giving the judge a whole replay, quickly.

In most of a play each press plainly belongs to one note. Grading those with numpy and leaving
only the rest to the judge takes half the time, which matters for a library of plays. The verdicts
are the same, as a test checks under every mix of policies. Times are whole microseconds.

A lane is cut into groups of notes that no press or hold can link, and a group's presses are paired
with its notes in order. A hit is plain if its press is well inside the windows and nearer to its
note than to the next, its hold ends at that press's release, and the group was plain so far.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.columns import CHARGE_NOTE
from rhythmlab.judging.judge import Judge
from rhythmlab.judging.judgment import Judgment, new_judgment
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.matching import MATCHING, Times
from rhythmlab.judging.targets import Lane, microseconds

FEWEST_PRESSES = 100
"""Below this, the judge alone is quicker."""


@dataclass
class PlainHits:
    """Notes with their presses, and their judgments with the strokes that earn them."""

    notes: list[int] = field(default_factory=list)
    presses: list[int] = field(default_factory=list)
    judgments: dict[int, Judgment] = field(default_factory=dict)
    """By stroke number: twice the press's row, plus 1 for its release."""


class ReplayJudge(Judge):
    """A judge that can be handed the judgments of plain hits."""

    def leave_out(self, notes: list[int]) -> None:
        """At the start of a play with no mines: these notes go to `record_in_turn` instead."""
        self._open.difference_update(notes)
        self._deadlines = self.targets.deadlines(without=notes)

    def record_in_turn(self, times: list[float], judgments: list[Judgment]) -> None:
        """Record judgments that were earned at these times, each in its place among the misses."""
        for time, judgment in zip(times, judgments, strict=True):
            # Rounding moves a time by less than 1 µs, so no overdue note gets past this test.
            if self._deadlines and self._deadlines[0][0] < time * 1e6 - self.offset_us + 1:
                self._miss_overdue_notes(time)
            self.record(judgment)


def play_through(live: ReplayJudge, replay: Replay) -> NDArray[np.int64]:
    """Give the judge a replay. Returns the row of the press that took each note, or -1."""
    end = math.inf if replay.ended_at is None else replay.ended_at
    plain = plain_hits(live, replay)
    if plain.notes:
        live.leave_out(plain.notes)
    press_of_note = np.full(len(replay.chart), -1, dtype=np.int64)
    press_of_note[plain.notes] = plain.presses

    # For each press and its release: whether the judge must see it, and whether it is needed.
    to_judge = np.ones((len(replay.time), 2), dtype=bool)
    to_judge[plain.presses] = False
    to_judge[:, 1] &= bool(live.targets.has_holds or live.targets.mines or live.targets.lifts)
    is_needed = to_judge.flatten()
    is_needed[list(plain.judgments)] = True
    numbers, times = replay.stroke_order()
    kept = is_needed[numbers] & (times <= end)
    numbers, times = numbers[kept], times[kept]
    is_unknown = to_judge.ravel()[numbers]
    unknown = numbers[is_unknown]
    strokes = replay.strokes_numbered(unknown, times[is_unknown])
    plain_times = times[~is_unknown].tolist()
    plain_judgments = list(map(plain.judgments.__getitem__, numbers[~is_unknown].tolist()))
    plain_before = np.cumsum(~is_unknown)[is_unknown].tolist()

    done = 0
    for stroke, row, due in zip(strokes, (unknown // 2).tolist(), plain_before, strict=True):
        if due > done:
            live.record_in_turn(plain_times[done:due], plain_judgments[done:due])
            done = due
        live.take(stroke)
        if live.taken is not None:
            press_of_note[live.taken] = row
    live.record_in_turn(plain_times[done:], plain_judgments[done:])
    live.advance(end)
    return press_of_note


def plain_hits(judge: Judge, replay: Replay) -> PlainHits:
    """The plain hits of a replay. There are none where the rules link lanes, mines or lifts."""
    targets, rules, found = judge.targets, judge.rules, PlainHits()
    special = targets.mines or targets.lifts or targets.rolls or rules.one_empty_per_note
    special = special or MATCHING[rules.matching].across_lanes or "note" in replay.extra
    special = special or len(rules.grades) < 2 or rules.one_note_per_instant
    special = special or CHARGE_NOTE in targets.kind
    if special or replay.ended_at is not None or len(replay.time) < FEWEST_PRESSES:
        return found
    down = microseconds(replay.time) - judge.offset_us
    up = microseconds(np.nan_to_num(replay.release, nan=1e11)) - judge.offset_us
    for lane in targets.lanes.values():
        rows = np.flatnonzero(replay.lane == lane.key)
        # With two keys down at once, a release could end another press's hold.
        one_at_a_time = (replay.release[rows[:-1]] <= replay.time[rows[1:]]).all()
        if lane.notes and len(rows) and (one_at_a_time or not targets.has_holds):
            _add_lane(found, judge, lane, rows, down[rows], up[rows])
    return found


def _add_lane(
    found: PlainHits, judge: Judge, lane: Lane, rows: Times, down: Times, up: Times
) -> None:
    targets = judge.targets
    notes, time, _, closes, is_hold = lane.arrays
    first, press, is_paired = _pair_in_order(lane, down)
    now, error = down[press], down[press] - time
    # A press inside the second widest window is one that every way of matching agrees on.
    early, late = lane.windows.early[-2], lane.windows.late[-2]
    is_plain = is_paired & (-early <= error) & (error <= late) & (now <= closes)
    is_plain[1:] &= now[1:] >= time[:-1]
    is_plain[:-1] &= 2 * now[:-1] < time[:-1] + time[1:]
    verdicts = lane.windows.verdicts(error)

    endings = {}
    holds = np.flatnonzero(is_hold & _plain_so_far(first, is_plain))
    columns = (column[holds].tolist() for column in (notes, verdicts, error, up[press]))
    for place, note, verdict, head_error, release in zip(holds.tolist(), *columns, strict=True):
        hold = targets.start_hold(note, verdict, head_error)
        if hold.begin() is None and release <= hold.deadline and (ending := hold.release(release)):
            endings[place] = judge.judgment(note, "hold" if hold.once else "release", *ending)
        else:
            is_plain[place] = False

    is_plain = _plain_so_far(first, is_plain)
    row_of = rows[press]
    found.notes += notes[is_plain].tolist()
    found.presses += row_of[is_plain].tolist()
    holds = np.flatnonzero(is_hold & is_plain)
    strokes = (2 * row_of[holds] + 1).tolist()
    found.judgments.update(zip(strokes, map(endings.__getitem__, holds.tolist()), strict=True))
    graded = is_plain & ~(is_hold & targets.hold_type.once)
    fields = (
        notes,
        np.array(["tap", "head"], dtype=object)[is_hold.astype(int)],
        judge.chart.time[notes],
        np.full(len(notes), lane.key),
        verdicts,
        error / (1000 * judge.rate),
    )
    judgments = map(new_judgment, zip(*(one[graded].tolist() for one in fields), strict=True))
    found.judgments.update(zip((2 * row_of[graded]).tolist(), judgments, strict=True))


def _pair_in_order(lane: Lane, down: Times) -> tuple[Times, Times, NDArray[np.bool_]]:
    """For each note: the first note of its group, its press, and whether there is such a press."""
    _, time, end, closes, is_hold = lane.arrays
    opens, place = time - lane.early, np.arange(len(time))
    over = np.maximum.accumulate(np.maximum(closes, end + lane.longest_wait * is_hold))
    first = np.maximum.accumulate(place * np.append(True, opens[1:] > over[:-1]))
    press = np.searchsorted(down, opens[first]) + place - first
    return first, np.minimum(press, len(down) - 1), press < len(down)


def _plain_so_far(first: Times, is_plain: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each note, whether it is plain, and so is every note before it in its group."""
    latest_fault = np.maximum.accumulate(np.where(is_plain, -1, np.arange(len(first))))
    return np.asarray(latest_fault < first)

"""Reaction tables: what a press would earn, worked out before it is made.

The browser knows no rule. It keeps a set of used notes, and on a press it finds the span and
walks its candidates. A used one stops the walk if it `blocks`, and is passed over otherwise.
At the first unused one it announces the verdict and marks `uses` as used. A verdict of None means
that the table is unsure. The browser then stays silent until the kernel has seen that press, and
every press made in silence, and has told it which notes they used.
"""

from bisect import bisect_left, bisect_right
from itertools import combinations, pairwise
from typing import NamedTuple

from rhythmlab.judging.judge import Judge
from rhythmlab.judging.targets import Lane


class Candidate(NamedTuple):
    """A note that a press may take. -1 stands for no note, and is never used up."""

    note: int
    verdict: str | None
    """It is "held" for the head of a hold that is judged only at its end."""
    uses: tuple[int, ...]
    blocks: bool


class Span(NamedTuple):
    """Raw song time, `start_us <= t < end_us`, in which every press has the same candidates."""

    start_us: int
    end_us: int
    candidates: tuple[Candidate, ...]


UNSURE = Candidate(-1, None, (), False)
EMPTY = Candidate(-1, "empty", (), False)


def forecast(judge: Judge, lane: int, start: float, end: float) -> list[Span]:
    """The table for presses in one lane, from `start` up to `end` in raw song seconds.

    It does not depend on what the judge has seen so far.

    >>> from rhythmlab.chart import Chart
    >>> spans = forecast(Judge(Chart.from_notes([1.0]), "runner"), lane=0, start=0.5, end=1.0)
    >>> [(span.start_us, span.end_us, span.candidates[0].verdict) for span in spans]
    [(800001, 900001, 'failure'), (900001, 1000000, 'success')]
    """
    key, offset = judge.targets.lanes.get(lane), judge.offset_us
    first, stop = round(start * 1e6) - offset, round(end * 1e6) - offset
    if key is None or first >= stop:
        return []
    changes = sorted(t for t in _changes(key, first, stop) if first < t < stop)
    spans: list[Span] = []
    for begins, ends in pairwise([first, *changes, stop]):
        candidates = _candidates(key, judge.targets.hold.once, begins)
        if spans and spans[-1][1:] == (begins + offset, candidates):
            spans[-1] = Span(spans[-1].start_us, ends + offset, candidates)
        elif candidates:
            spans.append(Span(begins + offset, ends + offset, candidates))
    return spans


def _candidates(lane: Lane, once: bool, now: int) -> tuple[Candidate, ...]:
    """Ask what the judge asks on a press at this moment, of every note instead of the first."""
    notes = lane.within_reach(now)
    if lane.is_empty(now):
        notes = [*notes, -1]
    big = _big_notes(lane, now, now)
    candidates: list[Candidate] = []
    for note in notes:
        # Only the judge knows whether a mine has gone off, and whether this press is the second
        # key of a big note.
        if note >= lane.count or (big and not 0 <= note <= big[0]):
            return (*candidates, UNSURE)
        if note < 0:
            return (*candidates, EMPTY)
        verdict = "held" if once and lane.end[note] > lane.time[note] else lane.verdict(note, now)
        candidates.append(Candidate(note, verdict, (note,), lane.blocks(note, now)))
        if candidates[-1].blocks:
            break  # Used or not, no press gets past it.
    return tuple(candidates)


def _big_notes(lane: Lane, first: int, last: int) -> list[int]:
    """The big notes whose second key could come from `first` to `last`."""
    if not lane.second_key:
        return []
    near = lane.between(first - max(lane.windows.late) - lane.second_key, last + lane.early)
    return [note for note in near if lane.is_big(note)]


def _changes(lane: Lane, first: int, stop: int) -> set[int]:
    """Every moment at which the candidates may differ from a microsecond before."""
    near = slice(bisect_left(lane.closes, first), bisect_right(lane.opens, stop))
    times = [lane.time[note] for note in lane.notes[near]]
    steps = [*lane.windows.steps, -lane.early, 0]
    if lane.has_mines:
        steps += [-lane.mine, lane.mine + 1]
    changes = {time + step for time in times for step in steps}
    changes.update(last + 1 for last in lane.closes[near])
    if lane.matching.by_distance:
        for earlier, later in combinations(times, 2):
            halfway = (earlier + later) // 2
            changes.update((halfway, halfway + 1))
    if lane.empty:
        early, late = lane.empty
        for note in lane.between(first - late, stop + early):
            changes.update((lane.time[note] - early, lane.time[note] + late + 1))
    for note in _big_notes(lane, first, stop):
        changes.add(lane.time[note] + max(lane.windows.late) + lane.second_key + 1)
    return changes

"""Reaction tables: what a press would earn, worked out before it is made.

The browser knows no rule. It keeps a set of used notes, and on a press it finds the span and
walks its candidates. A used one stops the walk if it `blocks`, and is passed over otherwise.
At the first unused one it announces the verdict and marks `uses` as used. A verdict of None means
that the table is unsure: the browser then stays silent until the kernel has seen that press.
"""

from bisect import bisect_left, bisect_right
from itertools import combinations, pairwise
from typing import NamedTuple

from rhythmlab.judging.judge import Judge
from rhythmlab.judging.targets import NO_NOTES, Targets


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


def forecast(judge: Judge, lane: int, start: float, end: float) -> list[Span]:
    """The table for presses in one lane, from `start` up to `end` in raw song seconds.

    It does not depend on what the judge has seen so far.

    >>> from rhythmlab.chart import Chart
    >>> spans = forecast(Judge(Chart.from_notes([1.0]), "runner"), lane=0, start=0.5, end=1.0)
    >>> [(span.start_us, span.end_us, span.candidates[0].verdict) for span in spans]
    [(800001, 900001, 'failure'), (900001, 1000000, 'success')]
    """
    targets, offset = judge.targets, judge.offset_us
    first, stop = round(start * 1e6) - offset, round(end * 1e6) - offset
    if first >= stop:
        return []
    changes = sorted(t for t in _changes(targets, lane, first, stop) if first < t < stop)
    spans: list[Span] = []
    for begins, ends in pairwise([first, *changes, stop]):
        candidates = _candidates(targets, begins, lane)
        if spans and spans[-1][1:] == (begins + offset, candidates):
            spans[-1] = Span(spans[-1].start_us, ends + offset, candidates)
        elif candidates:
            spans.append(Span(begins + offset, ends + offset, candidates))
    return spans


def _candidates(targets: Targets, now: int, lane: int) -> tuple[Candidate, ...]:
    """Ask what the judge asks on a press at this moment, of every note instead of the first."""
    candidates = []
    for note in targets.within_reach(now, lane):
        verdict = targets.verdict(note, now, lane)
        candidates.append(Candidate(note, verdict, (note,), targets.blocks(note, now)))
    if targets.is_empty(now, lane):
        candidates.append(Candidate(-1, "empty", (), False))
    return tuple(candidates)


def _changes(targets: Targets, lane: int, first: int, stop: int) -> set[int]:
    """Every moment at which the candidates may differ from a microsecond before."""
    notes, opens, closes = targets.queues.get(lane, NO_NOTES)
    near = slice(bisect_left(closes, first), bisect_right(opens, stop))
    times = [targets.time[note] for note in notes[near]]
    changes = {*opens[near], *(last + 1 for last in closes[near]), *times}
    changes.update(time + step for time in times for step in targets.windows.steps)
    for earlier, later in combinations(times, 2):
        halfway = (earlier + later) // 2
        changes.update((halfway, halfway + 1))
    return changes

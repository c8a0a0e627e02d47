"""Where a player does worse than their level predicts.

Each note has two costs: the size of its error, and the points that its press lost. Both are
expected to grow with the note's difficulty and speed. We find the group of notes that best explains
where they are higher still, test it, add it to the model, and look again. So a group that is only
hard, or only overlaps a weakness, is not named. The latest play is also held against earlier ones.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.analysis.groups import Group, all_groups
from rhythmlab.analysis.notes import NOTE, Notes, error_sizes
from rhythmlab.analysis.stats.contrast import beyond_noise
from rhythmlab.analysis.stats.rates import Rates
from rhythmlab.estimate import Estimate, Flags, Floats, Integers

RISKS = (0.015, 0.005, 0.004)
"""The chance of naming by mistake: a pattern, finger or hand; a speed; a narrower group."""
SMALLEST_RATIOS = (1.15, 1.5)
"""The size of errors, or the lost points, must be this much higher to be worth naming."""
STEEPEST = (1.5, 4.0)
"""The two costs may grow with up to these powers of the difficulty."""
FEWEST_NOTES = 12
MOST_WEAKNESSES = 4
TRIES = 5
"""How many of the most promising groups get the full test, in each round."""
BLOCK_S = 2.0
FEWEST_EARLIER_PLAYS = 4
SMALLEST_SETBACK = 1.25


class Pooled(NamedTuple):
    """The notes of one or more plays, end to end."""

    notes: Notes
    play: Integers
    block: Integers
    """Numbers each stretch of `BLOCK_S` seconds."""
    size_ms: Floats

    @classmethod
    def of(cls, plays: Sequence[Notes]) -> "Pooled":
        notes = np.concatenate(plays)
        play = np.repeat(np.arange(len(plays)), [len(each) for each in plays])
        is_new = np.diff(notes["time"] // BLOCK_S, prepend=0) != 0
        is_new |= np.diff(play, prepend=0) > 0
        return cls(notes, play, np.cumsum(is_new), np.concatenate([*map(_limited_sizes, plays)]))

    def numbers(self, mask: Flags) -> dict[int, Integers]:
        """For each play that has any of these notes, their numbers in its `hits`."""
        notes, play = self.notes["note"][mask].astype(np.int64), self.play[mask]
        return {number: notes[play == number] for number in np.unique(play).tolist()}


def find_weaknesses(pooled: Pooled, lane_names: Sequence[str], only_news: bool) -> list[Group]:
    """The groups that are worse than the rest, clearest first.

    With `only_news`, they must be worse than their difficulty and speed explain.
    """
    notes, play = pooled.notes, pooled.play
    if len(notes) < 2 * FEWEST_NOTES:
        return []
    groups, members = _candidates(notes, lane_names)
    mean_size = np.bincount(play, pooled.size_ms) / np.maximum(np.bincount(play), 1)
    lost = np.maximum(notes["lost"] - notes["lost_on_release"], 0).astype(float)
    costs = [Rates(cost, play, pooled.block) for cost in (pooled.size_ms / mean_size[play], lost)]
    hardness = notes["expected_ms"], notes["speed"], 1 + 100 / (notes["gap_ms"] + 20)
    for cost, steepest in zip(costs, STEEPEST, strict=True):
        for measure in hardness if only_news else ():
            cost.allow_for(measure.astype(float), steepest)
    extra = np.array([group.conditions - 1 for group in groups])
    has_threshold = np.array([bool(group.from_speed or group.under_gap_ms) for group in groups])
    # A player can act more easily on a short description, and on a name than on a threshold.
    handicap = 10 * extra + np.where(has_threshold, 8, 0)
    family = np.where(extra > 0, 2, has_threshold)
    needed_z = [_needed_z(risk, int(np.sum(family == n))) for n, risk in enumerate(RISKS)]
    found: list[Group] = []
    is_open = np.ones(len(groups), dtype=bool)
    while len(found) < MOST_WEAKNESSES:
        ratios, squares = np.stack([cost.rough_excesses(members) for cost in costs], axis=1)
        # Over many plays, large groups that differ only a little would take all the tries.
        is_large_enough = (ratios.T > SMALLEST_RATIOS).any(axis=1)
        scores = np.where(is_large_enough, squares.sum(axis=0), 0) * 0.85**extra - handicap
        ranked = np.argsort(-np.where(is_open, scores, -np.inf))[:TRIES]
        for place in ranked[(scores[ranked] > 0) & is_open[ranked]].tolist():
            is_open[place], inside = False, members[place] > 0
            excesses = [cost.excess(inside) for cost in costs]
            tests = zip(excesses, SMALLEST_RATIOS, strict=True)
            if any(e.z > needed_z[family[place]] and e.ratio > least for e, least in tests):
                break
        else:
            break
        for cost, excess in zip(costs, excesses, strict=True):
            cost.expected = excess.expected
        is_open &= [not _is_variant(group, groups[place]) for group in groups]
        found.append(groups[place])
    return found


def find_setback(pooled: Pooled, lane_names: Sequence[str]) -> Group | None:
    """The pattern, hand or lane that went worst in the latest play, beside the earlier plays.

    In each play, a group is measured against that play's other notes, allowing for difficulty.
    So a hard chart or a bad day is no setback.
    """
    notes, play = pooled.notes, pooled.play
    columns = np.ones(len(notes)), pooled.size_ms, notes["expected_ms"].astype(float)
    totals = np.array([np.bincount(play, column) for column in columns])
    groups = [g for g in all_groups(notes, lane_names) if g.conditions == 1 and g.kind != "speed"]
    setbacks = []
    for group in groups:
        rows = np.flatnonzero(group.mask(notes))
        inside = np.array([np.bincount(play[rows], c[rows], totals.shape[1]) for c in columns])
        has_both = np.minimum(inside[0], totals[0] - inside[0]) >= 2 * FEWEST_NOTES
        if not has_both[-1] or has_both.sum() <= FEWEST_EARLIER_PLAYS:
            continue
        count, size, expected = inside[:, has_both]
        other_count, other_size, other_expected = (totals - inside)[:, has_both]
        *earlier, latest = np.log(size / expected) - np.log(other_size / other_expected)
        # Plays differ from each other, and the latest has the noise of its own notes besides.
        variance = np.var(earlier, ddof=1) * (1 + 1 / len(earlier))
        variance += 1 / count[-1] + 1 / other_count[-1]
        gap = Estimate.around(latest - np.mean(earlier), math.sqrt(variance), len(earlier) + 20)
        if gap.value > math.log(SMALLEST_SETBACK) and beyond_noise(gap, len(groups)):
            setbacks.append((gap.value / gap.se, group))
    return max(setbacks, key=lambda setback: setback[0])[1] if setbacks else None


def _limited_sizes(notes: Notes) -> Floats:
    """No single note may decide anything. Stamps are rounded, so no error is quite 0."""
    sizes = error_sizes(notes)
    usual = float(np.median(sizes[~notes["missed"]])) if not notes["missed"].all() else 0.0
    return np.minimum(sizes, 6 * max(usual, 2.0)) + 0.5


def _candidates(notes: Notes, lane_names: Sequence[str]) -> tuple[list[Group], NDArray[np.float32]]:
    """The groups worth testing, and a row for each that marks its notes."""
    kept: dict[bytes, tuple[Group, Flags]] = {}
    columns: Any = {name: notes[name].copy() for name in NOTE.names or ()}  # Quicker to search.
    for group in all_groups(notes, lane_names):
        mask = group.mask(columns)
        # "Nearly all notes" is no advice, unless the notes have a name of their own.
        most = len(notes) * (0.92 if group == Group(group.pattern) else 0.7)
        if FEWEST_NOTES <= np.count_nonzero(mask) <= min(most, len(notes) - FEWEST_NOTES):
            kept.setdefault(mask.tobytes(), (group, mask))  # Of equal groups, the simplest.
    masks = np.array([mask for _, mask in kept.values()], np.float32).reshape(-1, len(notes))
    return [group for group, _ in kept.values()], masks


def _needed_z(risk: float, groups: int) -> float:
    """Bonferroni's threshold, for two costs on each of some groups."""
    return NormalDist().inv_cdf(1 - risk / (2 * max(groups, 1)))


def _is_variant(group: Group, named: Group) -> bool:
    """Whether advice about `group` would repeat the advice about `named`."""
    if group.kind != named.kind:
        return False
    return group.kind == "speed" or group[:2] == named[:2]

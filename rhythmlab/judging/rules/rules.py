"""A rule set is frozen data: windows, weights, and the names of policies."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, NamedTuple, Self

from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.rules.holds import HOLDS, AsTap
from rhythmlab.judging.rules.matching import MATCHING
from rhythmlab.judging.rules.windows import EDGES

WIDEST_MS = 60_000
BEST_COMBO = 50
"""A hit is worth more as the combo grows, up to this length."""
NOT_GRADES = frozenset({"kept", "dropped", "mine", "empty"})
"""Verdicts that say nothing about timing, and so never add to a combo."""


class Mines(NamedTuple):
    """One way in which mines go off."""

    verdict: str
    by_key_down: bool
    """By a key that is down as the mine passes. Otherwise a press takes a mine like a note."""


MINES = {
    "nearest": Mines("mine", by_key_down=False),
    "key down": Mines("mine", by_key_down=True),
    "key down, a miss": Mines("miss", by_key_down=True),
}
_POLICIES: dict[str, Collection[str]] = {
    "matching": MATCHING,
    "holds": HOLDS,
    "edges": EDGES,
    "mines": MINES,
    "sliders": ("stable", "ScoreV2", "classic", "lazer"),
    "spinners": ("stable", "stable until 2019", "lazer"),
}


class Grade(NamedTuple):
    """A verdict that a press earns, from `early_ms` before its note to `late_ms` after."""

    name: str
    early_ms: float
    late_ms: float
    weight: float = 1.0
    keeps_combo: bool = True


@dataclass(frozen=True)
class Rules:
    """How presses become verdicts. All windows are real milliseconds, at any rate.

    >>> strict = Rules("strict", [Grade("great", 30, 30), Grade("okay", 80, 100, weight=0.5)])
    >>> strict.verdicts, strict.reach_ms
    (('great', 'okay', 'miss'), 100.0)
    """

    name: str
    grades: tuple[Grade, ...]
    """Best first. A press earns the first grade whose window holds its error."""
    matching: str = "nearest"
    """How a press picks its note: a name in `matching.MATCHING`."""
    holds: str = "sustain"
    """How a hold counts: a name in `holds.HOLDS`."""
    edges: str = "exclusive"
    """What an error exactly on a window's edge earns: a name in `windows.EDGES`."""
    early_miss_ms: float = 0.0
    """A press too early for any grade, but within this, uses up its note as a miss."""
    late_miss_ms: float = 0.0
    """The same for a late press. The note stays open that long."""
    empty_ms: tuple[float, float] | None = None
    """A press that takes no note is an "empty" if one lies within this (early, late) window."""
    empty_keeps_combo: bool = True
    release_ms: tuple[tuple[float, float], ...] = ()
    """Each grade's (early, late) window for a timed release, if it differs from a press's."""
    scratch_extra_ms: float = 0.0
    """How much wider every window is on a chart's turntable lanes."""
    let_go_ms: tuple[float, float] = (250.0, 500.0)
    """How long a hold, and a roll, lasts without its key, where `holds` allows that."""
    mine_ms: float = 0.0
    """A press this near a mine sets it off. At 0, the usual "nearest" mines are harmless."""
    second_key_ms: float = 0.0
    """After a "big" note is hit, one more press within this is part of the same hit."""
    chords_count_once: bool = False
    weights: tuple[tuple[str, float], ...] = ()
    """The weights of "miss", "kept", "dropped", "mine" and "empty", where they are not 0."""
    wife_scale: float = 0.0
    """Above 0, a press is worth a point on Etterna's Wife3 curve instead of its grade's weight."""
    lowest_accuracy: float | None = 0.0
    """Negative weights can take accuracy below 0. It stops here, unless this is None."""
    mines: str = "nearest"
    """How a mine goes off: a name in `MINES`. `policies.py` describes each."""
    lifts: bool = False
    """A note of the kind "lift" is hit by a release, and not by a press."""
    scratch_empty_ms: tuple[float, float] | None = None
    """`empty_ms` on a turntable lane, if it differs there."""
    one_empty_per_note: bool = False
    """An "empty" needs a note that is still open, and each note causes at most one."""
    second_try: bool = False
    """A tap that was pressed too early for any but the worst grade can be hit once more."""
    one_note_per_instant: bool = False
    """Of presses with the same stamp, only the first can take a note."""
    sliders: str = "lazer"
    """Where the player aims, how a slider counts: a name in `following.SLIDERS`."""
    spinners: str = "lazer"
    spins_per_s: float = 2.5
    """What a spinner asks for: turns in lazer, and half turns in stable."""
    spun_out: bool = False
    """Spinners turn by themselves."""
    autopilot: bool = False
    """The game moved the cursor, and so let a press count from much further away."""

    def __post_init__(self) -> None:
        try:
            self._freeze()
        except (TypeError, ValueError, OverflowError) as error:
            raise RhythmLabError(
                f"The rules {self.name!r} cannot be read: they need a list of grades. "
                'Write them as Rules("mine", [Grade("great", 30, 30), Grade("okay", 80, 80)]).'
            ) from error
        self._check()

    @cached_property
    def verdicts(self) -> tuple[str, ...]:
        """Every verdict that these rules can give: the grades first, and "miss" last."""
        verdicts = [grade.name for grade in self.grades]
        verdicts += HOLDS[self.holds].verdicts
        if self.has_mines and MINES[self.mines].verdict in NOT_GRADES:
            verdicts.append(MINES[self.mines].verdict)
        if self.empty_ms:
            verdicts.append("empty")
        return (*verdicts, "miss")

    @cached_property
    def aims(self) -> bool:
        """Whether a press counts only where it points."""
        return MATCHING[self.matching].aims

    @property
    def has_mines(self) -> bool:
        """Whether a chart's mines can go off."""
        return self.mine_ms > 0 or MINES[self.mines].by_key_down

    @property
    def has_holds(self) -> bool:
        """Whether a long note is anything more than a tap."""
        return HOLDS[self.holds] is not AsTap

    def is_roll(self, kind: str) -> bool:
        """Whether a long note of this kind is tapped again and again, and not held."""
        hold = HOLDS[self.holds]
        return not hold.is_graded or (hold.rolls_need_taps and kind == "roll")

    @property
    def widest_ms(self) -> float:
        """The farthest from a note at which a press earns a grade."""
        return max(max(grade.early_ms, grade.late_ms) for grade in self.grades)

    @property
    def reach_ms(self) -> float:
        """The farthest from a note at which a press can do anything."""
        windows = [self.widest_ms, self.early_miss_ms, self.late_miss_ms, *(self.empty_ms or ())]
        return max(windows) + self.scratch_extra_ms

    def weight(self, verdict: str) -> float:
        """What a verdict adds to the points, of which accuracy is the share."""
        return self._weights.get(verdict, 0.0)

    def keeps_combo(self, verdict: str) -> bool:
        """Whether the combo survives a verdict."""
        return verdict not in self._combo_breakers

    def is_hit(self, verdict: str) -> bool:
        """Whether a verdict is a success: it keeps the combo, and is no fault of another kind."""
        return self.keeps_combo(verdict) and verdict not in ("dropped", "mine", "empty")

    def points(self, verdict: str, combo: int) -> int:
        """What a verdict adds to the score. `combo` is the combo just after it.

        >>> Rules("mine", [Grade("great", 30, 30)]).points("great", combo=10)
        120
        """
        return _points_by_combo(self._share(verdict))[min(combo, BEST_COMBO)]

    def _share(self, verdict: str) -> float:
        return min(max(self.weight(verdict), 0) / self.grades[0].weight, 1e6)

    @cached_property
    def grade_points(self) -> dict[str, tuple[int, ...]]:
        """For each grade that adds to the combo, its `points` at each combo up to `BEST_COMBO`."""
        return {
            grade.name: _points_by_combo(self._share(grade.name))
            for grade in self.grades
            if grade.keeps_combo
        }

    def scaled(self, factor: float) -> Self:
        """The same rules with every window `factor` times as wide."""
        if factor == 1:
            return self
        if not (isinstance(factor, Real) and float(factor) >= 0):
            raise RhythmLabError(f"Windows are scaled by a number such as 1.5, not {factor!r:.40}.")

        def pair(window: tuple[float, float]) -> tuple[float, float]:
            return window[0] * factor, window[1] * factor

        return replace(
            self,
            name=f"{self.name} ×{factor:.3g}",
            grades=tuple(
                grade._replace(early_ms=grade.early_ms * factor, late_ms=grade.late_ms * factor)
                for grade in self.grades
            ),
            early_miss_ms=self.early_miss_ms * factor,
            late_miss_ms=self.late_miss_ms * factor,
            empty_ms=self.empty_ms and pair(self.empty_ms),
            scratch_empty_ms=self.scratch_empty_ms and pair(self.scratch_empty_ms),
            release_ms=tuple(map(pair, self.release_ms)),
            scratch_extra_ms=self.scratch_extra_ms * factor,
            let_go_ms=pair(self.let_go_ms),
            mine_ms=self.mine_ms * factor,
            wife_scale=self.wife_scale * factor,
        )

    @cached_property
    def _weights(self) -> dict[str, float]:
        return dict(self.weights) | {grade.name: grade.weight for grade in self.grades}

    @cached_property
    def _combo_breakers(self) -> set[str]:
        grades = {grade.name for grade in self.grades if not grade.keeps_combo}
        return grades | ({"miss"} if self.empty_keeps_combo else {"miss", "empty"})

    def _freeze(self) -> None:
        """Turn lists into tuples and numbers into floats, so that rules compare, hash and save."""

        def pair(window: tuple[float, float]) -> tuple[float, float]:
            early, late = window
            return float(early), float(late)

        def grade(row: Grade) -> Grade:
            name, early, late, weight, keeps_combo = Grade(*row)
            return Grade(str(name), float(early), float(late), float(weight), bool(keeps_combo))

        vars(self).update(
            {field.name: field.type(getattr(self, field.name)) for field in _PLAIN_FIELDS},
            grades=tuple(map(grade, self.grades)),
            empty_ms=pair(self.empty_ms) if self.empty_ms else None,
            scratch_empty_ms=pair(self.scratch_empty_ms) if self.scratch_empty_ms else None,
            release_ms=tuple(map(pair, self.release_ms)),
            let_go_ms=pair(self.let_go_ms),
            weights=tuple((str(name), float(value)) for name, value in dict(self.weights).items()),
            lowest_accuracy=None if self.lowest_accuracy is None else float(self.lowest_accuracy),
        )

    def _check(self) -> None:
        def require(condition: object, cure: str) -> None:
            if not condition:
                raise RhythmLabError(f"The rules {self.name!r} need {cure}.")

        for policy, names in _POLICIES.items():
            chosen = getattr(self, policy)
            require(chosen in names, f"{policy} to be one of {list(names)}, not {chosen!r}")
        require(0 < len(self.grades) <= 100, "from 1 to 100 grades")
        require(
            len({*self.verdicts, "held"}) > len(self.verdicts),
            'a name of its own for each grade ("miss" and "held" are taken)',
        )
        pairs = [grade[1:3] for grade in self.grades] + [*self.release_ms, self.let_go_ms]
        widths = [ms for window in pairs for ms in window]
        widths += [*(self.empty_ms or ()), *(self.scratch_empty_ms or ())]
        widths += [getattr(self, field.name) for field in _PLAIN_FIELDS if field.type is float]
        require(
            all(0 <= ms <= WIDEST_MS for ms in widths),
            f"windows from 0 to {WIDEST_MS} ms: early_ms is a distance, so it has no minus sign",
        )
        for better, worse in zip(self.grades, self.grades[1:], strict=False):
            require(
                worse.early_ms >= better.early_ms or worse.late_ms >= better.late_ms,
                f"the narrowest grade first: {worse.name!r} lies inside {better.name!r}",
            )
        require(
            not self.second_key_ms or MATCHING[self.matching].across_lanes,
            'matching="oldest, any lane" to have a second key',
        )
        is_like_pms = MATCHING[self.matching].allows_second_try and self.one_empty_per_note
        require(
            not self.second_try or (is_like_pms and len(self.grades) > 1),
            'two grades, matching="oldest good" and one_empty_per_note to have a second try',
        )
        require(not self.aims or self.holds == "followed", 'holds="followed" to be aimed')
        require(self.aims or self.holds != "followed", 'matching="aimed" to follow sliders')
        require(len(self.release_ms) <= len(self.grades), "at most one release window per grade")
        weights = [*self._weights.values(), self.lowest_accuracy or 0]
        require(all(map(math.isfinite, weights)), "weights that are finite numbers")
        require(self.grades[0].weight > 0, "a weight above 0 for the best grade")


_PLAIN_FIELDS: list[Any] = [field for field in fields(Rules) if field.type in (str, float, bool)]


@lru_cache(maxsize=256)
def _points_by_combo(share: float) -> tuple[int, ...]:
    return tuple(round(share * (100 + 2 * combo)) for combo in range(BEST_COMBO + 1))

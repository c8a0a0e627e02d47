"""The rules of real games, each as a function of the game's own measure of strictness."""

import math
from typing import Any

import numpy as np

from rhythmlab.judging.rules.rules import Grade, Rules

JUDGE_SCALES = (1.5, 1.33, 1.16, 1.0, 0.84, 0.66, 0.5, 0.33, 0.2)
"""StepMania's judges 1 to 8, and Justice."""


def _even(*grades: tuple[str, float, float], combo: float = math.inf) -> tuple[Grade, ...]:
    """Grades from (name, window either way, weight). The first `combo` of them keep the combo."""
    return tuple(
        Grade(name, ms, ms, weight, keeps_combo=rank < combo)
        for rank, (name, ms, weight) in enumerate(grades)
    )


def osu_mania(od: float, variant: str = "") -> Rules:
    """osu!mania: stable with ScoreV1, stable with ScoreV2 ("V2"), or "lazer"."""
    sliding = 22.4 - 0.6 * od if od <= 5 else 24.9 - 1.1 * od
    perfect = ("perfect", sliding, 305) if variant else ("perfect", 16, 300)
    ok, meh = 127 - 3 * od, 151 - 3 * od
    lazer = variant == "lazer"
    return Rules(
        " ".join(f"osu!mania {variant} OD {od:g}".split()),
        (
            *_even(
                perfect, ("great", 64 - 3 * od, 300), ("good", 97 - 3 * od, 200), ("ok", ok, 100)
            ),
            Grade("meh", meh, meh if lazer else ok, 50),
        ),
        matching="oldest, until the next" if lazer else "oldest, locked",
        holds=f"osu! {variant}".strip(),
        edges="inclusive, whole ms",
        early_miss_ms=188 - 3 * od,
    )


def osu_taiko(od: float, lazer: bool = False) -> Rules:
    """osu!taiko. Lane 0 is don, and lane 1 is kat."""
    great, ok, miss = (
        float(np.interp(od, (0, 5, 10), widths))
        for widths in ((50, 35, 20), (120, 80, 50), (135, 95, 70))
    )
    return Rules(
        f"osu!taiko{' lazer' * lazer} OD {od:g}",
        _even(("great", great, 1), ("ok", ok, 0.5)),
        matching="oldest, any lane",
        holds="ungraded",
        edges="exclusive, whole ms",
        early_miss_ms=miss if lazer else miss + 1,  # In stable, this window includes its edge.
        late_miss_ms=0 if lazer else miss + 1,
        second_key_ms=31 if lazer else 30,  # In lazer, this one does.
    )


def _dance(name: str, widths: list[float], points: tuple[float, ...], **rest: Any) -> Rules:
    """What StepMania and its descendants share."""
    grades = _even(*zip(("W1", "W2", "W3", "W4", "W5"), widths, points, strict=True), combo=3)
    return Rules(name, grades, "nearest, later on a tie", holds="life", edges="inclusive", **rest)


def stepmania(judge: float) -> Rules:
    """StepMania 5 in dance mode, at a judge from 1 to 9 (Justice)."""
    scale = JUDGE_SCALES[int(judge) - 1]
    return _dance(
        f"stepmania J{judge:g}",
        [ms * scale for ms in (22.5, 45, 90, 135, 180)],
        (3, 2, 1, 0, 0),
        let_go_ms=(250 * scale, 500 * scale),
        mine_ms=90 * scale,
        chords_count_once=True,
        weights={"kept": 3, "mine": -2},
    )


def itg() -> Rules:
    """In The Groove as Simply Love sets it up, with the 1.5 ms that it adds to every window."""
    return _dance(
        "itg",
        [23, 44.5, 103.5, 136.5, 181.5],
        (5, 4, 2, 0, -6),
        let_go_ms=(321.5, 351.5),
        mine_ms=71.5,
        chords_count_once=True,
        weights={"kept": 5, "mine": -6, "miss": -12},
    )


def etterna(judge: float) -> Rules:
    """Etterna, scored by Wife3. The grades' weights only sketch the curve, which decides."""
    scale = min(1.0, JUDGE_SCALES[int(judge) - 1])
    return _dance(
        f"etterna J{judge:g}",
        [*(ms * scale for ms in (22.5, 45, 90, 135)), 180],
        (2, 1.8, 0.2, -2.3, -4.4),
        let_go_ms=(250 * scale, 500 * scale),
        mine_ms=75,
        weights={"dropped": -4.5, "mine": -7, "miss": -5.5},
        wife_scale=scale,
        lowest_accuracy=None,
    )


def beatoraja(rank: float, keys: int, charge: bool = False) -> Rules:
    """beatoraja at a #RANK from 0 to 4, by EX score. Its POOR is "miss", its empty POOR "empty".

    With `charge`, holds are charge notes (CN), whose release has a judgment of its own.
    """
    scale, five_keys = (rank + 1) / 4, keys in (5, 10)
    if five_keys:
        great, good, bad = 50, 100, (150, 150)
        ends = ((120, 120), (150, 150), (200, 200), (250, 250))
    else:
        great, good, bad = 60, 150, (220, 280)
        ends = ((120, 120), (160, 160), (200, 200), (220, 280))
    return Rules(
        f"beatoraja{' CN' * charge} rank {rank:g}",
        (
            *_even(
                ("pgreat", 20 * scale, 2), ("great", great * scale, 1), ("good", good * scale, 0)
            ),
            Grade("bad", bad[0] * scale, bad[1] * scale, 0, keeps_combo=False),
        ),
        matching="oldest good",
        holds="timed" if charge else "worse of both",
        edges="inclusive",
        empty_ms=(500, 150),
        empty_keeps_combo=not five_keys,
        release_ms=tuple((early * scale, late * scale) for early, late in ends),
        scratch_extra_ms=10 * scale,
    )


def quaver() -> Rules:
    """Quaver's standard windows."""
    names = ("marvelous", "perfect", "great", "good", "okay")
    return Rules(
        "quaver",
        _even(*zip(names, (18, 43, 76, 106, 127), (100, 98.25, 65, 25, -100), strict=True)),
        matching="oldest",
        holds="timed, forgiving",
        edges="inclusive, whole ms",
        early_miss_ms=164,
        # A release is never "okay": "good" reaches that far instead.
        release_ms=tuple((1.5 * ms, 1.5 * ms) for ms in (18, 43, 76, 127)),
        weights=(("miss", -50),),
    )


def bemuse(level: float) -> Rules:
    """Bemuse, which is gentler on charts of levels 1 to 5."""
    ease = int(min(4, max(0, 6 - level)))
    widths = (20 + ease, (50, 60, 70, 80, 100)[ease], 100 + 20 * ease, 200)
    names = ("meticulous", "precise", "good", "offbeat")
    return Rules(
        f"bemuse level {level:g}" if ease else "bemuse",
        _even(*zip(names, widths, (100, 80, 50, 0), strict=True), combo=3),
        matching="oldest, unless worst",
        holds="timed, scratch ends itself",
        release_ms=tuple((ms, ms) for ms in (2 * widths[0], widths[2], 200)),
    )

"""The judge that most of us write first, and four small cases that it gets wrong."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from rhythmlab.chart import Chart
from rhythmlab.course.exhibits.tap_game import KEYS, TapGame, run
from rhythmlab.engine import Frame
from rhythmlab.judging import Judgment

if TYPE_CHECKING:
    import pandas as pd


class NaiveJudge:
    """Wrong in four ways: in each frame, it judges every note on screen whose key is down."""

    def __init__(self, chart: Chart) -> None:
        self.notes = list(zip(chart.time.tolist(), chart.lane.tolist(), strict=True))

    def frame(self, now: float, keys_down: Collection[int]) -> list[Judgment]:
        judgments = []
        for note, (time, lane) in enumerate(self.notes):
            is_on_screen = -0.3 < time - now < 2.0
            if is_on_screen and lane in keys_down:
                error_ms = (now - time) * 1000
                verdict = "success" if abs(error_ms) < 100 else "failure"
                judgments.append(Judgment(note, "tap", time, lane, verdict, error_ms))
        return judgments


class NaiveJudging(TapGame):
    """Wrong: the same game, with `NaiveJudge` for its judge."""

    def judge(self, frame: Frame) -> None:
        lanes = [lane for lane, key in enumerate(KEYS) if key in self.keys_down]
        self.judgments += NaiveJudge(self.chart).frame(self.now, lanes)


JUDGE_CASES: dict[str, tuple[list[float], list[float]]] = {
    "re-judges each frame": ([1.0], [1.06]),
    "fails distant notes": ([1.0, 2.5], [1.0, 2.5]),
    "never misses": ([1.0], []),
    "one press takes two notes": ([1.0, 1.05], [1.01]),
}
"""For each fault, the times of the notes and of the presses, in seconds."""


def naive_verdicts(notes: Sequence[float], presses: Sequence[float]) -> list[list[str]]:
    """Each note's verdicts from `NaiveJudge`, at 60 frames a second, with taps of 60 ms.

    >>> naive_verdicts(notes=[1.0], presses=[1.06])
    [['success', 'success', 'failure', 'failure']]
    """
    return _verdicts(NaiveJudging, notes, presses)


def engine_verdicts(notes: Sequence[float], presses: Sequence[float]) -> list[list[str]]:
    """Each note's verdicts from the real judge, given the same taps.

    >>> engine_verdicts(notes=[1.0], presses=[1.06])
    [['success']]
    """
    return _verdicts(TapGame, notes, presses)


def compare_judges() -> "pd.DataFrame":
    """A row for each note of each of `JUDGE_CASES`, with what both judges said of it."""
    import pandas as pd

    rows = [
        (fault, note, ", ".join(map(str, presses)) or "none", _tally(naive), _tally(engine))
        for fault, (notes, presses) in JUDGE_CASES.items()
        for note, naive, engine in zip(
            notes, naive_verdicts(notes, presses), engine_verdicts(notes, presses), strict=True
        )
    ]
    columns = ["fault", "note (s)", "presses (s)", "naive judge", "engine"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:2])


def _verdicts(
    kind: type[TapGame], notes: Sequence[float], presses: Sequence[float]
) -> list[list[str]]:
    game = run(kind(Chart.from_notes(notes)), [(time, 0) for time in presses])
    return [
        [judgment.verdict for judgment in game.judgments if judgment.note == note]
        for note in range(len(notes))
    ]


def _tally(verdicts: list[str]) -> str:
    """Such as "success ×2, failure"."""
    counts = {verdict: verdicts.count(verdict) for verdict in verdicts}
    words = [verdict if count == 1 else f"{verdict} ×{count}" for verdict, count in counts.items()]
    return ", ".join(words) or "nothing"

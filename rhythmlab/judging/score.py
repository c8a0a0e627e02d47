"""Former names."""

from collections.abc import Iterable

from rhythmlab.judging.judgment import Judgment
from rhythmlab.judging.rules.wife3 import wife3
from rhythmlab.judging.totals import Totals

__all__ = ["Score", "wife3"]


class Score(Totals):
    def add(self, judgments: Iterable[Judgment]) -> None:  # type: ignore[override]
        for judgment in judgments:
            super().add(judgment)

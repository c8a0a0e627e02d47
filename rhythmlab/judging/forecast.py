"""Former names."""

from typing import NamedTuple

from rhythmlab.judging.judge import Judge
from rhythmlab.judging.predicting import predict


class Candidate(NamedTuple):
    note: int
    verdict: str | None
    uses: tuple[int, ...]
    blocks: bool


class Span(NamedTuple):
    start_us: int
    end_us: int
    candidates: tuple[Candidate, ...]


def forecast(judge: Judge, lane: int, start: float, end: float) -> list[Span]:
    return [
        Span(
            round(one.start * 1e6 + 0.5),
            round(one.end * 1e6 + 0.5),
            tuple(Candidate(n, v, (n,) * (n >= 0), False) for n, v, _ in one.outcomes),
        )
        for one in predict(judge, lane, start, end)
        if one.trigger == "press"
    ]

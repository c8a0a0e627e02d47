"""What a verdict means for the picture, under any rules."""

from rhythmlab.game.notes.note import NoteState
from rhythmlab.judging import Judge, Judgment, Result, Rules

SLIPS = frozenset({"dropped", "mine", "empty"})
"""Some rules let the combo survive these, but none of them is a hit."""


def is_hit(rules: Rules, verdict: str) -> bool:
    """Whether a verdict earns a spark."""
    return rules.keeps_combo(verdict) and verdict not in SLIPS


def state_of_hold(judge: Judge, row: int) -> NoteState:
    """A hold that is under way. With its key up it waits, since some rules let it be picked up."""
    return NoteState.HELD if judge.is_held(row) else NoteState.WAITING


def state_after(judge: Judge, judgment: Judgment) -> NoteState:
    """The state of the note that has had this judgment."""
    if judgment.note in judge.holds[judgment.lane]:
        return state_of_hold(judge, judgment.note)
    return NoteState.AVOIDED if is_hit(judge.rules, judgment.verdict) else NoteState.FAILED


def is_full_combo(result: Result) -> bool:
    """Whether there was a combo, and nothing broke it."""
    verdicts = {judgment.verdict for judgment in result.judgments}
    return result.max_combo > 0 and all(map(result.rules.keeps_combo, verdicts))


def letter_grade(accuracy: float) -> str:
    """A letter for an accuracy from 0 to 1. It is this game's own, whatever the rules.

    >>> [letter_grade(accuracy) for accuracy in (1, 0.96, 0.9, 0.5)]
    ['SS', 'S', 'A', 'D']
    """
    steps = (("SS", 1.0), ("S", 0.95), ("A", 0.9), ("B", 0.8), ("C", 0.7))
    return next((letter for letter, least in steps if accuracy >= least - 1e-9), "D")

"""What a check is made of: cases, what each expects, and hints for the usual mistakes."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np

from rhythmlab.course.hints import hint_for
from rhythmlab.course.time_limit import interrupted_after
from rhythmlab.errors import RhythmLabError
from rhythmlab.link.tracebacks import own_lines

TIME_LIMIT_S = 10.0
"""A check stops an answer after this long. A right one takes under a second."""

NO_ERROR = "no error"

Mistake = tuple[object, str]
"""What a usual mistake gives, and the hint for it."""


@dataclass(frozen=True)
class CheckOutcome:
    """The result of a check. A wrong answer has the first case that it failed."""

    status: Literal["passed", "wrong", "not tried", "not run"]
    case: str = ""
    expected: str = ""
    got: str = ""
    hint: str = ""

    @property
    def raised(self) -> bool:
        """Whether the answer raised an error."""
        return self.expected == NO_ERROR


class Mismatch(Exception):
    """An answer gave something else than was expected: (expected, got, hint)."""


class _CaseFailed(Exception):
    """Names the case in which its cause was raised."""


@dataclass(frozen=True)
class Exercise:
    """A function or class that the student writes, and the check that tries it."""

    number: str
    name: str
    check: Callable[[Any], None]
    points: float = 1

    def run(self, answer: object, limit_s: float | None = None) -> CheckOutcome:
        """Try an answer. Whatever it raises becomes part of the outcome."""
        try:
            with case(self.name), interrupted_after(limit_s or TIME_LIMIT_S):
                self.check(answer)
        except _CaseFailed as failed:
            assert failed.__cause__ is not None
            return _explain(str(failed), failed.__cause__)
        return CheckOutcome("passed")


def exercise(
    number: str, name: str, points: float = 1
) -> Callable[[Callable[[Any], None]], Exercise]:
    """Make a function the check of the answer called `name`, and list it in its module."""
    if not (isinstance(number, str) and isinstance(name, str) and name.isidentifier()):
        raise RhythmLabError('Give a number and the name of the answer: @exercise("A.1", "ease").')
    if not (isinstance(points, int | float) and 0 <= points < math.inf):
        raise RhythmLabError(f"points is {points!r}. Write a number, 0 or more.")
    listed: list[Exercise] = sys._getframe(1).f_globals.setdefault("__exercises__", [])

    def register(check: Callable[[Any], None]) -> Exercise:
        listed.append(Exercise(number, name, check, points))
        return listed[-1]

    return register


@contextmanager
def case(description: str) -> Iterator[None]:
    """Whatever goes wrong inside is reported with this description of the input."""
    try:
        yield
    except _CaseFailed:
        raise
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        raise _CaseFailed(description) from error


def require(condition: object, expected: str, got: object, hint: str) -> None:
    """Fail the case unless `condition` holds. Text in `got` is shown as it is."""
    if got is None and not condition:
        hint = "It ended with no `return`, so it gave None. Printing a value does not return it."
    if not condition:
        raise Mismatch(expected, got if isinstance(got, str) else shown(got), hint)


def expect(got: object, wanted: object, hint: str, *usual: Mistake, within: float = 1e-6) -> None:
    """Fail the case unless `got` is `wanted`, with the hint of the mistake that explains it."""
    if not same(got, wanted, within):
        alike = (said for near in (1e-9, within) for value, said in usual if same(got, value, near))
        hint = next(alike, hint)
        require(False, shown(wanted), None if got is None else shown(got), hint)


def expect_call(
    answer: Callable[..., object],
    arguments: Sequence[object],
    wanted: object,
    hint: str,
    *usual: Mistake,
    within: float = 1e-6,
) -> None:
    """A whole case: one call of a function, and what it should return."""
    with case(_written(getattr(answer, "__name__", "answer"), arguments)):
        expect(answer(*deepcopy(arguments)), wanted, hint, *usual, within=within)


class Story:
    """One object of the student's class. Each case is described by all the calls so far."""

    def __init__(self, kind: Any, *arguments: object) -> None:
        self.text = _written(getattr(kind, "__name__", "answer"), arguments)
        with case(self.text):
            self.object = kind(*deepcopy(arguments))

    @contextmanager
    def then(self, method: str, *arguments: object) -> Iterator[Any]:
        """A case that calls a method, and gives what it returned."""
        self.text += f", then {_written(method, arguments)}"
        with case(self.text):
            yield getattr(self.object, method)(*deepcopy(arguments))

    def do(self, method: str, *arguments: object) -> None:
        """Call a method whose result does not matter."""
        with self.then(method, *arguments):
            pass


def same(got: Any, wanted: Any, within: float = 1e-6) -> bool:
    """Equality that allows for rounding, and treats a list, a tuple and an array alike.

    >>> same(np.array([0.1 + 0.2, 1]), (0.3, 1)), same([1], [1, 1]), same("1", 1)
    (True, False, False)
    """
    if getattr(got, "dtype", None) == np.float32:  # It holds only about seven digits.
        within = max(within, 4 * float(np.spacing(np.abs(got)).max(initial=0)))
    got, wanted = _plain(got), _plain(wanted)
    if isinstance(wanted, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(wanted)
        return alike and all(same(a, b, within) for a, b in zip(got, wanted, strict=True))
    if isinstance(wanted, Mapping):
        alike = isinstance(got, Mapping) and got.keys() == wanted.keys()
        return alike and all(same(got[key], wanted[key], within) for key in wanted)
    if isinstance(wanted, Real | Decimal):
        return isinstance(got, Real | Decimal) and abs(float(got) - float(wanted)) <= within
    return (got == wanted) is True


def shown(value: object) -> str:
    """A value as a student would write it, short enough to read.

    >>> shown((np.float64(1 / 3), list(range(40))))
    '(0.333333, [0, 1, 2, 3, 4, 5, … 40 in all])'
    """
    value = _plain(value)
    if type(value) is list and len(value) > 14:
        return f"[{', '.join(map(shown, value[:6]))}, … {len(value)} in all]"
    if type(value) is list:
        return f"[{', '.join(map(shown, value))}]"
    if type(value) is tuple and len(value) > 1:
        return f"({', '.join(map(shown, value))})"
    if type(value) is dict:
        return "{" + ", ".join(f"{shown(k)}: {shown(v)}" for k, v in value.items()) + "}"
    return repr(float(f"{value:.6g}") if isinstance(value, float) else value)[:300]


def _written(name: str, arguments: Sequence[object]) -> str:
    return f"{name}({', '.join(map(shown, arguments))})"


def _plain(value: object) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _explain(description: str, error: BaseException) -> CheckOutcome:
    if isinstance(error, Mismatch):
        return CheckOutcome("wrong", description, *error.args)
    theirs = own_lines(error)
    if isinstance(error, NotImplementedError):
        name = theirs[-1].name if theirs else "it"
        hint = f"Take `raise NotImplementedError` out of `{name}`, and write your code there."
        return CheckOutcome("not tried", hint=hint)
    if isinstance(error, KeyboardInterrupt):
        hint = (
            "Look for a `while` loop whose condition is always true. Does the loop change what "
            "it tests? Does it wait for two floats to be exactly equal?"
        )
        return CheckOutcome(
            "wrong", description, "an answer", "no answer: it had to be stopped", hint
        )
    got, hint = f"{type(error).__name__}: {error}"[:400], "Keep the names that the cell began with."
    if isinstance(error, AssertionError) and not theirs:  # A teacher's check used `assert`.
        return CheckOutcome("wrong", description, hint=str(error)[:400] or "A test of it failed.")
    if theirs:
        got += f"\nin {theirs[-1].name}: {theirs[-1].line}"
    if theirs or isinstance(error, RhythmLabError):
        hint = hint_for(error)
    return CheckOutcome("wrong", description, NO_ERROR, got, hint)

"""Checking a chart's columns, so that a mistake is told where it is made."""

from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rhythmlab.errors import RhythmLabError

AVOID_TYPES = ("jump", "slide", "strike")
"""The runner's lanes, by name."""
CHARGE_NOTE = "charge note"
"""The kind of a hold whose release beatoraja grades, in a chart that also has plain holds."""
MAX_LANES = 128
COLUMNS = ("beat", "time", "type", "lane", "interval", "length", "end", "kind")
"""The columns of our own format. Any other is one of the chart's `extra` columns."""

Numbers = NDArray[np.float64]
Lanes = ArrayLike | Sequence[int | str]


class NoteError(RhythmLabError):
    """A mistake in one note. A reader turns its `index` into a line of the file."""

    index = 0


def numbers(values: ArrayLike, name: str, count: int | None = None) -> Numbers:
    """A column of floats. Given a `count`, one value stands for that many."""
    try:
        column = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise RhythmLabError(f"{name} must be numbers, such as [1.0, 2.5] ({error}).") from None
    if column.ndim > 1:
        raise RhythmLabError(f"{name} must be a flat list, with one number for each note.")
    return column.reshape(-1) if count is None else _one_each(column, name, count)


def _one_each(column: NDArray[Any], name: str, count: int) -> NDArray[Any]:
    """A column with a value for each of `count` notes. One value stands for them all."""
    if column.size not in (1, count):
        raise RhythmLabError(
            f"{name} has {len(column)} values for {count} notes. Give one each, or one for all."
        )
    return column.repeat(count) if column.size == 1 else column


def lane_of(word: str) -> int:
    """The lane of a runner's type.

    >>> lane_of("Slide")
    1
    """
    name = normalize("NFKC", word).strip().lower()
    if name not in AVOID_TYPES:
        raise RhythmLabError(f"{word[:40]!r} is not a type. Write jump, slide or strike.")
    return AVOID_TYPES.index(name)


def lane_names(layout: str, lanes: int, scratch: Sequence[int] = ()) -> tuple[str, ...]:
    """What people call each lane. They count from 1, where data such as `chart.lane` count from 0.

    >>> lane_names("lanes", 3, scratch=[0]), lane_names("drum", 2)
    (('scratch', 'lane 1', 'lane 2'), ('don', 'kat'))
    """
    circles = ("circle", "slider", "stressed circle")  # The runner jumps, slides and strikes them.
    words = {"runner": AVOID_TYPES, "drum": ("don", "kat"), "circles": circles}.get(layout, ())
    keys = [lane for lane in range(lanes) if lane not in scratch]
    names = {lane: f"lane {number}" for number, lane in enumerate(keys, 1)}
    for number, lane in enumerate(scratch, 1):
        names[lane] = f"scratch {number}" if len(scratch) > 1 else "scratch"
    names.update(enumerate(words))
    return tuple(names[lane] for lane in range(lanes))


def lane_numbers(lanes: Lanes, count: int) -> NDArray[np.int64]:
    """A column of lanes, from numbers or the runner's type names."""
    given: Any = [lanes] if isinstance(lanes, str) else lanes
    if np.iterable(given) and not (isinstance(given, np.ndarray) and given.dtype.kind in "iuf"):
        given = [lane_of(lane) if isinstance(lane, str) else lane for lane in given]
    column = numbers(given, "lane", count)
    valid = (column >= 0) & (column < MAX_LANES) & (column == np.floor(column))
    require(valid, column, f"lane {{:g}} is not a whole number from 0 to {MAX_LANES - 1}.")
    return column.astype(np.int64)


def kind_names(kinds: str | Sequence[str], order: NDArray[np.intp]) -> tuple[str, ...]:
    """A column of kinds, put in `order`."""
    names = _cells(kinds)
    if not all(issubclass(kind, str) for kind in set(map(type, names))):
        raise RhythmLabError('a kind is the name of a Note class. Put it in quotes: kind="Bat".')
    return tuple(_one_each(np.array(names, dtype=object), "kind", len(order))[order].tolist())


def _cells(values: Any) -> list[Any]:
    """Several values as a list, or a list of the one. A text is one value."""
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def extra_columns(given: Mapping[str, Any], order: NDArray[np.intp]) -> dict[str, NDArray[Any]]:
    """Read-only columns of numbers or of text, put in `order`. Names are in lower case."""
    if not isinstance(given, Mapping):
        raise RhythmLabError('extra maps names to columns. Write extra={"x": [10, 20]}.')
    extra: dict[str, NDArray[Any]] = {}
    for key, values in given.items():
        name = str(key).strip().lower()
        if not name or name in COLUMNS or name in extra:
            raise RhythmLabError(f"an extra column cannot be called {key!r:.40}. Rename it.")
        is_numeric = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
        cells = values if is_numeric else _cells(values)
        if not is_numeric and any(isinstance(cell, str) for cell in cells):
            texts = ["" if cell is None or cell != cell else str(cell) for cell in cells]
            column = _one_each(np.array(texts, dtype=object), name, len(order))
        else:
            column = numbers(cells, name, len(order))
            require(~np.isinf(column), column, "an extra column cannot hold {:g}.")
        extra[name] = column[order]
        extra[name].flags.writeable = False
    return extra


def require(valid: NDArray[np.bool_], values: NDArray[Any], problem: str) -> None:
    """Raise `problem`, filled in with the first value that is not valid."""
    if not valid.all():
        index = int(valid.argmin())
        error = NoteError(f"note {index + 1}: {problem.format(values[index])}")
        error.index = index
        raise error

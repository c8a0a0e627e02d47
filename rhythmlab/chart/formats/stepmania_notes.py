"""The rows of a StepMania #NOTES tag, with the additions that Pump It Up simulators make."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.formats.stepmania_timing import Tag
from rhythmlab.chart.source import ChartFile

Indices = NDArray[np.integer[Any]]

TAP, HOLD, TAIL, ROLL, MINE, LIFT, SOUND = b"1234MLK"
_FAKE_HOLD = ord("f")
_ATTACHMENT = re.compile(r"\[\d*\]|\{[^{}\n]*\}|<[^<>\n]*>")  # A note's key sound or attack.
_BRACED = re.compile(r"\{(\w)\|\w*\|(\d*)[^{}\n]*\}")  # StepF2's {symbol|look|is fake|unused}.
_FAKED = {"0": "0", "2": "f", "3": "3", "4": "f"}
# StepF2 gives each player of a co-op chart a letter: capital for a tap, small for a hold.
# V, H and S are taps that vanish, are hidden, or appear late.
_PLAIN = bytes.maketrans(b"XYZVHSxyz", b"111111222")
_IS_KNOWN = np.isin(np.arange(256), list(b"1234MLKFAf"))


class Cells(NamedTuple):
    """The cells that are not 0, as columns, in file order."""

    beat: Numbers
    lane: Indices
    symbol: Indices
    line: Indices


def read_cells(file: ChartFile, notes: Tag, lanes: int | None) -> tuple[int, Cells]:
    """The number of lanes, which the rows decide if it is not given, and the cells.

    A measure is four beats, shared evenly by its rows. "," ends a measure, and "&" starts over
    for a second player. All rows are read at once, as an array of bytes.
    """
    text = re.sub(",,+", ",", notes.value)  # The game sees no measure between two commas.
    text = _ATTACHMENT.sub("", _BRACED.sub(_unbraced, text))
    data = np.frombuffer(
        f"&{text}\n".encode("ascii", "replace").translate(_PLAIN, b" \t"), np.uint8
    )
    is_break = (data == ord("\n")) | (data == ord(",")) | (data == ord("&"))
    is_cell = ~is_break & (data != ord("0"))
    file.limit(np.count_nonzero(is_cell) // 2)
    file.limit(np.count_nonzero(is_break) // 4)
    breaks = np.flatnonzero(is_break)
    marks, widths = data[breaks[:-1]], np.diff(breaks) - 1
    lines = (notes.line or 1) + np.cumsum(marks == ord("\n"))
    measures = np.cumsum(marks != ord("\n"))
    player_starts = np.maximum.accumulate(np.where(marks == ord("&"), measures, 0))
    rows = np.flatnonzero(widths)
    starts, widths, lines, measures = breaks[rows] + 1, widths[rows], lines[rows], measures[rows]
    within = np.arange(len(rows)) - measures.searchsorted(measures)
    per_measure = np.bincount(measures)[measures]
    # One division, so that a beat equals the same beat in a timing tag to the last bit.
    beats = 4 * ((measures - player_starts[rows]) * per_measure + within) / per_measure

    lanes = lanes or (int(np.bincount(widths.clip(max=1000)).argmax()) if len(rows) else 4)
    for row in np.flatnonzero(widths != lanes)[:100]:
        file.fault(f"this row has {widths[row]} columns. Give it {lanes}.", lines[row])
    cells = np.flatnonzero(is_cell)
    row_of = starts.searchsorted(cells, "right") - 1
    inside = cells - starts[row_of] < lanes
    cells, row_of = cells[inside], row_of[inside]
    found = Cells(beats[row_of], cells - starts[row_of], data[cells], lines[row_of])
    is_known = _IS_KNOWN[found.symbol]
    for odd in np.flatnonzero(~is_known)[:100]:
        problem = f"{chr(found.symbol[odd])!r} is no kind of note. Write 0 to 4, M, L or F."
        file.loss(problem, found.line[odd])
    return lanes, Cells._make(column[is_known] for column in found)


def pair_holds(file: ChartFile, cells: Cells) -> tuple[Indices, Indices]:
    """The cells that start holds, and those that end them.

    As in the game, a 3 ends a hold only if nothing but key sounds lies between the two.
    """
    order = np.flatnonzero(cells.symbol != SOUND)
    order = order[cells.lane[order].astype(np.uint16).argsort(kind="stable")]
    symbol, lane, beat = cells.symbol[order], cells.lane[order], cells.beat[order]
    is_head, is_tail = (symbol == HOLD) | (symbol == ROLL) | (symbol == _FAKE_HOLD), symbol == TAIL
    is_pair = is_head[:-1] & is_tail[1:] & (lane[:-1] == lane[1:]) & (beat[:-1] < beat[1:])
    heads, tails = order[:-1][is_pair], order[1:][is_pair]
    if 2 * len(heads) < np.count_nonzero(is_head | is_tail):
        for lone in np.setdiff1d(order[is_head | is_tail], [heads, tails])[:100]:
            cure = "Follow each 2 or 4 with a 3, with only 0 between them."
            file.fault(f"half a hold is passed over. {cure}", int(cells.line[lone]))
    is_real = cells.symbol[heads] != _FAKE_HOLD
    return heads[is_real], tails[is_real]


def _unbraced(cell: re.Match[str]) -> str:
    symbol, is_fake = cell[1], cell[2] == "1"
    return _FAKED.get(symbol.encode().translate(_PLAIN).decode(), "F") if is_fake else symbol

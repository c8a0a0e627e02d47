"""Our own format: a .csv with a row per note, and a .toml beside it."""

import math
from difflib import get_close_matches
from typing import Any

import numpy as np

from rhythmlab.chart.columns import COLUMNS, lane_of
from rhythmlab.chart.formats.own_settings import read_settings
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import ChartFile
from rhythmlab.chart.spreadsheet import Table, read_table
from rhythmlab.errors import RhythmLabError


def read(file: ChartFile) -> list[Chart]:
    """The one chart of a .csv file."""
    table = read_table(file.data, ("beat", "time"), file.path)
    _check_columns(file, table)
    details = _details(file)
    has_tempo = details.pop("has_tempo")
    position = "beat" if has_tempo and "beat" in table.columns else "time"
    if position not in table.columns:
        raise file.error(
            f"counts in beats, so it needs a tempo. Write bpm = 120 in {file.path.stem}.toml "
            "beside it, or give seconds in a time column."
        )
    file.limit(len(table.rows))
    notes, errors = [], []
    for row, line in enumerate(table.lines):
        try:
            notes.append(_note(table, row, position))
        except RhythmLabError as error:
            errors.append(file.error(error.message, line))
            if len(errors) == 1000:
                break
    if errors:
        file.faults += errors[1:]
        raise errors[0]
    if not notes and "lanes" not in details:
        raise file.error("has no notes. Add a row for each note under the header.")
    start, lane, length, interval = np.array(notes, dtype=float).reshape(-1, 4).T
    end = np.where(length > 0, start + length, np.nan)
    if position == "beat":
        start, end = details["music_data"].times_at([start, end])
    if details.get("stage") == "drum":
        details.setdefault("lanes", 2)
    kinds = [table.text(row, "kind") for row in range(len(notes))]
    details["extra"] = _extra(table)
    return [file.chart(start, lane, end, table.lines, interval=interval, kind=kinds, **details)]


def _details(file: ChartFile) -> dict[str, Any]:
    path = file.place.find(file.path.parent, [], [f"{file.path.stem}.toml"])
    data = b"" if path is None else file.place.read(path)
    return read_settings(ChartFile(path or file.path, data, file.place))


def _extra(table: Table) -> dict[str, list[float] | list[str]]:
    """The user's own columns: numbers if every cell is one, and otherwise text."""
    extra: dict[str, list[float] | list[str]] = {}
    for name in dict.fromkeys(table.columns):
        if name and name not in COLUMNS:
            try:
                extra[name] = table.numbers(name)
            except RhythmLabError:
                extra[name] = [table.text(row, name) for row in range(len(table.rows))]
    return extra


def _check_columns(file: ChartFile, table: Table) -> None:
    absent = [name for name in COLUMNS if name not in table.columns]
    for name in table.columns:
        if name in COLUMNS and table.columns.count(name) > 1:
            raise file.error(f"has two columns {name!r}. Remove one.")
        # Other columns are the user's own, but a misspelt one would have no effect.
        if name not in COLUMNS and (near := get_close_matches(name, absent, n=1, cutoff=0.75)):
            raise file.error(f"has a column {name!r}. Name it {near[0]!r}.")
    if "type" in absent and "lane" in absent:
        raise file.error("has no type column. Add one that says jump, slide or strike.")


def _note(table: Table, row: int, position: str) -> tuple[float, float, float, float]:
    """A row's position, lane, length and interval."""
    start, length = table.number(row, position), table.number(row, "length")
    interval = table.number(row, "interval")
    if math.isnan(start):
        raise RhythmLabError(f"this note has no {position}. Write one, or remove the row.")
    if math.isnan(length):  # `chart.table` gives a hold's end instead.
        length = table.number(row, "end") - start
    if length < 0:
        raise RhythmLabError("this hold ends before it starts. For a tap, leave its length empty.")
    if interval <= 0:
        raise RhythmLabError(f"the interval {interval:g} is impossible. Write beats above 0.")
    lanes = {
        lane_of(word) if _is_word(word) else table.number(row, column)
        for column in ("type", "lane")
        if (word := table.text(row, column))
    }
    if len(lanes) > 1:
        raise RhythmLabError("this note's type and lane disagree. Keep one of them.")
    if not lanes:
        raise RhythmLabError("this note has no type. Write jump, slide or strike, or a lane.")
    return start, lanes.pop(), length, interval


def _is_word(cell: str) -> bool:
    """Whether a cell is meant as a type. The e of 1e0 makes no word."""
    return not any(map(str.isdigit, cell)) or any(c.isalpha() for c in cell.lower() if c != "e")

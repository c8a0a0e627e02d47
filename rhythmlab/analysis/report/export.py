"""Reports as files: HTML to read, CSV for a spreadsheet, JSON for a program."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import orjson

from rhythmlab.analysis.history import (
    COLUMNS,
    HIT_COLUMNS,
    MOST_IN_FULL,
    REPORT_FORMAT,
    Loaded,
    Sources,
    hit_columns,
    is_report,
    load_plays,
    play_row,
)
from rhythmlab.chart.spreadsheet import write_table
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path
from rhythmlab.saving import write_atomically

FORMATS = ("html", "csv", "json")
VERSION = 1


def save_report(plays: Sources, path: str | PathLike[str], *, full: bool = False) -> Path:
    """Write a report on a play, a list of plays or a folder, in the format of `path`'s suffix.

    With `full`, HTML and JSON have every answer for each of many plays, and CSV a row per judgment.
    """
    file = as_path(path)
    refuse_to_replace_a_play(file)
    write_atomically(file, render(load_plays(plays), format_of(file), full=full))
    return file


def format_of(file: Path) -> str:
    """The format that a file's name asks for."""
    suffix = file.suffix.lower().removeprefix(".")
    if suffix not in (*FORMATS, "htm"):
        raise RhythmLabError("is not a name for a report. End it in .html, .csv or .json.", file)
    return "html" if suffix == "htm" else suffix


def refuse_to_replace_a_play(file: Path) -> None:
    """Reports and replays both end in .json, and a slip must not cost a play."""
    if file.is_file() and file.suffix.lower() in (".json", ".osr") and not is_report(file):
        raise RhythmLabError("exists, and is not an earlier report. Choose another name.", file)


def render(
    plays: Iterable[Loaded], form: str, skipped: Sequence[object] = (), full: bool = False
) -> bytes:
    """A report's bytes. `skipped` names the files left out, and may grow while `plays` is read."""
    if form == "html":
        from rhythmlab.analysis.report.html_report import html_report

        return html_report(plays, skipped, full).encode(errors="replace")
    if form == "json":
        return _json(plays, skipped, full)
    if full:
        tables = (hit_columns(play, number).values() for number, play in enumerate(plays))
        rows = (row for table in tables for row in zip(*(c.tolist() for c in table), strict=True))
        return write_table(HIT_COLUMNS, rows)
    return write_table(COLUMNS, (play_row(play).values() for play in plays))


def _json(plays: Iterable[Loaded], skipped: Sequence[object], full: bool) -> bytes:
    from rhythmlab.analysis.play import Analysis

    plays = iter(plays)
    first = list(islice(plays, MOST_IN_FULL + 1))
    full = full or len(first) <= MOST_IN_FULL
    answers = [
        play_row(play)
        | dict(play.result.summary())
        | (Analysis(play.result).as_dict() if full else {})
        for play in chain(first, plays)
    ]
    document = {
        "format": REPORT_FORMAT,
        "version": VERSION,
        "full": full,
        "plays": answers,
        "skipped": list(map(str, skipped)),
    }
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY)

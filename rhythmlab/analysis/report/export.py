"""Reports as files: HTML to read, CSV for a spreadsheet, JSON for a program."""

import json
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.history import COLUMNS, HIT_COLUMNS
from rhythmlab.analysis.hit_table import as_list, judgment_columns, play_columns
from rhythmlab.analysis.library import Charts, Record, Sources, read_plays
from rhythmlab.analysis.library.files import Detail
from rhythmlab.analysis.library.reading import warn_of
from rhythmlab.analysis.play import Analysis
from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.json_values import plain
from rhythmlab.files.reading import as_path
from rhythmlab.files.saving import IsOurs, check_replaceable, save_file, starts_with
from rhythmlab.files.tables import write_table
from rhythmlab.judging import Result

FORMATS = ("html", "csv", "json")
JSON_FORMAT, VERSION = "rhythmlab analysis", 1
MOST_IN_FULL = 3
"""A report on more plays than this has only their figures, unless `full` is asked for."""
IS_REPORT: dict[str, IsOurs] = {
    "html": starts_with(b"<!doctype html>\n<!-- rhythmlab analysis -->\n"),
    "csv": starts_with(write_table(COLUMNS, []), write_table(HIT_COLUMNS, [])),
    "json": starts_with(f'{{\n  "format": "{JSON_FORMAT}"'.encode()),
}


class Report(NamedTuple):
    data: bytes
    left_out: list[str]
    """Each file that could not be read, with the reason."""


def save_report(
    plays: Sources,
    path: str | PathLike[str],
    *,
    full: bool = False,
    chart: Charts = None,
    overwrite: bool = False,
) -> Path:
    """Write a report on a play, a list of plays or a folder, in the format of `path`'s suffix.

    With `full`, HTML and JSON have every answer for each of many plays, and CSV a row per judgment.
    Only an earlier report is replaced, unless `overwrite` is true.
    """
    file = as_path(path)
    form = format_of(file)
    check_replaceable(file, is_ours=IS_REPORT[form], overwrite=overwrite)
    report = make_report(plays, form, full, chart)
    save_file(file, report.data, is_ours=IS_REPORT[form], overwrite=overwrite)
    warn_of(report.left_out)
    return file


def format_of(file: Path) -> str:
    """The format that a file's name asks for."""
    suffix = file.suffix.lower().removeprefix(".")
    if suffix not in (*FORMATS, "htm"):
        raise RhythmLabError("is not a name for a report. End it in .html, .csv or .json.", file)
    return "html" if suffix == "htm" else suffix


def make_report(plays: Sources, form: str, full: bool = False, chart: Charts = None) -> Report:
    """A report in one of `FORMATS`. There must be at least one play that can be read."""
    left_out: list[str] = []
    details: dict[str, Detail | None] = {
        "html": hit_errors,
        "csv": judgment_columns if full else None,
    }
    records = read_plays(plays, left_out.append, detail=details.get(form), chart=chart)
    if not records:
        causes = "".join(f"\n{problem}" for problem in left_out[:20])
        raise RhythmLabError(
            f"No replay could be read. Play a song to its end, or give .json or .osr files.{causes}"
        )
    if form == "csv":
        return Report(_csv(records, full), left_out)
    full = full or len(records) <= MOST_IN_FULL
    if form == "json":
        return Report(_json(records, left_out, full), left_out)
    from rhythmlab.analysis.report.html_report import html_report

    return Report(html_report(records, left_out, full).encode(errors="replace"), left_out)


def hit_errors(result: Result) -> object:
    """The `detail` from which a report draws each player's histogram."""
    return result.errors_ms.astype("float32")


def _csv(records: list[Record], full: bool) -> bytes:
    if not full:
        return write_table(COLUMNS, ([record.row[name] for name in COLUMNS] for record in records))
    rows: list[Any] = []
    for number, record in enumerate(records):
        columns = play_columns(record) | {"play": number}
        lists = (as_list(columns[name], len(record.detail["note"])) for name in HIT_COLUMNS)
        rows += zip(*lists, strict=True)
    return write_table(HIT_COLUMNS, rows)


def _json(records: list[Record], left_out: list[str], full: bool) -> bytes:
    answers = [
        record.row | (answers_of(Analysis(record.open())) if full else {})
        for record in with_progress(records, "reports")
    ]
    document = {
        "format": JSON_FORMAT,
        "version": VERSION,
        "full": full,
        "plays": answers,
        "skipped": left_out,
    }
    return json.dumps(plain(document), indent=2, ensure_ascii=False).encode(errors="replace")


def answers_of(play: Analysis) -> dict[str, Any]:
    """What a full report adds to a play's row."""
    return {
        "advice": play.advice,
        "findings": play.findings,
        "frame_grid_hz": play.frame_grid_hz,
        "key_down_ms": {lane: np.median(ms) for lane, ms in play.key_down_ms.items()},
        "offset": {name: value for name, value in vars(play.offset).items() if name != "rejudged"},
        "bias_and_spread": play.bias_and_spread,
        "releases": play.releases,
        "drift": play.drift,
        "circular": play.timekeeping.circular,
        "phase_correction": play.timekeeping.phase_correction,
        "autocorrelation": play.timekeeping.autocorrelation,
        "losses": play.losses.lost.to_dict(),
        "worst_bars": play.worst_bars().to_dict("records"),
        "by": {grouping: play.groups(grouping) for grouping in BY},
    }

"""Reading a researcher's own onsets and taps from CSV."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from rhythmlab.analysis.stats.estimate import Floats
from rhythmlab.analysis.taps import Taps
from rhythmlab.chart.spreadsheet import Table, read_table
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path, read_bytes

Unit = Literal["s", "ms"]

ONSET = ("onset", "stimulus", "stim", "tone", "click", "metronome")
TAP = ("tap", "response", "resp", "press")
TRIAL = ("subject", "participant", "session", "condition", "block", "trial")
_PER_SECOND = {"s": 1, "sec": 1, "ms": 1000}


def _spellings(words: Iterable[str]) -> dict[str, str]:
    """Each way to head a column, such as `tap`, `tap_times_ms` or `Taps (s)`, with its unit."""
    units = {form.format(u): u for u in _PER_SECOND for form in ("_{}", " {}", " ({})", " [{}]")}
    return {
        word + more + suffix: unit
        for word in words
        for more in ("", "s", "_time", "_times", " time", " times")
        for suffix, unit in ({"": ""} | units).items()
    }


_COLUMNS = {
    "onset": _spellings(ONSET),
    "tap": _spellings(TAP),
    "time": _spellings(["time"]),
    "event": dict.fromkeys(["event", "type", "kind"], ""),
    "asynchrony": _spellings(["asynchrony", "asynch", "async"]),
    "interval": _spellings(["isi", "ioi", "period"]),
}


def load_taps(
    path: str | PathLike[str],
    *,
    onset: str | None = None,
    tap: str | None = None,
    unit: Unit | None = None,
) -> Taps:
    """One trial, from columns `onset` and `tap`, `event` and `time`, or `asynchrony` and `isi`.

    `onset` and `tap` name your own columns. The `unit` comes from a header such as `tap_ms`, or
    else from the size of the intervals: no beat lasts 50 seconds, or 20 milliseconds.
    """
    trials = load_trials(path, onset=onset, tap=tap, unit=unit)
    if len(trials) > 1:
        raise RhythmLabError(f"holds {len(trials)} trials. Read them with load_trials.", path)
    return next(iter(trials.values()))


def load_trials(
    path: str | PathLike[str],
    *,
    by: str | Sequence[str] | None = None,
    onset: str | None = None,
    tap: str | None = None,
    unit: Unit | None = None,
) -> dict[tuple[str, ...], Taps]:
    """Every trial of a file, keyed by the text in its columns `by` (default: those of `TRIAL`)."""
    if unit not in (None, "s", "ms"):
        raise RhythmLabError(f'The unit is "s" or "ms", not {unit!r}.')
    path = as_path(path)
    own = {role: name.strip().lower() for role, name in (("onset", onset), ("tap", tap)) if name}
    table = _read(path, list(own.values()))
    by = [by] if isinstance(by, str) else by
    keys = [c for c in TRIAL if c in table.columns] if by is None else [c.lower() for c in by]
    for name in (*own.values(), *keys):
        if name not in table.columns:
            raise RhythmLabError(f"has no column {name!r}. It has {table.columns}.", path)
    columns = _roles(table, own)
    _refuse_lists(table, columns.values())
    rows = defaultdict(list)
    for row in range(len(table.rows)):
        rows[tuple(table.text(row, name) for name in keys)].append(row)
    if not rows:
        raise RhythmLabError("has a header but no rows. Check that it is the right file.", path)
    return {
        key: _trial(table, columns, mine, unit, " ".join([path.stem, *key]))
        for key, mine in rows.items()
    }


def _read(path: Path, own: list[str]) -> Table:
    names = [name for role in ("tap", "time", "asynchrony") for name in _COLUMNS[role]]
    data = read_bytes(path)
    try:
        return read_table(data, dict.fromkeys([*own, *names]), path)
    except RhythmLabError as error:
        if error.message.startswith("has no header"):  # It would list every spelling.
            raise _no_columns(path) from None
        raise


def _no_columns(file: str | PathLike[str] | None) -> RhythmLabError:
    return RhythmLabError(
        "needs a header with the columns onset and tap, or event and time, or asynchrony and isi. "
        'Name other columns like this: load_taps(path, onset="Clave", tap="Bass").',
        file,
    )


def _roles(table: Table, own: Mapping[str, str]) -> dict[str, str]:
    """The column that plays each role, for the first layout that the header allows."""
    found = {role: [c for c in table.columns if c in names] for role, names in _COLUMNS.items()}
    found |= {role: [name] for role, name in own.items()}
    for layout in (("onset", "tap"), ("event", "time"), ("asynchrony", "interval")):
        if all(found[role] for role in layout):
            break
    else:
        layout = ("tap", "tap")  # Unpaced tapping.
        if not found["tap"] or (len(set(table.columns) - {*TRIAL, ""}) > 1 and "tap" not in own):
            raise _no_columns(table.file)
    for role in layout:
        if len(found[role]) > 1:
            raise RhythmLabError(f"{found[role]} could each be the {role}. Keep one.", table.file)
    return {role: found[role][0] for role in layout}


def _refuse_lists(table: Table, columns: Iterable[str]) -> None:
    """Some studies put a whole trial in a row. Only they know which of its tones set the pace."""
    for name in columns:
        if any(table.text(row, name).startswith("[") for row in range(len(table.rows))):
            raise RhythmLabError(
                f"has a list in each cell of {name!r}. Write one time to a row, or read the lists "
                "yourself and give each trial, in seconds, to Taps(onsets, taps).",
                table.file,
            )


def _trial(
    table: Table, columns: Mapping[str, str], rows: list[int], unit: Unit | None, title: str
) -> Taps:
    values = {
        role: np.array([table.number(row, name) for row in rows])
        for role, name in columns.items()
        if role != "event"
    }
    stated = {role: unit or _COLUMNS[role].get(columns[role], "") for role in values}
    usual = next(filter(None, stated.values()), "") or _unit_by_size(table, values)
    seconds = {role: values[role] / _PER_SECOND[stated[role] or usual] for role in values}
    if "event" in columns:
        is_tap = np.array([_is_tap(table, row, columns["event"]) for row in rows])
        onsets, taps = seconds["time"][~is_tap], seconds["time"][is_tap]
    elif "interval" in columns:
        if not (fine := seconds["interval"] > 0).all():
            line = table.lines[rows[fine.argmin()]]
            raise RhythmLabError("the interval is missing. Write it in each row.", table.file, line)
        onsets = np.cumsum(seconds["interval"])
        taps = onsets + seconds["asynchrony"]
    elif "onset" in columns:
        onsets, taps = seconds["onset"], _answers(seconds["onset"], seconds["tap"])
    else:
        onsets, taps = np.empty(0), seconds["tap"]
    _check_scale(table, onsets, taps)
    return Taps(onsets, taps, np.nan_to_num(table.number(rows[0], "offset_ms")), title)


def _check_scale(table: Table, onsets: Floats, taps: Floats) -> None:
    """Refuse what would read without complaint, and give nonsense."""
    steps = np.diff(onsets[~np.isnan(onsets)])
    if (steps < 0).any() and len(np.unique(onsets)) < 0.75 * len(steps):
        raise RhythmLabError(
            "its onsets start again, so it seems to hold several trials. "
            'Name the column that tells them apart: load_trials(path, by=["run"]).',
            table.file,
        )
    if len(steps):
        gaps = np.diff(np.sort(np.append(onsets, taps)))
        if np.nanmax(gaps) > max(60, 10 * steps.max()):
            raise RhythmLabError(
                f"a tap lies {np.nanmax(gaps):.0f} s from everything else. Give onsets and taps on "
                "one clock, in one unit, and with no thousands marks.",
                table.file,
            )


def _answers(onsets: Floats, taps: Floats) -> Floats:
    """Where rows pair taps with onsets, a tap beside a blank answers none of them: leave it out."""
    has_onset, has_tap = ~np.isnan(onsets), ~np.isnan(taps)
    if 4 * (has_onset & has_tap).sum() <= min(has_onset.sum(), has_tap.sum()):
        return taps  # A log, with one event in each row.
    past_the_last_onset = np.cumsum(has_onset[::-1])[::-1] == 0
    return np.where(has_onset | past_the_last_onset, taps, np.nan)


def _is_tap(table: Table, row: int, column: str) -> bool:
    event = table.text(row, column)
    if event.lower() not in (*ONSET, *TAP):
        problem = f"the event {event[:40]!r} is unknown. Write onset or tap."
        raise RhythmLabError(problem, table.file, table.lines[row])
    return event.lower() in TAP


def _unit_by_size(table: Table, values: Mapping[str, Floats]) -> str:
    times = next(iter(values.values()))
    gaps = values.get("interval", np.diff(np.unique(times)))
    gaps = gaps[~np.isnan(gaps)]
    beat = float(np.quantile(gaps, 0.75)) if len(gaps) else 1.0
    if 0.02 < beat < 20 or 50 < beat < 10_000:
        return "s" if beat < 20 else "ms"
    raise RhythmLabError(
        f"its times are about {beat:g} apart, which is no beat in seconds or in milliseconds. "
        'Convert them, or say which with unit="s" or unit="ms".',
        table.file,
    )

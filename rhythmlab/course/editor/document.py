"""The chart that is being edited. A chart never changes, so undo is a list of the earlier ones."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import Chart, MusicData
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path

KEPT_STEPS = 500
SAME_TIME = 0.002
"""Notes of a lane that are closer than this many seconds are one note."""
_COLUMNS = ("time", "lane", "end", "interval", "kind")


class NameTaken(RhythmLabError):
    """Saving would replace a file that this editor did not write."""


class Document:
    """A chart with its history. Places are in beats.

    >>> document = Document(Chart.from_notes([]))
    >>> document.change(with_note(document.chart, lane=1, beat=4))
    >>> document.chart.time.tolist(), document.undo(), len(document.chart)
    ([2.0], True, 0)
    """

    def __init__(self, chart: Chart, on_change: Callable[[], None] = lambda: None) -> None:
        self.chart, self.on_change = chart, on_change
        self.left_out: list[str] = []
        """What the last save could not hold, such as key sounds."""
        self._past: deque[Chart] = deque(maxlen=KEPT_STEPS)
        self._future: list[Chart] = []
        self._written: dict[Path, tuple[int, int]] = {}

    def change(self, chart: Chart, same_step: bool = False) -> None:
        """Make `chart` the present one. With `same_step`, one undo takes back this and the last."""
        before, self.chart = self.chart, chart
        try:
            self.on_change()
        except RhythmLabError:  # It cannot be shown, so it does not enter the history.
            self.chart = before
            raise
        if not same_step:
            self._past.append(before)
        self._future.clear()

    def undo(self) -> bool:
        """Go back a step, if there is one."""
        return self._move(self._past, self._future)

    def redo(self) -> bool:
        """Take back an undo, if there is one."""
        return self._move(self._future, self._past)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the .csv, its .toml and the music. It replaces only its own files unasked."""
        target = as_path(path).absolute()
        if target.name in ("", "..") or target.is_dir():
            raise RhythmLabError("is a folder. Give a name such as my-song.csv.", path)
        if target.suffix.lower() != ".csv":
            target = target.with_name(f"{target.name}.csv")
        files = target, target.with_suffix(".toml")
        for file in files:
            if not overwrite and file.exists() and self._written.get(file) != _mark(file):
                cure = "Choose another name, or replace it with overwrite=True."
                raise NameTaken(f"is there already. {cure}", file)
        self.left_out = self.chart.save(target)
        self._written |= {file: _mark(file) for file in files}
        return target

    def _move(self, source: deque[Chart] | list[Chart], sink: deque[Chart] | list[Chart]) -> bool:
        if not source:
            return False
        sink.append(self.chart)
        self.chart = source.pop()
        self.on_change()
        return True


def _mark(file: Path) -> tuple[int, int]:
    facts = file.stat()
    return facts.st_mtime_ns, facts.st_size


def notes_between(chart: Chart, lane: int, first: float, last: float) -> NDArray[np.intp]:
    """The rows of a lane's notes that touch the stretch from beat `first` to beat `last`."""
    start, end = chart.music_data.times_at([first, last])
    touches = (chart.time <= end + SAME_TIME) & (
        np.fmax(chart.time, chart.end) >= start - SAME_TIME
    )
    return np.flatnonzero(touches & (chart.lane == lane))


def with_note(chart: Chart, lane: int, beat: float, until: float | None = None) -> Chart:
    """`chart` with a tap, or a hold `until` a later beat, in place of any notes that it covers."""
    chart = without(chart, notes_between(chart, lane, beat, beat if until is None else until))
    # Four decimals are what the file keeps, so a third of a beat is still saved in beats.
    time, end = chart.music_data.times_at(np.round([beat, math.nan if until is None else until], 4))
    new = zip(_COLUMNS, (time, lane, end, math.nan, ""), strict=True)
    return _rebuilt(chart, *([*getattr(chart, name), value] for name, value in new))


def without(chart: Chart, rows: NDArray[np.intp]) -> Chart:
    """`chart` less some of its rows."""
    kept = np.delete(np.arange(len(chart)), rows)
    numbers = (getattr(chart, name)[kept] for name in _COLUMNS[:-1])
    return _rebuilt(chart, *numbers, [chart.kind[row] for row in kept])


def regridded(chart: Chart, tempo: MusicData, notes_follow: bool) -> Chart:
    """`chart` on another grid. Its notes keep their beats if they follow, or else their times."""
    if not notes_follow:
        return replace(chart, music_data=tempo)

    def moved(times: object) -> NDArray[np.float64]:
        return tempo.times_at(chart.music_data.beats_at(np.asarray(times)).round(9))

    ends = np.where(np.isnan(chart.end), np.nan, moved(chart.end))
    notes = _rebuilt(chart, moved(chart.time), chart.lane, ends, chart.interval, chart.kind)
    mines = tuple((float(moved(time)), lane) for time, lane in chart.mines)
    scroll = tuple((float(moved(time)), speed) for time, speed in chart.scroll)
    return replace(notes, music_data=tempo, mines=mines, scroll=scroll)


def scaled(tempo: MusicData, factor: float) -> MusicData:
    """The same music, counted in `factor` times as many beats.

    >>> scaled(MusicData(60, tempo=((4, 90),)), 2).tempo
    ((8, 180),)
    """
    return replace(
        tempo,
        bpm=tempo.bpm * factor,
        tempo=tuple((beat * factor, bpm * factor) for beat, bpm in tempo.tempo),
        stops=tuple((beat * factor, seconds) for beat, seconds in tempo.stops),
        warps=tuple((beat * factor, length * factor) for beat, length in tempo.warps),
    )


def _rebuilt(chart: Chart, *columns: object) -> Chart:
    notes = Chart.from_notes(*columns, lanes=chart.lanes)  # type: ignore[arg-type]
    meta = {key: value for key, value in chart.meta.items() if key != "md5"}  # It names a file.
    return replace(chart, meta=meta, **{name: getattr(notes, name) for name in _COLUMNS})

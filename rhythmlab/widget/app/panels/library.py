"""The songs that the picker offers: the bundled ones, and the user's own."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from rhythmlab.chart import Chart, bundled_songs, load_charts
from rhythmlab.chart.formats import READERS
from rhythmlab.chart.loading import ARCHIVES, OnError, locate, pick_chart
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import bundled, home
from rhythmlab.judging import Replay, Result, load_replay
from rhythmlab.music.drafting import draft

REPLAY_SUFFIXES = (".json", ".osr")


class Pick(NamedTuple):
    """A song's charts, as they were written, and the one that is chosen."""

    place: Path | None
    charts: tuple[Chart, ...]
    which: int = 0

    @classmethod
    def of(cls, chart: Chart) -> Self:
        """A chart that has no file."""
        return cls(None, (chart,))

    @classmethod
    def at(cls, place: Path, on_error: OnError | None = None) -> Self:
        """The charts of a file, folder or zip."""
        charts = load_charts(place, on_error)
        return cls(place.absolute(), tuple(charts), charts.index(pick_chart(charts, None)))

    @property
    def chart(self) -> Chart:
        return self.charts[self.which]


def find(what: str | PathLike[str] | Chart | Replay | Result) -> tuple[Pick, Replay | None]:
    """The song that `what` means, and the play to watch if it is one."""
    if isinstance(what, Chart):
        return Pick.of(what), None
    if isinstance(what, str | PathLike):
        place = locate(what)
        suffix = place.suffix.lower() if place.is_file() else ""
        if suffix in AUDIO_SUFFIXES:
            return Pick.of(draft(place)), None
        if suffix not in REPLAY_SUFFIXES or is_song(place):
            return Pick.at(place), None
        what = load_replay(place)
    replay = with_music(what.replay if isinstance(what, Result) else what)
    return Pick.of(replay.chart), replay


def bundled_picks() -> Iterator[Pick]:
    """The songs that come with rhythmlab, easiest first."""
    return (Pick.at(bundled("charts") / f"{name}.csv") for name in bundled_songs())


def songs_folder() -> Path:
    """Where uploaded songs are kept, each in a folder of its own."""
    return home() / "songs"


def is_song(path: Path) -> bool:
    """Whether its name is that of a chart or a zip."""
    return path.suffix.lower() in (*READERS, *ARCHIVES)


def own_songs() -> list[Path]:
    """Each folder, zip or chart in the songs folder, by name. None is opened."""
    found = (path for path in songs_folder().glob("[!.]*") if path.is_dir() or is_song(path))
    return sorted(found, key=lambda path: path.name.casefold())


def shelve(files: Path, name: str) -> tuple[Path, bool]:
    """Move a folder among the songs, over no other. Gives its place, and whether it is new."""
    names = [path.name for path in files.iterdir()]
    for number in count(1):
        place = songs_folder() / (name if number == 1 else f"{name} ({number})")
        if not place.exists():
            return files.rename(place), True
        _, differing, missing = filecmp.cmpfiles(files, place, names, shallow=False)
        if place.is_dir() and not differing and not missing:
            break
    shutil.rmtree(files)
    return place, False


def with_music(replay: Replay) -> Replay:
    """A replay's file holds no audio. Take it from the song with that title and those notes.

    A chart with no format was made in code, and has no song to look for.
    """
    played = replay.chart
    if played.music or played.sounds or played.tones or "format" not in played.meta:
        return replay
    for chart in _charts_with_music():
        if chart.title == played.title and np.isin(played.time, chart.time).all():
            return replace(replay, chart=replace(played, music=chart.music, sounds=chart.sounds))
    return replay


def _charts_with_music() -> Iterator[Chart]:
    yield from (pick.chart for pick in bundled_picks())
    for song in own_songs():
        with suppress(RhythmLabError):  # A damaged song is reported when it is picked.
            charts = load_charts(song, on_error=lambda _: None)
            yield from (chart for chart in charts if chart.music or chart.sounds)

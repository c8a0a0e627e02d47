"""The songs that a player has, and which of them a stored play was made on."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from rhythmlab.chart.loading import bundled_songs, is_song, load_chart, load_charts
from rhythmlab.chart.model import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import bundled, home
from rhythmlab.files.saving import safe_name


def bundled_paths() -> list[Path]:
    """The songs that come with rhythmlab, easiest first."""
    return [bundled("charts") / f"{name}.csv" for name in bundled_songs()]


def bundled_original(chart: Chart) -> Chart | None:
    """The bundled song that has the music and the tempo map of `chart`, if there is one."""
    if chart.music is None or not chart.music.name.endswith(".ogg"):
        return None
    path = bundled("charts") / Path(chart.music.name).name
    try:
        if not path.is_file() or path.read_bytes() != chart.music.read():
            return None
    except (RhythmLabError, OSError):
        return None
    original = load_chart(path.with_suffix(".csv"))
    return original if original.music_data == chart.music_data else None


def songs_folder() -> Path:
    """Where uploaded songs are kept, each in a folder of its own."""
    return home() / "songs"


def own_paths() -> list[Path]:
    """What is in the songs folder, and the charts saved beside the notebook. None is opened."""
    kept = [path for path in songs_folder().glob("[!.]*") if path.is_dir() or is_song(path)]
    saved = [path for path in Path.cwd().glob("[!.]*.csv") if path.with_suffix(".toml").exists()]
    return sorted([*kept, *saved], key=lambda path: path.name.casefold())


def with_music(played: Chart) -> Chart:
    """A stored play's chart, which holds no audio, with that of its song if the song is here."""
    if not played.has_audio:
        for _, charts in possible_songs(played):
            which = source_among(charts, played)
            if which is not None:
                return with_audio_of(charts[which], played)
    return played


def with_audio_of(source: Chart, played: Chart) -> Chart:
    """`played` with the music, key sounds and cover of `source`."""
    return replace(played, music=source.music, sounds=source.sounds, cover=source.cover)


def possible_songs(played: Chart) -> Iterator[tuple[Path, list[Chart]]]:
    """The songs that are named after its title. If it needs audio, then every other song."""
    if not {"format", "draft", "music_identity"} & played.meta.keys():
        return  # It was made in code.

    def is_named(path: Path) -> bool:
        return _letters(path.name).startswith(_letters(played.title))

    paths = sorted([*bundled_paths(), *own_paths()], key=is_named, reverse=True)
    if played.has_audio:
        paths = list(filter(is_named, paths))
    else:
        with suppress(OSError):  # It may never have been played here.
            paths.append(Path(os.fsdecode(_place_note(played).read_bytes())))
    for path in paths:
        with suppress(RhythmLabError):  # A damaged song is reported when it is chosen.
            yield path, load_charts(path, on_error=lambda _: None)


def remember_place(chart: Chart) -> None:
    """Note which file a song was played from, so that its saved play finds its music later."""
    song = chart.music.song if chart.music else None
    if song and song.parent != bundled("charts") and chart.music_identity:
        with suppress(OSError):  # The play itself matters more.
            _place_note(chart).parent.mkdir(parents=True, exist_ok=True)
            _place_note(chart).write_bytes(os.fsencode(song))


def _place_note(chart: Chart) -> Path:
    return home() / ".cache" / "songs" / safe_name(chart.music_identity)


def source_among(charts: list[Chart] | tuple[Chart, ...], played: Chart) -> int | None:
    """Which of `charts` the chart `played` is, or was folded or drafted from.

    Titles and file names prove nothing: many songs are called audio.mp3.
    """
    music = played.music_identity
    # The chart with the very same notes comes first.
    for which in sorted(range(len(charts)), key=lambda i: charts[i].identity != played.identity):
        chart = charts[which]
        has_the_notes = np.isin(played.time.round(4), chart.time.round(4)).all()
        # A draft is made on the tempo map that was found in its music.
        is_drafted = "draft" in played.meta and chart.music_data == played.music_data
        if music:
            if (has_the_notes or chart.title == played.title) and chart.music_identity == music:
                return which
        elif chart.title == played.title and (has_the_notes or (is_drafted and chart.music)):
            return which  # The play has no music, or is from before plays named theirs.
    return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

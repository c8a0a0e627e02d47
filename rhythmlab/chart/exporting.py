"""Saving a chart in a format of the user's choice, with its music."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from rhythmlab.audio.sound import LONGEST
from rhythmlab.chart.checksums import checksum, is_signed, unsigned
from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.formats import osu_writer, own_writer, ssc_writer
from rhythmlab.chart.loading import read_file
from rhythmlab.chart.model import AudioFile, Chart
from rhythmlab.chart.places import MAX_ARCHIVE_BYTES
from rhythmlab.chart.soundtrack import music_for
from rhythmlab.chart.source import AUDIO_SUFFIXES, ChartFile
from rhythmlab.chart.sync import measure_sync, usual_ms
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import as_path, read_bytes
from rhythmlab.files.saving import free_names_for, safe_name, save_files

Writer = Callable[[Chart, str], tuple[dict[str, bytes], list[str]]]
"""Takes a chart and its music's file name. Gives each file by suffix, and what is lost."""
WRITERS: dict[str, Writer] = {
    ".csv": own_writer.write,
    ".osu": osu_writer.write,
    ".osz": osu_writer.write,
    ".ssc": ssc_writer.write,
}
_GAMES = {".osu": "osu", ".osz": "osu", ".ssc": "ssc"}


def save_chart(
    chart: Chart, path: str | PathLike[str], overwrite: bool = False, is_handmade: bool = False
) -> list[str]:
    """Write `chart` in the format that `path` ends in. Gives what that format cannot hold.

    No cell can make a chart again that `is_handmade`. It gets no checksum, so no cell replaces it.
    """
    target = as_path(path)
    suffix = target.suffix.lower()
    if suffix not in WRITERS:
        raise RhythmLabError(f"cannot be written. End the name in one of {' '.join(WRITERS)}", path)
    remarks: list[str] = []
    if suffix in _GAMES:
        chart, remarks = _for_another_game(chart, _GAMES[suffix], target.stem)
    files: dict[Path, bytes] = {}
    music = ""
    if chart.music is not None:
        music = _audio_name(chart.music.name)
        if suffix != ".osz":  # That holds its music inside.
            data = chart.music.read()
            [beside] = free_names_for({target.with_name(music): data}).values()
            music, files[beside] = beside.name, data
    written, dropped = WRITERS[suffix](chart, music)
    if suffix == ".csv" and is_handmade:
        written[".toml"] = unsigned(written[".toml"])
    if suffix in _GAMES:
        [(its_suffix, data)] = written.items()
        dropped += _moved_times(chart, ChartFile(target.with_suffix(its_suffix), data))
    if suffix == ".osz":
        written = {".osz": osu_writer.as_osz(chart, written[".osu"], music)}
    for each, data in reversed(written.items()):
        files[target if each == suffix else target.with_suffix(each)] = data
    save_files(files, is_ours=partial(_is_ours, files), overwrite=overwrite)
    return remarks + dropped + ([f"{len(chart.sounds)} key sounds"] if chart.sounds else [])


def for_its_new_game(chart: Chart, path: Path) -> Chart:
    """`chart` with its measured sync, if `path` is for a game in which nobody has timed it."""
    game = _GAMES.get(path.suffix.lower())
    is_timed = chart.music and str(chart.meta.get("format")).replace("sm", "ssc") == game
    if game is None or is_timed:
        return chart
    return replace(chart, meta={**chart.meta, "sync_ms": measure_sync(chart).ms})


def _for_another_game(chart: Chart, game: str, name: str) -> tuple[Chart, list[str]]:
    """`chart` with one music file and no `sync_ms`, since other games have neither of ours."""
    remarks = []
    if not chart.has_audio and chart.music_identity:
        remarks.append("the music, which is not here (a backing track stands in)")
    if chart.music is None and chart.duration > LONGEST - 60:
        return chart, ["the backing track (the song is too long for one)"]
    if chart.music is None or chart.sounds:
        sound = music_for(chart, measure_sync(chart).ms)
        name += ".ogg" if sound.data.startswith(b"OggS") else ".wav"
        chart = replace(chart, music=AudioFile(name, lambda: sound.data), sounds=(), tones=())
    if "sync_ms" in chart.meta and chart.music:
        shift_ms = measure_sync(chart).ms - usual_ms(game, chart.music)
        if shift_ms:
            chart = chart.retimed(shift=shift_ms / 1000)
            remarks.append(f"the sync (the notes move by {shift_ms:+.0f} ms, to fit that game's)")
    return chart, remarks


def _moved_times(chart: Chart, file: ChartFile) -> list[str]:
    """Read what was written, and say how many notes and ends of holds are not where they were."""
    [written] = read_file(file)
    errors = np.zeros(len(chart))
    for lane in np.unique(written.lane):
        old, new = np.flatnonzero(chart.lane == lane), np.flatnonzero(written.lane == lane)
        halfways = (written.time[new[:-1]] + written.time[new[1:]]) / 2
        nearest = new[np.searchsorted(halfways, chart.time[old])] if len(old) != len(new) else new
        errors[old] = np.abs(_spans(written)[nearest] - _spans(chart)[old]).max(axis=1)
    moved = errors[errors > 0.001]
    if len(moved) == 0:
        return []
    return [f"{len(moved)} exact times (they move by up to {1000 * moved.max():.0f} ms)"]


def _spans(chart: Chart) -> Numbers:
    return np.column_stack([chart.time, np.fmax(chart.time, chart.end)])


def _is_ours(new: dict[Path, bytes], path: Path) -> bool:
    """Whether the file at `path` is still as we saved it, or says the same as the new one."""
    old = read_bytes(path, MAX_ARCHIVE_BYTES)
    if checksum(old) == checksum(new[path]):
        return True
    is_table = path.suffix.lower() == ".csv"
    return is_signed(old, by=read_bytes(path.with_suffix(".toml")) if is_table else old)


def _audio_name(name: str) -> str:
    """A name that every system can store, and that readers take for a sound."""
    name = safe_name(Path(name).name, "music")
    return name if name.lower().endswith(AUDIO_SUFFIXES) else f"{name}.wav"

"""Saving a chart in a format of the user's choice, with its music."""

import hashlib
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Protocol

from rhythmlab.chart.formats import osu_writer, osz_writer, own_writer, ssc_writer
from rhythmlab.chart.model import Chart
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path, read_bytes
from rhythmlab.saving import safe_name, save_files


class Writer(Protocol):
    """A module that writes one format."""

    def write(self, chart: Chart, music: str) -> tuple[dict[str, bytes], list[str]]:
        """Takes a chart and its music's file name. Gives each file by suffix, and what is lost."""

    def is_ours(self, path: Path, chart: Chart) -> bool:
        """Whether `chart` may replace the file at `path` without `overwrite`."""


WRITERS: dict[str, Writer] = {
    ".csv": own_writer,
    ".osu": osu_writer,
    ".osz": osz_writer,
    ".ssc": ssc_writer,
}


def save_chart(chart: Chart, path: str | PathLike[str], overwrite: bool = False) -> list[str]:
    """Write `chart` in the format that `path` ends in. Gives what that format cannot hold."""
    target = as_path(path)
    suffix = target.suffix.lower()
    if suffix not in WRITERS:
        raise RhythmLabError(f"cannot be written. End the name in one of {' '.join(WRITERS)}", path)
    files: dict[Path, bytes] = {}
    music = ""
    if chart.music is not None:
        music = _audio_name(chart.music.name)
        if suffix != ".osz":  # That holds its music inside.
            data = chart.music.read()
            music = _free_name(target.with_name(music), data)
            files[target.with_name(music)] = data
    written, dropped = WRITERS[suffix].write(chart, music)
    for each, data in reversed(written.items()):
        files[target if each == suffix else target.with_suffix(each)] = data
    save_files(files, is_ours=partial(WRITERS[suffix].is_ours, chart=chart), overwrite=overwrite)
    return dropped + ([f"{len(chart.sounds)} key sounds"] if chart.sounds else [])


def _audio_name(name: str) -> str:
    """A name that every system can store, and that readers take for a sound."""
    name = safe_name(Path(name).name, "music")
    return name if name.lower().endswith(AUDIO_SUFFIXES) else f"{name}.wav"


def _free_name(path: Path, data: bytes) -> str:
    """The music's own name, unless other music beside the chart already has that."""
    if path.exists() and (path.stat().st_size != len(data) or read_bytes(path, len(data)) != data):
        path = path.with_stem(f"{path.stem}-{hashlib.sha256(data).hexdigest()[:8]}")
    return path.name

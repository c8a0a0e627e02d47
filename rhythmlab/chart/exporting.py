"""Saving a chart in a format of the user's choice, with its music."""

import hashlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from rhythmlab.chart.formats import osu_writer, own_writer
from rhythmlab.chart.model import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path, read_bytes
from rhythmlab.saving import write_atomically

Writer = Callable[[Chart, str], tuple[dict[str, bytes], list[str]]]
"""Takes a chart and its music's file name. Gives each file by suffix, and what was dropped."""

WRITERS: dict[str, Writer] = {".csv": own_writer.write, ".osu": osu_writer.write}


def save_chart(chart: Chart, path: str | PathLike[str]) -> list[str]:
    """Write `chart` in the format that `path` ends in. Gives what that format cannot hold."""
    target = as_path(path)
    if target.suffix.lower() not in WRITERS:
        raise RhythmLabError(f"cannot be written. End the name in {' or '.join(WRITERS)}.", path)
    music = {} if chart.music is None else _music_file(chart.music.name, chart.music.read(), target)
    files, dropped = WRITERS[target.suffix.lower()](chart, next(iter(music), ""))
    for name, data in music.items():
        if not target.with_name(name).exists():
            write_atomically(target.with_name(name), data)
    for suffix, data in files.items():
        is_main = suffix == target.suffix.lower()
        write_atomically(target if is_main else target.with_suffix(suffix), data)
    return dropped + ([f"{len(chart.sounds)} key sounds"] if chart.sounds else [])


def _music_file(name: str, data: bytes, chart: Path) -> dict[str, bytes]:
    """The music under its own name, unless other music beside the chart already has that."""
    path = chart.with_name(Path(name).name or "music.wav")
    if path.exists() and (path.stat().st_size != len(data) or read_bytes(path, len(data)) != data):
        path = path.with_stem(f"{path.stem}-{hashlib.sha256(data).hexdigest()[:8]}")
    return {path.name: data}

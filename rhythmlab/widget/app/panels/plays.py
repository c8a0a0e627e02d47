"""Finished plays, for the buttons that watch and download them."""

import io
import zipfile
from collections.abc import Sequence

from rhythmlab.analysis.history import plays_folder, unique_name
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Replay, load_replay
from rhythmlab.judging.files.own import to_bytes


def last_saved_play() -> Replay:
    """The newest in the folder of plays."""
    files = plays_folder().glob("[!.]*.json")
    if newest := max(files, key=lambda file: file.stat().st_mtime_ns, default=None):
        return load_replay(newest)
    raise RhythmLabError("There is no play yet. Play a song to its end first.")


def as_file(replays: Sequence[Replay]) -> tuple[str, bytes]:
    """A name and bytes to download."""
    files = [(f"{unique_name(replay.chart.title)}.json", to_bytes(replay)) for replay in replays]
    return one_file(files, "plays.zip")


def one_file(files: Sequence[tuple[str, bytes]], zip_name: str) -> tuple[str, bytes]:
    """The only file, or else a zip of them all, numbered in order."""
    if len(files) == 1:
        return files[0]
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, data) in enumerate(files, 1):
            archive.writestr(f"{number:02}_{name}", data)
    return zip_name, packed.getvalue()

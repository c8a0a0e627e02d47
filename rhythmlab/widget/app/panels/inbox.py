"""Collects the files of one upload, and works out what they are."""

import os
import shutil
import uuid
from pathlib import Path
from typing import NamedTuple

from rhythmlab.chart.formats import READERS
from rhythmlab.chart.loading import ARCHIVES
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Replay, load_replay
from rhythmlab.music.drafting import draft
from rhythmlab.saving import write_atomically
from rhythmlab.widget.app.panels import library
from rhythmlab.widget.app.panels.library import REPLAY_SUFFIXES, Pick, is_song, songs_folder


def accepted_suffixes() -> list[str]:
    return [*READERS, ".toml", *ARCHIVES, *AUDIO_SUFFIXES, *REPLAY_SUFFIXES]


class Delivery(NamedTuple):
    """A song that has been kept, a replay to watch, or both."""

    pick: Pick | None = None
    replay: Replay | None = None
    remarks: tuple[str, ...] = ()


class Inbox:
    """Files wait in a hidden folder until the last has come. Only what loads is kept."""

    def __init__(self) -> None:
        self._waiting = songs_folder() / f".arriving-{uuid.uuid4().hex}"

    def receive(self, name: str, data: bytes) -> None:
        suffix = Path(name).suffix.lower()
        if suffix not in accepted_suffixes():
            raise RhythmLabError(
                "is no chart, music or replay, going by its name. A chart's ends in one of "
                + " ".join([*READERS, *ARCHIVES]),
                name,
            )
        kind = "replays" if suffix in REPLAY_SUFFIXES else "song"
        write_atomically(self._waiting / kind / name, data)

    def deliver(self, picked: Path | None) -> Delivery:
        """Unpack what has come. Music alone goes to the song `picked`, if it belongs there."""
        try:
            delivery = self._keep_song(picked)
            replays = sorted(self._waiting.glob("replays/*"))
            return self._with_replay(delivery, replays) if replays else delivery
        finally:
            self.empty()

    def empty(self) -> None:
        shutil.rmtree(self._waiting, ignore_errors=True)

    def _keep_song(self, picked: Path | None) -> Delivery:
        files = sorted(self._waiting.glob("song/*"))
        if charts := list(filter(is_song, files)):
            return _keep(charts[0])
        if strays := [file for file in files if file.suffix.lower() not in AUDIO_SUFFIXES]:
            raise RhythmLabError("needs its .csv. Upload the two together.", strays[0].name)
        return (_joined(files, picked) or _keep_drafts(files)) if files else Delivery()

    def _with_replay(self, delivery: Delivery, files: list[Path]) -> Delivery:
        file, remarks = files[0], list(delivery.remarks)
        if len(files) > 1:
            remarks.append(f"One replay is watched at a time: this is {file.name}.")
        try:
            is_osr = file.suffix.lower() == ".osr"
            replay = load_replay(file, songs_folder() if is_osr else None)
        except RhythmLabError as error:
            cause = _shortened(error, file.parent)
            if "has no chart in" in cause:
                cause = f"{file.name}: needs its chart. Upload it together with the .osz or .osu."
            if delivery.pick is None:
                raise RhythmLabError(cause) from None
            return delivery._replace(remarks=(*delivery.remarks, cause))
        return delivery._replace(replay=library.with_music(replay), remarks=tuple(remarks))


def _keep(chart: Path) -> Delivery:
    """Move the folder of `chart` among the songs, if it loads."""
    folder, is_new = library.shelve(chart.parent, chart.stem.rstrip(". "))
    try:
        return _load(folder)
    except RhythmLabError as error:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise RhythmLabError(_shortened(error, folder)) from None


def _load(folder: Path) -> Delivery:
    errors: list[RhythmLabError] = []
    pick = Pick.at(folder, errors.append)
    remarks = [f"Passed over {_shortened(error, folder)}" for error in errors[:5]]
    if len(errors) > 5:
        remarks.append(f"Passed over {len(errors) - 5} more.")
    if not _has_music(pick):
        remarks.append("It came without music, so it has a backing track. Upload its music next.")
    return Delivery(pick, remarks=tuple(remarks))


def _joined(music: list[Path], song: Path | None) -> Delivery | None:
    """Move `music` to an uploaded song, if that is the music which the song lacks."""
    is_uploaded = song and song.parent == songs_folder() and song.is_dir()
    if not song or not is_uploaded or _has_music(_load(song).pick):
        return None
    added = [file.rename(song / file.name) for file in music if not (song / file.name).exists()]
    if _has_music((delivery := _load(song)).pick):
        return delivery
    for place in added:
        place.rename(music[0].with_name(place.name))
    return None


def _keep_drafts(music: list[Path]) -> Delivery:
    """Write a chart beside each file, so that it is a song like any other."""
    for file in music:
        draft(file).save(file.with_suffix(".csv"))
    remark = "Its notes are drafted from the sound. The chart editor can improve them."
    return _keep(music[0].with_suffix(".csv"))._replace(remarks=(remark,))


def _has_music(pick: Pick | None) -> bool:
    charts = pick.charts if pick else ()
    return any(chart.music or chart.sounds or chart.tones for chart in charts)


def _shortened(error: RhythmLabError, folder: Path) -> str:
    """The message, with each file named as the user knows it."""
    return str(error).replace(f"{folder}{os.sep}", "").replace(str(folder), folder.name)

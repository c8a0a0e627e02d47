"""The Songs panel in a notebook: the bundled songs and the player's own, with uploads."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from ipywidgets import Widget

from rhythmlab.app.panels.choice_list import Row
from rhythmlab.app.panels.songs import Entry, SongsPanel
from rhythmlab.app.selection import Selection, song_of
from rhythmlab.app.uploads import Uploads, accepted_suffixes, add_music, missing_music
from rhythmlab.chart.loading import chart_files, is_song, read_file
from rhythmlab.chart.own_songs import bundled_paths, own_paths
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Song
from rhythmlab.game.graphics.covers import cover_file, our_cover
from rhythmlab.judging import Replay
from rhythmlab.music import LEVELS
from rhythmlab.ui import Upload

BUDGET_S = 0.5
"""The processor time that one listing spends on new songs, and then on covers. The next goes on."""
MOST_FILES = 30
PACKS = (".zip", ".smzip")

_rows: dict[tuple[Path, tuple[int, ...]], Row] = {}
"""By a song's path, and the times at which its files were changed."""


class OwnSongsPanel(SongsPanel):
    """An upload puts its first song or replay on the screen."""

    draft_levels = LEVELS

    def build(self, *buttons: Widget) -> None:
        self._uploads, self._has_warned = Uploads(), False
        self.upload = Upload(
            "Upload a song or replay", accepted_suffixes(), self._uploads.receive, self._uploaded
        )
        self.add_music = Upload("Add its music", AUDIO_SUFFIXES, self._add_music)
        super().build(self.add_music, self.upload)

    def entries(self, selection: Selection) -> tuple[list[Entry], int]:
        """`selection` is listed even if it is none of those songs."""
        entries: dict[Path | None, Entry] = {
            path: Entry(_bundled_row(path), partial(Selection.load, path))
            for path in bundled_paths()
        }
        paths = own_paths()
        for path, row in zip(paths, _own_rows(paths, selection), strict=True):
            entries.setdefault(path, Entry(row, partial(self._load, path)))
        if selection.path not in entries:
            entries = {selection.path: Entry.of(selection)} | entries
        entries[selection.path] = entries[selection.path]._replace(load=lambda: selection)
        return list(entries.values()), list(entries).index(selection.path)

    def choose_song(self, index: int) -> None:
        self.say("")
        self.add_music.layout.display = "none"
        super().choose_song(index)
        is_silent = self.selection and not self.selection.chart.has_audio
        if is_silent and self._path and missing_music(self._path):
            self.add_music.layout.display = None

    def list_charts(self) -> None:
        self.play_button.description = "Play"
        super().list_charts()

    def play(self) -> None:
        if self.play_button.description == "Watch":  # An uploaded replay is on the screen.
            self.game.back_to_game()
        else:
            super().play()

    def may_close(self) -> bool:
        """Not during an upload, unless the user insists: the page that began it may be gone."""
        if self.upload.is_busy and not self._has_warned:
            self._has_warned = True
            self.say("An upload is in progress. Wait for it, or close this again to cancel it.")
            return False
        return True

    def close(self) -> None:
        """Delete the files of an upload that never finished."""
        self._uploads.discard()
        super().close()

    @property
    def _path(self) -> Path | None:
        return self.selection.path if self.selection else None

    def _load(self, path: Path) -> Selection:
        def say_skipped(error: RhythmLabError) -> None:
            self.say(f"Skipped {error}".replace(f"{path.parent}{os.sep}", ""))

        return Selection.load(path, say_skipped).with_easiest()

    def _uploaded(self) -> str:
        """Say what happened to each file."""
        with self.lock:
            self._has_warned = False
            outcome = self._uploads.finish(self._path)
            ready = []
            try:
                if outcome.replays:
                    ready.append(self._show_new(*song_of(outcome.replays[0])))
                elif outcome.songs:
                    ready.append(self._show_new(self._load(outcome.songs[0])))
            except RhythmLabError as error:
                outcome.refused.append(str(error))
            text = "\n".join([*ready, *outcome.refused, *outcome.kept])
            if outcome.refused:
                raise RhythmLabError(text)
            return text

    def _add_music(self, name: str, data: bytes) -> None:
        with self.lock:
            if self._path:
                add_music(self._path, name, data)
                self.say(self._show_new(self._load(self._path)))

    def _show_new(self, selection: Selection, replay: Replay | None = None) -> str:
        self.stage.index = self.rules.index = 0
        self.list_songs(selection)
        song = Song(replay.chart, watch=replay) if replay else self.song_for(selection.chart)
        self.game.show_song(song, selection)
        self.play_button.description = "Watch" if replay else "Play"
        return f"{song.chart.title[:80]} is ready to {self.play_button.description.lower()}."


@cache
def _bundled_row(path: Path) -> Row:
    return Entry.of(Selection.load(path)).row


def _own_rows(paths: Iterable[Path], loaded: Selection) -> Iterator[Row]:
    """Each song's name, with its facts and rating. A pack has those once it has been played."""
    deadline = time.process_time() + BUDGET_S
    for path in paths:
        row = Row(path.name, "your song", cover=our_cover(path.stem))
        with suppress(RhythmLabError, OSError):  # A damaged song is reported when it is chosen.
            files = _chart_files(path)
            key = path, tuple(file.stat().st_mtime_ns for file in files)
            is_small = len(files) <= MOST_FILES and all(f.suffix not in PACKS for f in files)
            if key not in _rows and path == loaded.path:
                _rows[key] = Entry.of(loaded).row
            elif key not in _rows and is_small and time.process_time() < deadline:
                _rows[key] = Entry.of(Selection.load(path, on_error=lambda _: None)).row
            if key in _rows:
                row = _rows[key]._replace(title=path.name)
            elif time.process_time() < deadline + BUDGET_S:
                row = row._replace(cover=_first_cover(*key))
        yield row


@lru_cache(maxsize=1024)
def _first_cover(path: Path, changed_at: tuple[int, ...]) -> bytes:
    """The cover of a pack's first song. The rest of the pack is not read."""
    first = next(chart_files(path, on_error=lambda _: None), None)
    return cover_file(read_file(first)[0]) if first else our_cover(path.stem)


def _chart_files(song: Path) -> list[Path]:
    files = song.rglob("*") if song.is_dir() else [song, song.with_suffix(".toml")]
    return sorted(f for f in files if (is_song(f) or f.suffix == ".toml") and f.exists())

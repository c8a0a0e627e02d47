"""The songs that a player can choose from: the bundled ones, and their own."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from rhythmlab import music
from rhythmlab.chart import Chart, load_charts
from rhythmlab.chart.loading import OnError, locate, pick_chart
from rhythmlab.chart.own_songs import possible_songs, source_among, with_audio_of
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.files.folders import home
from rhythmlab.judging import Replay, Result, load_replay

REPLAY_SUFFIXES = (".json", ".osr")


class Selection(NamedTuple):
    """A song's charts as they were written, and the one that is chosen."""

    path: Path | None
    """The song's file, folder or zip. None for a chart that was made in code."""
    charts: tuple[Chart, ...]
    which: int = 0
    level: str = ""
    """If set, the player chose a draft at this level, made from the chosen chart's music."""

    @classmethod
    def of(cls, chart: Chart) -> Self:
        """A chart that has no file."""
        return cls(None, (chart,))

    @classmethod
    def load(cls, path: Path, on_error: OnError | None = None) -> Self:
        """The charts of a file, folder or zip."""
        charts = load_charts(path, on_error)
        return cls(path.absolute(), tuple(charts), charts.index(pick_chart(charts, None)))

    @property
    def chart(self) -> Chart:
        return self.charts[self.which]

    def options(self, stage: str | None, levels: Sequence[str]) -> list["Selection"]:
        """Each song's own charts, and then its drafts at `levels` that are not among them."""
        songs: dict[str, list[int]] = {}
        for which, chart in enumerate(self.charts):
            songs.setdefault(chart.title, []).append(which)
        options: list[Selection] = []
        for own in songs.values():
            options += [self._replace(which=which, level="") for which in own]
            with_music = [which for which in own if self.charts[which].music]
            if with_music:
                source = self.which if self.which in with_music else with_music[0]
                drafts = [self._replace(which=source, level=level) for level in levels]
                options += [draft for draft in drafts if draft.needs_draft(stage)]
        return options

    def needs_draft(self, stage: str | None) -> bool:
        """Whether a draft is chosen that the song did not come with, as uploaded music does."""
        is_own = self.chart.meta.get("draft") == self.level and stage in (None, self.chart.layout)
        return bool(self.level) and not is_own

    def with_easiest(self) -> Self:
        """With the chart chosen that has the fewest notes, among those of this song and lanes."""
        song = self.chart.title, self.chart.lanes
        alike = [one for one in self.charts if (one.title, one.lanes) == song and len(one)]
        return self._replace(which=self.charts.index(min(alike, key=len, default=self.chart)))

    def with_chart(self, played: Chart) -> "Selection | None":
        """With the chart chosen that `played` is, or was folded or drafted from, if it has one."""
        which = source_among(self.charts, played)
        return None if which is None else Selection(self.path, self.charts, which)

    def with_reading(self, other: Chart) -> "Selection":
        """With the chosen chart drafted again on the tempo map of `other`."""
        old = self.chart
        new = music.redraft(other, level=str(old.meta.get("draft", "normal")), stage=old.layout)
        return self._replace(charts=tuple(new if one is old else one for one in self.charts))


def find(what: str | PathLike[str] | Chart | Replay | Result) -> tuple[Selection, Replay | None]:
    """The song that `what` means, and the replay to watch if it is a play."""
    if isinstance(what, Chart):
        return Selection.of(what), None
    if isinstance(what, str | PathLike):
        path = locate(what)
        suffix = path.suffix.lower() if path.is_file() else ""
        if suffix in AUDIO_SUFFIXES:
            return Selection.of(music.draft(path)), None
        if suffix not in REPLAY_SUFFIXES:
            return Selection.load(path), None
        what = load_replay(path)
    return song_of(what.replay if isinstance(what, Result) else what)


def song_of(replay: Replay, known: Iterable[Selection] = ()) -> tuple[Selection, Replay]:
    """The song that was played, and the replay with that song's audio: its file holds none.

    It is looked for among the `known` songs first.
    """
    played = replay.chart
    here = (Selection(path.absolute(), tuple(charts)) for path, charts in possible_songs(played))
    candidates = chain(known, here)
    selection = next(filter(None, (one.with_chart(played) for one in candidates)), None)
    if selection is None:
        return Selection.of(played), replay
    if not played.has_audio:
        replay = replace(replay, chart=with_audio_of(selection.chart, played))
    return selection, replay


def replays_folder() -> Path:
    """Where uploaded replays are kept, apart from the player's own plays."""
    return home() / "replays"

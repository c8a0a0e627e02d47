"""The Songs panel: choose a song, a difficulty and a stage, or upload songs and replays."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from ipywidgets import Dropdown, HBox, VBox

from rhythmlab.analysis.difficulty import difficulty
from rhythmlab.chart import Chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.chart.source import AUDIO_SUFFIXES
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Song
from rhythmlab.game.stages.choosing import STAGES
from rhythmlab.judging import RULE_NAMES, Replay
from rhythmlab.widget.app import library
from rhythmlab.widget.app.kit import Upload, row
from rhythmlab.widget.app.library import Selection
from rhythmlab.widget.app.panels.chart_options import ChartOptions
from rhythmlab.widget.app.panels.choice_list import ChoiceList, Row
from rhythmlab.widget.app.panels.game_panel import GamePanel
from rhythmlab.widget.app.panels.preview import Preview
from rhythmlab.widget.app.saved_plays import SavedPlays
from rhythmlab.widget.app.uploads import Uploads, accepted_suffixes, add_music, missing_music

if TYPE_CHECKING:
    from rhythmlab.widget.app.song_game import SongGame


class SongsPanel(GamePanel):
    """Nothing changes on the screen until Play or an upload, so a paused song can be resumed."""

    def __init__(self, game: "SongGame") -> None:
        super().__init__("songs", game)
        self._uploads, self._plays = Uploads(), SavedPlays()
        self._options: ChartOptions | None = None
        self._has_warned = False
        self.songs = ChoiceList(self, "Songs", self._choose_song, self._play, has_search=True)
        self.charts = ChoiceList(self, "Difficulty", self._choose_chart, self._play)
        self.stage = _dropdown("Stage", STAGES, game.chosen.stage)
        self.rules = _dropdown("Rules", RULE_NAMES, game.chosen.rules)
        self.preview = Preview(self, game.settings().volume)
        self.play = self.button("Play", self._play, is_main=True)
        self.upload = Upload(
            "Upload a song or replay", accepted_suffixes(), self._uploads.receive, self._uploaded
        )
        self.add_music = Upload("Add its music", AUDIO_SUFFIXES, self._add_music)
        for control in (self.stage, self.rules):
            self.on_change(control, lambda _: self._list_charts())
        chosen = VBox([self.charts, row(self.stage, self.rules)])
        columns = HBox([self.songs, chosen], _dom_classes=["rhythmlab-columns"])
        self.fill(columns, row(self.play, self.preview, self.add_music, self.upload))
        self.attempt(lambda: self._list_songs(game.selection))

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

    def _list_songs(self, selection: Selection) -> None:
        """List every song, with `selection` chosen even if it is none of the library's."""
        rows: dict[Path | None, Row] = {
            path: _song_row(Selection.load(path).chart) for path in library.bundled_paths()
        }
        for path in library.own_paths():
            rows.setdefault(path, Row(path.name, "your song"))
        if selection.path not in rows:
            rows = {selection.path: _song_row(selection.chart)} | rows
        self._paths, self._first = list(rows), selection
        self.songs.fill(rows.values(), self._paths.index(selection.path))
        self._choose_song(self.songs.value)

    def _choose_song(self, index: int) -> None:
        path, self._options = self._paths[index], None
        skipped: list[RhythmLabError] = []
        try:
            is_loaded = path is None or path == self._first.path
            selection = Selection.load(path, skipped.append) if path and not is_loaded else None
            self._options = ChartOptions(selection or self._first)
        finally:
            chart = self._options.selection.chart if self._options else None
            self.preview.show(chart)
            lacks_music = chart and path and not library.has_audio(chart) and missing_music(path)
            self.add_music.layout.display = None if lacks_music else "none"
            self._list_charts()
        self.say("\n".join(f"Skipped {error}" for error in skipped[:3]))

    def _choose_chart(self, index: int) -> None:
        if options := self._options:
            music = options.selection.chart.music
            options.choose(index)
            if options.selection.chart.music != music:
                self.preview.show(options.selection.chart)
            self._list_charts()

    def _list_charts(self) -> None:
        self.play.description = "Play"
        if (options := self._options) is None:
            self.charts.fill([], -1)
            return
        rows = [
            self._chart_row(chart, f"{chart.title} {chart.name}" if options.is_pack else chart.name)
            for chart in options.selection.charts
        ]
        for level, chart in options.known_drafts(self._stage_name).items():
            name = f"{level.title()} (drafted)"
            rows.append(self._chart_row(chart, name) if chart else Row(name, "from the music"))
        self.charts.fill(rows, options.index)

    def _chart_row(self, chart: Chart, name: str) -> Row:
        """The figures are those of the chart as it is played on the chosen stage."""
        try:
            song = self._song(chart)
        except RhythmLabError as error:
            return Row(name[:80] or "Original", error.message)
        played, best = song.chart, self._plays.best_accuracy(song)
        facts = [f"{played.lanes} keys" if played.layout == "lanes" else played.layout]
        facts.append(f"{len(played):,} notes")
        if best is not None:
            facts.append(f"your best {best:.1%}")
        return Row(
            name[:80] or "Original", " · ".join(facts), f"rating {difficulty(played).rating:.1f}"
        )

    @property
    def _stage_name(self) -> str | None:
        return self.stage.value if self.stage.value in STAGES else None

    def _song(self, chart: Chart) -> Song:
        rules, stage = self.rules.value or None, self.stage.value or None
        return Song(chart, rules, stage=stage, mode=self.game.chosen.mode)

    def _play(self) -> None:
        if self._options is None:
            raise RhythmLabError("This song did not load. Choose another.")
        if self.play.description == "Play":  # Otherwise an uploaded replay is on the screen.
            song = self._song(self._options.chart(self._stage_name))
            self.game.show_song(song, self._options.selection)
        self.game.back_to_game()

    def _uploaded(self) -> str:
        """Put the first new song or replay on the screen, and say what happened to each file."""
        with self.lock:
            self._has_warned = False
            outcome = self._uploads.finish(self._paths[self.songs.value])
            lines = [*outcome.refused, *outcome.kept]
            try:
                if outcome.replays:
                    selection, replay = library.song_of(outcome.replays[0])
                    lines.insert(0, self._show_new(selection, replay))
                elif outcome.songs:
                    lines.insert(
                        0, self._show_new(Selection.load(outcome.songs[0], lambda _: None))
                    )
            except RhythmLabError as error:
                raise RhythmLabError("\n".join([str(error), *lines])) from error
            if outcome.refused:
                raise RhythmLabError("\n".join(lines))
            return "\n".join(lines)

    def _show_new(self, selection: Selection, replay: Replay | None = None) -> str:
        self.stage.index = self.rules.index = 0
        self._list_songs(selection)
        song = Song(replay.chart, watch=replay) if replay else self._song(selection.chart)
        self.game.show_song(song, selection)
        self.play.description = "Watch" if replay else "Play"
        return f"{song.chart.title[:80]} is ready to {self.play.description.lower()}."

    def _add_music(self, name: str, data: bytes) -> None:
        with self.lock:
            if path := self._paths[self.songs.value]:
                add_music(path, name, data)
                self.say(self._show_new(Selection.load(path, lambda _: None)))


def _dropdown(label: str, names: Collection[str], now: object) -> Dropdown:
    """The names, after "the chart's own" and any class or rule set that was given to `rl.play`."""
    options: list[tuple[str, object]] = [("The chart's own", ""), *((name, name) for name in names)]
    if now and now not in names:
        options.insert(1, (getattr(now, "__name__", None) or getattr(now, "name", str(now)), now))
    return Dropdown(options=options, value=now or "", description=label)


def _song_row(chart: Chart) -> Row:
    bpm = chart.music_data.main_bpm(chart.duration)
    facts = (chart.artist[:80], f"{bpm:.0f} BPM", clock_text(chart.duration))
    return Row(chart.title[:80], " · ".join(filter(None, facts)))

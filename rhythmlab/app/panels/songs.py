"""The Songs panel: choose a song, a difficulty, a stage and a rule set."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ipywidgets import HTML, Dropdown, Widget

from rhythmlab.analysis.comparable import game_of
from rhythmlab.analysis.difficulty import difficulty
from rhythmlab.app.panels.choice_list import ChoiceList, Row
from rhythmlab.app.panels.game_panel import GamePanel, columns, song_heading
from rhythmlab.app.panels.preview import Preview
from rhythmlab.app.saved_plays import SavedPlays
from rhythmlab.app.selection import Selection
from rhythmlab.chart import Chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.chart.own_songs import bundled_paths
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Settings, Song, Stage
from rhythmlab.game.graphics.covers import cover_file
from rhythmlab.game.stages.choosing import STAGES
from rhythmlab.judging import RULE_NAMES
from rhythmlab.music import redraft
from rhythmlab.ui import row


class Entry(NamedTuple):
    """A song in the list. It is loaded only when it is chosen."""

    row: Row
    load: Callable[[], Selection]

    @classmethod
    def of(cls, selection: Selection) -> "Entry":
        chart = selection.chart
        listed = Row(chart.title[:80], _facts(chart), _rating(chart), cover_file(chart))
        return cls(listed, lambda: selection)


class SongsPanel(GamePanel):
    """Lists `game.fixed_songs`. Nothing changes until Play, so a paused song can be resumed."""

    name = "songs"
    draft_levels: Sequence[str] = ()

    def build(self, *buttons: Widget) -> None:
        self._plays = SavedPlays()
        self.selection: Selection | None = None
        """None if the chosen song did not load."""
        self.songs = ChoiceList(self, "Songs", self.choose_song, self.play, has_search=True)
        self.charts = ChoiceList(self, "Difficulty", self._choose_chart, self.play)
        self.heading = HTML()
        self.stage = _dropdown("Stage", STAGES, self.game.chosen.stage)
        self.rules = _dropdown("Rules", RULE_NAMES, self.game.chosen.rules)
        self.preview = Preview(self, Settings.load().volume)
        self.play_button = self.button("Play", self.play, is_main=True)
        for control in (self.stage, self.rules):
            self.on_change(control, lambda _: self.list_charts())
        lists = columns(self.songs, self.heading, self.charts, row(self.stage, self.rules))
        self.fill(lists, row(self.play_button, self.preview, *buttons))
        self.list_songs(self.game.selection)

    def entries(self, selection: Selection) -> tuple[list[Entry], int]:
        """The songs to list, and which of them is `selection`."""
        songs = {song.chart.title: song for song in (*self.game.fixed_songs, selection)}
        return list(map(Entry.of, songs.values())), list(songs).index(selection.chart.title)

    def list_songs(self, selection: Selection) -> None:
        self._entries, chosen = self.entries(selection)
        self.songs.fill((entry.row for entry in self._entries), chosen)
        self.choose_song(chosen)

    def choose_song(self, index: int) -> None:
        self.selection = None
        self._drafts: dict[tuple[Selection, str | None], Chart] = {}
        try:
            if index >= 0:
                self.selection = self._entries[index].load()
        finally:
            self.preview.show(self.selection.chart if self.selection else None)
            self.list_charts()

    def list_charts(self) -> None:
        selection, stage = self.selection, self._stage_name
        if selection is None:
            self.charts.fill([], -1)
            self.heading.value = ""
            return
        chart = selection.chart
        self.heading.value = song_heading(chart.title, cover_file(chart), _facts(chart))
        self._options = selection.options(stage, self.draft_levels)
        chosen = selection if selection.needs_draft(stage) else selection._replace(level="")
        is_pack = len({one.title for one in selection.charts}) > 1
        # A draft takes time, so it is made when it is first chosen. Bundled songs' are quick.
        is_quick = selection.path in bundled_paths()
        rows = []
        for option in self._options:
            is_made = not option.level or (option, stage) in self._drafts
            if is_made or is_quick or option == chosen:
                rows.append(self._chart_row(self._chart_of(option), _name(option, is_pack)))
            else:
                rows.append(Row(_name(option, is_pack), "from the music"))
        self.charts.fill(rows, self._options.index(chosen))

    def song_for(self, chart: Chart) -> Song:
        """`chart`, with the chosen stage and rules."""
        rules, stage = self.rules.value or None, self.stage.value or None
        return Song(chart, rules, stage=stage, mode=self.game.chosen.mode)

    def play(self) -> None:
        if self.songs.value < 0:
            raise RhythmLabError("No song fits that search.")
        if self.selection is None:
            raise RhythmLabError("This song did not load. Choose another.")
        self.game.show_song(self.song_for(self._chart_of(self.selection)), self.selection)
        self.game.back_to_game()

    @property
    def _stage_name(self) -> str | None:
        """The built-in stage that a draft is made for. None leaves it to the song."""
        stage: str | type[Stage] = self.stage.value
        return (stage.chart_layout() if isinstance(stage, type) else stage) or None

    def _choose_chart(self, index: int) -> None:
        if self.selection:
            before, self.selection = self.selection.chart, self._options[index]
            chart = self.selection.chart
            if (chart.title, chart.music) != (before.title, before.music):
                self.preview.show(chart)
            self.list_charts()

    def _chart_of(self, option: Selection) -> Chart:
        """Its own chart, or its draft for the chosen stage."""
        stage = self._stage_name
        if option.needs_draft(stage) and (option, stage) not in self._drafts:
            self._drafts[option, stage] = redraft(option.chart, level=option.level, stage=stage)
        return self._drafts.get((option, stage), option.chart)

    def _chart_row(self, chart: Chart, name: str) -> Row:
        """The figures are those of the chart as it is played on the chosen stage."""
        try:
            song = self.song_for(chart)
        except RhythmLabError as error:
            return Row(name, error.message)
        played, best = song.chart, self._plays.best_accuracy(song)
        facts = [game_of(played), f"{len(played):,} notes"]
        if best is not None:
            facts.append(f"your best {best:.1%}")
        return Row(name, " · ".join(facts), _rating(played))


def _name(option: Selection, is_pack: bool) -> str:
    """In a pack, it begins with the song's title."""
    name = f"{option.level.title()} (drafted)" if option.level else option.chart.name[:80]
    return f"{option.chart.title[:60]} {name}".strip() if is_pack else name or "Original"


def _facts(chart: Chart) -> str:
    bpm = chart.music_data.main_bpm(chart.duration)
    facts = (chart.artist[:80], f"{bpm:.0f} BPM", clock_text(chart.duration))
    return " · ".join(filter(None, facts))


def _rating(chart: Chart) -> str:
    if chart.layout == "circles":  # The model was fitted on other games.
        return ""
    return f"★ {difficulty(chart).rating:.1f}"


def _dropdown(label: str, names: Collection[str], now: object) -> Dropdown:
    """The names, after the chart's own and any class or rule set that was given to `rl.play`."""
    options: list[tuple[str, object]] = [("usual", ""), *((name, name) for name in names)]
    if now and now not in names:
        options.insert(1, (getattr(now, "__name__", "") or getattr(now, "name", str(now)), now))
    return Dropdown(options=options, value=now or "", description=label)

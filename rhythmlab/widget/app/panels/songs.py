"""The song picker, which also takes uploads."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from ipywidgets import Dropdown, Select

from rhythmlab.chart import Chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Song
from rhythmlab.game.stages.choosing import STAGES
from rhythmlab.judging import RULE_NAMES, Rules
from rhythmlab.widget.app.panels import library
from rhythmlab.widget.app.panels.inbox import Inbox, accepted_suffixes
from rhythmlab.widget.app.panels.library import Pick
from rhythmlab.widget.app.panels.panel import Panel, row
from rhythmlab.widget.app.transfer import Upload

if TYPE_CHECKING:
    from rhythmlab.widget.app.panels.drawer import Drawer


class SongsPanel(Panel):
    """Nothing changes on the screen until Play, so browsing costs a paused song nothing."""

    def __init__(self, drawer: "Drawer") -> None:
        super().__init__(drawer)
        song, self._inbox = drawer.song, Inbox()
        self._pick: Pick | None = None
        self._has_warned = False
        self.songs = Select(rows=7, description="Song")
        self.difficulty = Dropdown(description="Difficulty")
        self.stage = _choice("Stage", STAGES, song.stage)
        self.rules = _choice("Rules", RULE_NAMES, None if song.watch else song.rules)
        self.upload = Upload(
            "Upload a song or replay", accepted_suffixes(), self._inbox.receive, self._deliver
        )
        self._list_songs(drawer.pick)
        self.on_change(self.songs, self._select)
        self.children = [
            self.songs,
            self.difficulty,
            row(self.stage, self.rules),
            row(self.button("Play", self._play, is_main=True), self.upload),
            self.message,
        ]

    def may_close(self) -> bool:
        """Not during an upload, unless the user insists: its page may have gone for good."""
        if self.upload.is_busy and not self._has_warned:
            self._has_warned = True
            self.say("An upload is on its way. Wait for it, or close this again to cancel it.")
            return False
        return True

    def close(self) -> None:
        """Drop the files of an upload that never finished."""
        self._inbox.empty()
        super().close()

    def _list_songs(self, pick: Pick) -> None:
        """List every song, with `pick` selected even if it is none of the library's."""
        names = {one.place: _summary(one.chart, one.chart.title) for one in library.bundled_picks()}
        names |= {place: place.name for place in library.own_songs()}
        if pick.place not in names:
            names = {pick.place: _summary(pick.chart, pick.chart.title)} | names
        self._places, self._known = list(names), pick
        self.songs.options = [(name, number) for number, name in enumerate(names.values())]
        self.songs.value = self._places.index(pick.place)
        self._select(self.songs.value)

    def _select(self, number: int | None) -> None:
        self._pick, self.difficulty.options = None, []
        if number is None:
            return
        place = self._places[number]
        pick = self._known if place is None or place == self._known.place else Pick.at(place)
        is_pack = len({chart.title for chart in pick.charts}) > 1
        self.difficulty.options = [
            (_summary(chart, chart.title if is_pack else "", chart.name, _size(chart)), index)
            for index, chart in enumerate(pick.charts)
        ]
        self._pick, self.difficulty.value = pick, pick.which

    def _play(self) -> None:
        if self._pick is None:
            raise RhythmLabError("This song did not load. Choose another.")
        pick = self._pick._replace(which=self.difficulty.value)
        rules, stage = self.rules.value or None, self.stage.value or None
        self.drawer.show_song(Song(pick.chart, rules, stage=stage), pick)
        self.drawer.back_to_game()

    def _deliver(self) -> str:
        """Show what was uploaded at once. The panel stays open, for the other difficulties."""
        with self.lock:
            self._has_warned = False
            self.say("")
            picked: Path | None = self._pick.place if self._pick else None
            pick, replay, remarks = self._inbox.deliver(picked)
            if pick:
                self._list_songs(pick)
                self.stage.index = self.rules.index = 0
            if replay:
                pick = pick or Pick.of(replay.chart)
                self.drawer.show_song(Song(replay.chart, watch=replay), pick)
            elif pick:
                self.drawer.show_song(Song(pick.chart), pick)
            else:
                return ""
            ready = (
                f"{self.drawer.song.chart.title[:80]} is ready to {'watch' if replay else 'play'}."
            )
            self.drawer.bar.focus_game()
            return "\n".join([ready, *remarks])


def _choice(description: str, names: Collection[str], now: object) -> Dropdown:
    """The names, after "the chart's own" and whatever else was given to `rl.play`."""
    options: list[tuple[str, object]] = [("The chart's own", ""), *((name, name) for name in names)]
    if now and now not in names:
        label = now.name if isinstance(now, Rules) else getattr(now, "__name__", str(now))
        options.insert(1, (label, now))
    return Dropdown(options=options, value=now or "", description=description)


def _summary(chart: Chart, *words: str) -> str:
    level = chart.meta.get("level", "")
    level = f"level {level:g}" if isinstance(level, float | int) else level
    return " · ".join(word[:80] for word in (*words, level, clock_text(chart.duration)) if word)


def _size(chart: Chart) -> str:
    keys = f"{chart.lanes} keys" if chart.stage == "lanes" else chart.stage
    return f"{keys} · {len(chart):,} notes"

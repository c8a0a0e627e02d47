"""A game that plays songs: the screen, a row of tabs, and whichever panel is open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any

import traitlets

from rhythmlab.app.game import Game
from rhythmlab.app.panels import PANELS
from rhythmlab.app.panels.game_panel import GamePanel
from rhythmlab.app.selection import Selection
from rhythmlab.chart import Chart
from rhythmlab.engine import Scene
from rhythmlab.game import Choice, Screens, Settings, Song, Title, stage_for
from rhythmlab.game.graphics.covers import keep_cover
from rhythmlab.judging import Result
from rhythmlab.ui.page import PageWidget, Requests, file_beside


class Tabs(PageWidget):
    """The row of tabs under a song, and the seek bar of a replay.

    One widget for the whole row keeps a game quick to make and small to save.
    """

    _esm = file_beside(__file__, "panels/tabs.js")
    _css = file_beside(__file__, "panels/panels.css")
    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    opened = traitlets.Unicode().tag(sync=True)
    span: Any = traitlets.Tuple(allow_none=True, default_value=None).tag(sync=True)
    """The song times at the ends of the seek bar. None hides it."""
    position = traitlets.Float().tag(sync=True)


class SongGame(Game):
    """Knows which song is on the screen, and changes it for the panels."""

    def __init__(self, song: Song, selection: Selection) -> None:
        self.selection = selection
        self.fixed_songs: list[Selection] = []
        """The only songs of a game that stands alone."""
        self._panels = dict(PANELS)
        self.panel: GamePanel | None = None
        self.screens = Screens(song, Settings.load, self._result_choices)
        self.chosen = Song(song.chart) if song.watch else song
        """The last song whose options the player chose. A replay or a ghost brings its own."""
        super().__init__(self.screens.title())
        self._pads_asked: set[tuple[str, str]] = set()
        requests: Requests = {
            "open": self.open_panel,
            "seek": self.seek,
            "unknown pad": self._set_up_pad,
        }
        self.tabs = Tabs(self, requests, names=list(PANELS))
        self.fill(self.screen, self.tabs)
        self.screen.on_msg(self._update_seek_bar)
        self._update_seek_bar()

    @property
    def song(self) -> Song:
        """The song that is on the screen."""
        return self.screens.song

    @property
    def own_song(self) -> Song:
        """That song as the player would play it: a watched replay's rules and rate are left out."""
        song, chosen = self.song, self.chosen
        if song.watch is None:
            return song
        is_same = song.chart.identity == chosen.chart.identity
        return chosen if is_same else Song(song.chart, mode=chosen.mode)

    def show_song(self, song: Song, selection: Selection | None = None) -> None:
        """Put another song's title on the screen."""
        screens = replace(self.screens, song=song)
        title = screens.title()
        if song.watch is None and song.ghost is None:
            self.chosen = song
        else:
            keep_cover(song.chart)
        self.screens, self.selection = screens, selection or self.selection
        self.screen.show(title)
        self._update_seek_bar()

    def open_panel(self, name: str) -> None:
        """Build the panel with that name in place of the open one. "" leaves none open."""
        self.attempt(partial(self._open_panel, name))

    def back_to_game(self) -> None:
        """Close the panel, and give the game the keyboard."""
        self._open_panel("")

    def seek(self, time: float) -> None:
        """Continue watching from song time `time`."""
        if self.comm is not None and not self.song.is_own_play:
            self.attempt(lambda: self.screen.show(self.screens.seek(time), at_once=True))

    def stand_alone(self, charts: Sequence[Chart] = ()) -> None:
        super().stand_alone()
        for title in dict.fromkeys(chart.title for chart in charts):
            song = Selection(None, tuple(chart for chart in charts if chart.title == title))
            self.fixed_songs.append(song)
            self.selection = song.with_chart(self.selection.chart) or self.selection
        self._panels["Songs"] = "rhythmlab.app.panels.songs:SongsPanel"
        left_out = {"Coach"} if len(charts) > 1 else {"Coach", "Songs"}
        self.tabs.names = [name for name in self._panels if name not in left_out]

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            del self.screens, self.selection, self.chosen, self.fixed_songs
            self.panel = None

    def _open_panel(self, name: str) -> None:
        old = self.panel
        if old and not old.may_close():
            return
        self.panel = resolve_name(self._panels[name])(self) if name else None
        others = [child for child in self.children if child is not old]
        self.children = (*others, self.panel) if self.panel else tuple(others)
        self.tabs.opened = name
        if old:
            old.close()
        if not name:
            self.focus_game()

    def _set_up_pad(self, device: str) -> None:
        """Ask once for each lane's button, unless this device has been set up for these lanes."""
        settings, layout = Settings.load(), stage_for(self.song).layout
        is_known = device in settings.device_offsets_ms and layout in settings.controller_keys
        if self.song.is_own_play and not is_known and (device, layout) not in self._pads_asked:
            self._pads_asked.add((device, layout))
            self._open_panel("Settings")
            if self.tabs.opened == "Settings":
                panel: Any = self.panel
                panel.say(panel.bindings.ask_for(lane=0))

    def _result_choices(self, result: Result) -> list[Choice]:
        from rhythmlab.app.calibration import choices_after  # So that a song starts sooner.

        if self._download:
            first = Choice("save replay", "KeyS", self._download.start)
        else:
            first = Choice("coach", "KeyC", partial(self.open_panel, "Coach"))
        return [first, *choices_after(result)]

    def _is_main_result(self, result: object) -> bool:
        return isinstance(result, Result)

    def _on_result(self, result: Any) -> None:
        super()._on_result(result)
        if isinstance(result, Result):
            keep_cover(result.replay.chart)

    def _on_scene(self, scene: Scene) -> None:
        super()._on_scene(scene)
        if isinstance(scene, Title):
            self.screen.notice = Settings.load().problem or self.screen.notice
            if scene.song is not self.song:  # The player chose a draft's other reading.
                self.screens, self.chosen = scene.screens, scene.song
                self.attempt(self._keep_reading)

    def _keep_reading(self) -> None:
        from rhythmlab.app.uploads import replace_draft

        old, self.selection = self.selection, self.selection.with_reading(self.song.chart)
        replace_draft(old, self.selection.chart)

    def _update_seek_bar(self, *_: object) -> None:
        """In whole seconds, so that it costs one message a second."""
        with self.lock:
            song = self.song
            self.tabs.span = None if song.is_own_play else (song.start, song.end)
            if not song.is_own_play:
                scene = getattr(self.scene, "beneath", self.scene)
                is_over = scene.status == "finished"
                time = song.end if is_over else round(getattr(scene, "now", song.start))
                self.tabs.position = min(max(time, song.start), song.end)

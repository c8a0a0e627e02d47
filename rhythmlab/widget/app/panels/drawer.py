"""The row of buttons under a song, and whichever panel is open."""

from typing import TYPE_CHECKING

import ipywidgets

from rhythmlab.engine import Frame, Scene
from rhythmlab.game import CountIn, InGame, Paused, Results, Song, Title, seek
from rhythmlab.widget.app.output import close_all
from rhythmlab.widget.app.panels.bar import Bar
from rhythmlab.widget.app.panels.library import Pick
from rhythmlab.widget.app.panels.panel import Panel
from rhythmlab.widget.app.panels.practice import PracticePanel
from rhythmlab.widget.app.panels.settings import SettingsPanel
from rhythmlab.widget.app.panels.songs import SongsPanel

if TYPE_CHECKING:
    from rhythmlab.widget.app.game import Game

PANELS: dict[str, type[Panel]] = {
    "Songs": SongsPanel,
    "Practice": PracticePanel,
    "Settings": SettingsPanel,
}


class Drawer(ipywidgets.VBox):  # type: ignore[misc]
    """Knows which song is on, and changes it for the panels."""

    def __init__(self, game: "Game", song: Song, pick: Pick | None) -> None:
        self.game, self.song = game, song
        self.pick = pick or Pick.of(song.chart)
        self.panel: Panel | None = None
        self.bar = Bar(PANELS, self.show_panel, self.seek)
        super().__init__([self.bar], _dom_classes=["rhythmlab-drawer"])
        self.follow(Title(song))

    @staticmethod
    def title(song: Song) -> Title:
        """A song's first scene. What is wrong with its notes or music raises here, not mid-game."""
        InGame(song)
        _ = song.music
        return Title(song)

    def show_panel(self, name: str) -> None:
        """Build the panel with that name in place of the open one. "" leaves none open."""
        with self.game.lock:
            if self.comm is None or (self.panel and not self.panel.may_close()):
                return
            old, self.panel = self.panel, PANELS[name](self) if name else None
            self.children = [self.bar, self.panel] if self.panel else [self.bar]
            self.bar.opened = name
            if old:
                close_all(old)

    def show_song(self, song: Song, pick: Pick | None = None) -> None:
        """Put another song on the screen."""
        scene = self.title(song)
        self.song, self.pick = song, pick or self.pick
        self.game.screen.show(scene)

    def back_to_game(self) -> None:
        """Shut the panel, and leave the player one Enter from starting."""
        self.bar.focus_game()
        self.show_panel("")

    def seek(self, time: float) -> None:
        """Carry on watching from song time `time`."""
        with self.game.lock:
            if self.comm is not None and not self.song.is_own_play:
                self.game.screen.show(_Jump(seek(self.song, time)))

    def follow(self, scene: Scene) -> None:
        """Keep the seek bar in step. Whole seconds, so that it costs one message in each."""
        song = self.song
        self.bar.span = None if song.is_own_play else (song.start, song.end)
        if not song.is_own_play:
            self.bar.position = min(max(round(_song_time(scene, song)), song.start), song.end)


class _Jump(Scene):
    """Goes straight on to `scene`, where a screen would otherwise wait for Enter."""

    status = "ready"

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def update(self, frame: Frame) -> None:
        frame.events.change_scene(self.scene)


def _song_time(scene: Scene, song: Song) -> float:
    if isinstance(scene, Paused):
        scene = scene.beneath
    if isinstance(scene, CountIn):
        scene = scene.game
    if isinstance(scene, InGame):
        return scene.now
    return song.end + 1 if isinstance(scene, Results) else song.start

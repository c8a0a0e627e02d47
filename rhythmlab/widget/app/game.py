"""`rl.play`: the widget that a notebook gets."""

from os import PathLike
from pathlib import Path

from rhythmlab.analysis.history import save_play
from rhythmlab.chart import Chart
from rhythmlab.engine import Scene
from rhythmlab.engine.scene import require
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import CountIn, InGame, Results, Settings, Song, Stage, Title
from rhythmlab.judging import Replay, Result, Rules
from rhythmlab.widget.app.output import CellOutput
from rhythmlab.widget.app.panels.drawer import Drawer
from rhythmlab.widget.app.panels.library import Pick, find
from rhythmlab.widget.app.panels.plays import as_file
from rhythmlab.widget.app.transfer import Download
from rhythmlab.widget.link.screen import Screen


class Game(CellOutput):
    """A scene, running in the notebook."""

    def __init__(self, scene: Scene, pick: Pick | None = None) -> None:
        """A song's `Title` gets the row of buttons. `pick` tells the picker where it came from."""
        self.result: Result | None = None
        """The player's last finished play. None until a song ends."""
        self.saved_as: Path | None = None
        """The file in which that play was saved."""
        self.unsaved: list[Replay] = []
        """The plays that the disk refused. A button under the game downloads them."""
        self._followed: Scene | None = None
        self._seen: Result | None = None
        self._screen: Screen | None = Screen(scene, on_scene=self._follow)
        self.lock = self._screen.lock
        """Held by each callback: under some JupyterLabs they run on a thread of their own."""
        self.drawer = Drawer(self, scene.song, pick) if isinstance(scene, Title) else None
        parts = [self._screen, self.drawer] if self.drawer else [self._screen]
        super().__init__(parts, "rhythmlab-lab")
        self._screen.on_msg(self._after_message)

    @property
    def screen(self) -> Screen:
        """The widget that shows the picture."""
        if self._screen is None:
            raise RhythmLabError("This game has been closed. Run rl.play again for a new one.")
        return self._screen

    @property
    def scene(self) -> Scene:
        """The scene that is running now."""
        return self.screen.session.scene

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self.unsaved)

    def close(self) -> None:
        """Stop for good, and give back the memory. `result` stays."""
        if self.comm is None:
            return
        with self.lock:
            super().close()
            # IPython's Out keeps a Game for ever, so it must lead to no chart, music or scene.
            self._screen = self.drawer = self._followed = self._seen = None

    def __repr__(self) -> str:
        return "<rhythmlab game: run this cell in Jupyter to play it>"

    def _follow(self, scene: Scene) -> None:
        """Hear of a new scene. The one that is leaving may have finished in its last frame."""
        self._keep_result()
        self._followed = scene
        if isinstance(scene, Title | CountIn) and _result_in(scene) is None:
            self.screen.notice = Settings.load().problem
        self._keep_result()

    def _after_message(self, *_: object) -> None:
        with self.lock:
            self._keep_result()
            if self.drawer:
                self.drawer.follow(self.scene)

    def _keep_result(self) -> None:
        result = _result_in(self._followed)
        if result is None or result is self._seen:
            return
        self._seen = result
        song: Song = self._followed.song  # type: ignore[union-attr]
        is_idle_lap = song.loop and not len(result.replay.time)
        if not song.is_own_play or is_idle_lap:
            return
        self.result, self.saved_as = result, None
        try:
            self.saved_as = save_play(result.replay)
            self.screen.notice = f"Saved as {self.saved_as.name}"
        except RhythmLabError as error:
            self.screen.notice = f"The play {error.message} It is safe: download it below."
            if not self.unsaved:
                self.children += (
                    Download("Download unsaved plays", lambda: as_file(self.unsaved)),
                )
            self.unsaved.append(result.replay)


def _result_in(scene: Scene | None) -> Result | None:
    if isinstance(scene, CountIn):
        return scene.last_lap
    return scene.result if isinstance(scene, Results | InGame) else None


def play(
    what: str | PathLike[str] | Chart | Song | Replay | Result | Scene = "first-steps",
    *,
    rules: Rules | str | None = None,
    rate: float = 1.0,
    stage: str | type[Stage] | None = None,
    section: tuple[float, float] | None = None,
    loop: bool = False,
    autoplay: bool = False,
) -> Game:
    """A widget that plays a bundled song, a chart or music file, a `Chart` or any `Scene`.

    A `Replay`, a `Result` or a replay's file is watched. `section` is (start, end) in seconds, and
    `loop` repeats it. `stage` ("runner", "lanes" or "drum") and `rules` default to the chart's.
    """
    options = (rules, rate, stage, section, loop, autoplay)
    if isinstance(what, str | PathLike | Chart | Replay | Result):
        pick, replay = find(what)
        return Game(Drawer.title(Song(pick.chart, *options, watch=replay)), pick)
    scene = Drawer.title(what) if isinstance(what, Song) else what
    if scene is None or isinstance(scene, list | tuple):
        raise RhythmLabError(
            f"Cannot play {scene!r:.40}. Give a song's name, a file, a Scene, a finished play, "
            "or one Chart, such as charts[0]."
        )
    require(scene, Scene)
    if isinstance(scene, InGame) and scene.has_begun:
        raise RhythmLabError("This InGame has been played. Make a new one for each play.")
    if options != (None, 1, None, None, False, False):
        raise RhythmLabError(
            f"Options such as rules and rate go with a chart, not with a {type(what).__name__}. "
            "Leave them out here, and give them to rl.Song(chart, ...)."
        )
    return Game(scene)

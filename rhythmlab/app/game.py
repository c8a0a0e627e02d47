"""The widget that runs any scene, and saves each result that the scene reports."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rhythmlab.chart import Chart
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import home
from rhythmlab.files.json_values import plain
from rhythmlab.files.saving import save_under_free_name
from rhythmlab.judging import Replay
from rhythmlab.judging.files.own import to_bytes
from rhythmlab.judging.files.plays import save_play, unique_name
from rhythmlab.link.screen import Screen
from rhythmlab.ui import Download, Panel
from rhythmlab.ui.transfer import one_file

SAVED = "Saved as"


class Game(Panel):
    """A scene, running in the notebook."""

    has_unsaved_work = False

    def __init__(self, scene: Scene) -> None:
        self.result: Any = None
        """The last result: for a song, the player's last finished play. None until there is one."""
        self.saved_as: Path | None = None
        """The file in which that result was saved."""
        self.first_scene: Scene | None = scene
        """The scene that the game began with, until the game is closed."""
        self._unsaved: list[tuple[str, bytes]] = []
        self._download: Download | None = None
        self._screen: Screen | None = Screen(scene, self._on_scene, self._on_result)
        super().__init__("lab")
        self.lock = self._screen.lock
        self.fill(self._screen)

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

    def stand_alone(self, charts: Sequence[Chart] = ()) -> None:
        """Prepare for a web page that is only this game. A button then downloads each result.

        A game with songs offers exactly `charts`, and nothing that needs a notebook.
        """
        self._download = Download("Download this play", lambda: _as_file(self.result))
        self._download.layout.display = "none"
        self.children += (self._download,)
        self.add_class("rhythmlab-alone")

    def close(self) -> None:
        """Stop for good, and free the memory. `result` stays."""
        if self.comm is not None:
            with self.lock:
                super().close()
                # IPython's Out keeps a Game for ever, so it must not keep a scene or its music.
                self._screen = self.first_scene = None

    def __repr__(self) -> str:
        return "<rhythmlab game: run this cell in Jupyter to play it>"

    def _on_scene(self, scene: Scene) -> None:
        """Called as each scene takes over."""
        if scene.status in ("ready", "playing") and self.screen.notice.startswith(SAVED):
            self.screen.notice = ""

    def _is_main_result(self, result: object) -> bool:
        """Whether it becomes `self.result`. A value that a mode reports is only saved."""
        return True

    def _on_result(self, result: Any) -> None:
        is_main = self._is_main_result(result)
        if is_main:
            self.result, self.saved_as = result, None
            if self._download:
                self._download.layout.display = None
        try:
            path = _save(result)
            if is_main:
                self.saved_as = path
                self.screen.notice = "" if self._download else f"{SAVED} {path.name}"
        except RhythmLabError as error:
            self.screen.notice = f"The play {error.message} It is safe: download it below."
            if not self._unsaved:
                button = Download(
                    "Download unsaved plays", lambda: one_file(self._unsaved, "plays.zip")
                )
                self.children += (button,)
            self._unsaved.append(_as_file(result))
            self.has_unsaved_work = True


def _save(result: object) -> Path:
    """A play is saved as its replay, and any other result as JSON."""
    replay = _replay_of(result)
    if replay:
        return save_play(replay)
    name, data = _as_file(result)
    return save_under_free_name({home() / "results" / name: data})[0]


def _as_file(result: object) -> tuple[str, bytes]:
    replay = _replay_of(result)
    if replay:
        return f"{unique_name(replay.chart.title)}.json", to_bytes(replay)
    text = json.dumps(plain(result), indent=2)
    return f"{unique_name('result')}.json", text.encode()


def _replay_of(result: object) -> Replay | None:
    replay = getattr(result, "replay", result)
    return replay if isinstance(replay, Replay) else None

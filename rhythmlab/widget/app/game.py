"""The widget that runs any scene, and saves each result that the scene reports."""

import json
from pathlib import Path
from typing import Any

from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.judging.files.own import to_bytes
from rhythmlab.judging.files.plays import save_play, unique_name
from rhythmlab.saving import save_under_free_name
from rhythmlab.widget.app.kit import Download, Panel
from rhythmlab.widget.app.kit.transfer import one_file
from rhythmlab.widget.link.screen import Screen


class Game(Panel):
    """A scene, running in the notebook."""

    def __init__(self, scene: Scene) -> None:
        self.result: Any = None
        """The last result: for a song, the player's last finished play. None until there is one."""
        self.saved_as: Path | None = None
        """The file in which that result was saved."""
        self._unsaved: list[tuple[str, bytes]] = []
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

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self._unsaved)

    def close(self) -> None:
        """Stop for good, and free the memory. `result` stays."""
        if self.comm is not None:
            with self.lock:
                super().close()
                # IPython's Out keeps a Game for ever, so it must not keep a scene or its music.
                self._screen = None

    def __repr__(self) -> str:
        return "<rhythmlab game: run this cell in Jupyter to play it>"

    def _on_scene(self, scene: Scene) -> None:
        """Called as each scene takes over."""

    def _on_result(self, result: Any) -> None:
        """A play is saved as its replay, and any other result as JSON."""
        self.result, self.saved_as = result, None
        replay = getattr(result, "replay", None)
        try:
            self.saved_as = save_play(replay) if replay else self._save_as_json(result)
            self.screen.notice = f"Saved as {self.saved_as.name}"
        except RhythmLabError as error:
            self.screen.notice = f"The play {error.message} It is safe: download it below."
            if not self._unsaved:
                button = Download("Download unsaved plays", self._unsaved_as_file)
                self.children += (button,)
            name = unique_name(replay.chart.title if replay else "result")
            self._unsaved.append((f"{name}.json", to_bytes(replay) if replay else _json(result)))

    def _save_as_json(self, result: object) -> Path:
        name = unique_name(type(self.scene).__name__)
        return save_under_free_name({home() / "results" / f"{name}.json": _json(result)})[0]

    def _unsaved_as_file(self) -> tuple[str, bytes]:
        return one_file(self._unsaved, "plays.zip")


def _json(result: object) -> bytes:
    def plain(value: Any) -> object:
        """numpy's values as numbers, an object as its attributes, and anything else as text."""
        return (
            value.tolist() if hasattr(value, "tolist") else getattr(value, "__dict__", str(value))
        )

    return json.dumps(result, default=plain, skipkeys=True, indent=2).encode()

"""Interrupting a play: the pause screen, and the key that retries at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rhythmlab.engine import Frame, GameObject
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import MIST, NIGHT, PAPER, draw_rect, shout, write
from rhythmlab.game.in_game import InGame
from rhythmlab.game.play.heard import QUICK_RETRY
from rhythmlab.game.screens.fitting import lay_out
from rhythmlab.game.screens.menu import VEIL, Choice, SongMenu, retry_and_title
from rhythmlab.judging import Result

if TYPE_CHECKING:
    from rhythmlab.game.screens.screens import Screens


class Paused(SongMenu):
    """Covers a play, which is kept as it stands."""

    status = "paused"

    def __init__(self, screens: Screens, beneath: InGame) -> None:
        self.beneath = beneath
        self._has_begun = beneath.clock.is_running
        """A new page opens a play paused, as when the dashboard shows a place in a replay."""
        label = "resume" if self._has_begun else "start"
        resume = Choice(label, "Enter", lambda: beneath, other_keys=("Escape",))
        super().__init__(
            screens, beneath.controls.lanes, resume, *retry_and_title(screens), top=290
        )

    def update(self, frame: Frame) -> None:
        if frame.display.height != self.beneath.stage.height:  # The phone has been turned.
            lay_out(self.beneath, frame.display)
        super().update(frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        game = self.beneath
        if not self._has_begun:  # The browser has no picture of it yet.
            game.notes.update(game.now, game.player)
            game.stage.draw(canvas, game.now)
            game.notes.draw(canvas, game.now, game.player)
        draw_rect(canvas, NIGHT, 0, game.stage.height, WIDTH, self.height - game.stage.height)
        draw_rect(canvas, VEIL, 0, 0, WIDTH, self.height)
        zoom, y = self.zoom, self.buttons_top
        heading = "Paused" if self._has_begun else "Ready"
        shout(canvas, heading, WIDTH / 2, y - 100 * zoom, 52 * zoom, PAPER)
        rules = f"Rules: {self.beneath.stage.rules.name}"
        write(canvas, rules, WIDTH / 2, y - 50 * zoom, 16 * zoom, MIST, max_width=WIDTH - 40)
        super().draw(canvas, frame)

    def result_so_far(self) -> Result | None:
        return self.beneath.result_so_far()


class QuickRetry(GameObject):
    """Starts the song again when its key is pressed."""

    def __init__(self, game: InGame, screens: Screens) -> None:
        self._game, self._screens = game, screens

    def final_update(self, frame: Frame) -> None:
        if frame.pressed(QUICK_RETRY) and QUICK_RETRY not in self._game.controls.lanes:
            if has_all_verdicts(self._game):
                self._game.end(frame)
            frame.events.change_scene(self._screens.attempt())


def has_all_verdicts(game: InGame) -> bool:
    """A player who leaves when every note has its verdict has finished, and keeps the play."""
    return game.result is None and game.note_judge.replay().ended_at is None

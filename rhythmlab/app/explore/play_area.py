"""The place in a panel where a click starts a game."""

from typing import TYPE_CHECKING, Any

from rhythmlab.chart import Chart
from rhythmlab.chart.own_songs import with_music
from rhythmlab.judging import Replay, Result
from rhythmlab.ui import Panel, close_all, slider

if TYPE_CHECKING:
    from rhythmlab.app.game import Game


class PlayArea(Panel):
    """Holds one game at a time. `speed` is the slider for practice, which its owner shows."""

    def __init__(self, parent: Panel) -> None:
        super().__init__("play area", parent)
        self._parent = parent
        self.game: Game | None = None
        self.speed = slider("Practice speed (%)", 100, 50, 120, 5)

    def start(self, what: Chart | Result, **options: Any) -> None:
        """Show `rl.play(what, **options)` in place of the last game, and give it the keyboard."""
        from rhythmlab.app.play import play

        game = play(what, **options)
        kept = [old for old in self.children if getattr(old, "has_unsaved_work", False)]
        if self.game and self.game not in kept:
            close_all(self.game)
        self.game = game
        self.fill(game, *kept)
        self._parent.focus_game()  # The button that was clicked is in the parent.

    def practise(self, replay: Replay, section: tuple[float, float]) -> None:
        """Loop a passage of a play's song, at the slider's share of the rate that was played."""
        rate = round(self.speed.value / 100 * replay.rate, 3)
        chart = with_music(replay.chart)
        self.start(chart, rules=replay.rules, section=section, rate=rate, loop=True)

    def watch(self, result: Result, time: float) -> None:
        """Show a play from song time `time` on."""
        self.start(result)
        self.game.seek(time)  # type: ignore[union-attr]

    def close(self) -> None:
        close_all(self.speed)
        super().close()

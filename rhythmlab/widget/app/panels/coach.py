"""The Coach panel: how the last play went, and what to practise."""

from typing import TYPE_CHECKING

from ipywidgets import HTML

from rhythmlab.analysis.report.card import result_card
from rhythmlab.errors import RhythmLabError
from rhythmlab.widget.app.panels.game_panel import GamePanel
from rhythmlab.widget.app.saved_plays import SavedPlays

if TYPE_CHECKING:
    from rhythmlab.widget.app.song_game import SongGame


class CoachPanel(GamePanel):
    """It is about this game's last play, or else the newest saved one."""

    def __init__(self, game: "SongGame") -> None:
        super().__init__("coach", game)
        self.attempt(self._show)

    def _show(self) -> None:
        result = self.game.result
        if result is None:
            if not (records := SavedPlays().records):
                raise RhythmLabError("There is no play yet. Play a song to its end first.")
            result = records[0].open()
        self.fill(HTML(result_card(result)))

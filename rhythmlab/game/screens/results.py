"""The results screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rhythmlab.audio import effect
from rhythmlab.engine import Frame
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.captions import SEPARATOR, caption
from rhythmlab.game.screens.ghost import race_outcome
from rhythmlab.game.screens.scoreboard import draw_scoreboard
from rhythmlab.game.screens.song_menu import SongMenu, draw_veil, retry_and_title
from rhythmlab.game.song import stage_for
from rhythmlab.game.stages.runner.backdrop import draw_city
from rhythmlab.judging import Result

if TYPE_CHECKING:
    from rhythmlab.game.screens.screens import Screens


class Results(SongMenu):
    """Shows how the play went."""

    status = "finished"
    result: Result

    def __init__(self, screens: Screens, result: Result) -> None:
        song, settings = screens.song, screens.settings()
        actions = screens.actions(result) if screens.actions and song.is_own_play else ()
        lanes = {key for own in stage_for(song, settings).keys for key in own}
        super().__init__(screens, lanes, *retry_and_title(screens), *actions)
        self.result, self._volume = result, settings.volume
        self._has_cued = False
        race = race_outcome(result, song.ghost) if song.ghost else ""
        self._caption = SEPARATOR.join(filter(None, [caption(song), race]))

    def update(self, frame: Frame) -> None:
        if not self._has_cued:
            self._has_cued = True
            sound = "fanfare" if self.result.replay.ended_at is None else "stumble"
            frame.speaker.play(effect(sound), volume=self._volume)
        super().update(frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_city(canvas, beat=0)
        draw_veil(canvas)
        draw_scoreboard(canvas, self.result, self._caption, bottom=self.buttons_top - 10)
        super().draw(canvas, frame)

"""The title screen: the song, its rules, how to play it, and what was done to it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rhythmlab import music
from rhythmlab.audio import Sound
from rhythmlab.engine import Box, Frame, Texture
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.captions import caption, facts
from rhythmlab.game.graphics.covers import draw_cover
from rhythmlab.game.graphics.look import AMBER, GOLD, MIST, PAPER, SPRITES, is_small, write
from rhythmlab.game.in_game import InGame
from rhythmlab.game.screens.menu import MARGIN, VEIL, Choice, SongMenu
from rhythmlab.game.stages.runner.backdrop import GROUND, draw_city, draw_fox
from rhythmlab.game.subclasses import stored_name

if TYPE_CHECKING:
    from rhythmlab.game.screens.screens import Screens

Line = tuple[str, str]
"""Words, and their colour."""


class Title(SongMenu):
    """Names the song, and waits for Enter."""

    status = "ready"

    def __init__(self, screens: Screens, game: InGame) -> None:
        """`game` is never played. It tells what a play will need, and which keys it has."""
        song, choices = screens.song, [Choice("play", "Enter", screens.attempt)]
        self._game, self._preloads = game, list(game.preload())
        is_draft = "other_reading" in song.chart.meta
        self._doubt = music.doubt(song.chart) if is_draft and song.watch is None else None
        if self._doubt:
            label = self._doubt.button[:1].lower() + self._doubt.button[1:]
            choices.append(Choice(label, "KeyB", self._other_reading))
        super().__init__(screens, game.controls.lanes, *choices)
        self._cover = game.stage.cover
        self._notices = list(self._find_notices())

    def preload(self) -> Iterable[Texture | Sound]:
        return self._preloads

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_city(canvas, beat=0, ground=GROUND if self.zoom == 1 else round(self.buttons_top) - 60)
        with look.zoomed(canvas, self.zoom):
            self._draw_card(canvas, WIDTH / self.zoom, self.buttons_top / self.zoom - MARGIN)
        if not is_small(canvas) and self.zoom == 1:
            draw_fox(canvas, SPRITES["playerIdle"].frame(0), 38, GROUND)
        super().draw(canvas, frame)

    def _draw_card(self, canvas: Canvas, across: float, bottom: float) -> None:
        """The cover is beside the words, or above them on an upright phone."""
        is_wide = self.zoom == 1 and not is_small(canvas)
        width, beside = (640, 172) if is_wide else (across - 2 * MARGIN, 0)
        room_across = width - beside - 24
        heading, step = look.text_size(canvas, 30) + 22, round(1.2 * look.text_size(canvas, 16)) + 5
        lines = self._lines(canvas, room_across, most=int((bottom - MARGIN - heading - 12) / step))
        words_height = heading + step * len(lines) + 12
        above = min(bottom - words_height - 160, 250) if self.zoom > 1 else 0
        above = above if above >= 100 else 0
        height = max(words_height + above, beside + 12)
        left, top = (across - width) / 2, max(min(150, bottom - height), MARGIN)
        if top >= 120:
            logo = SPRITES["logo"].frame(0)
            look.draw_centred(canvas, logo, across / 2, top / 2 + 4, 1 if self.zoom == 1 else 0.85)
        look.draw_panel(canvas, Box(left, top, width, height), VEIL, radius=14)
        if beside:
            draw_cover(canvas, self._cover, left + 16, top + height / 2 - 76, 152)
        elif above:
            draw_cover(canvas, self._cover, (across - above) / 2 + 10, top + 20, above - 20)
        x, y = (across + beside) / 2, top + (above + height - words_height) / 2 + heading
        write(canvas, self.song.chart.title[:80], x, y - 10, 30, max_width=room_across)
        for row, (words, colour) in enumerate(lines, start=1):
            write(canvas, words, x, y + step * row - 6, 16, colour, max_width=room_across)

    def _lines(self, canvas: Canvas, width: float, most: int) -> list[Line]:
        """The lines under the song's name. If they do not all fit, its figures are left out."""
        stage, how = self._game.stage, []
        if self.song.is_own_play:
            if canvas.display.touch:
                how = [self._game.instructions or stage.touch_in_words()]
            else:
                how = [self._game.instructions, stage.keys_in_words()]

        def wrap(texts: list[Line]) -> list[Line]:
            return [
                (line, hue) for text, hue in texts for line in look.wrapped(canvas, text, 16, width)
            ]

        needed = [(f"Rules: {stage.rules.name}", MIST), *((text, PAPER) for text in how)]
        lines = wrap([(facts(self.song), MIST), *needed, *self._notices])
        return lines if len(lines) <= most else wrap([*self._notices, *needed])[:most]

    def _find_notices(self) -> Iterator[Line]:
        """What is special about this play."""
        song, clock = self.song, self._game.clock
        if self._doubt:
            yield self._doubt.text, AMBER
        yield caption(song), GOLD
        if song.ghost:
            yield f"Racing the ghost of {(song.ghost.player or 'an earlier play')[:24]}", GOLD
        if song.watch:
            shown = (stored_name(type(self._game.stage)), stored_name(type(self._game)))
            names = (song.watch.stage, song.watch.mode)
            missing = [name[:24] for name in names if name and name not in shown]
            if missing:
                yield f"Played with {' and '.join(missing)}: run that code to see it.", AMBER
            if song.watch.devices:
                yield f"Played on: {', '.join(song.watch.devices)[:60]}", MIST
        if clock.sync_ms != song.sync_ms:
            whose = "The replay's" if song.watch and song.watch.sync_ms else "Your"
            way = "earlier" if clock.sync_ms >= 0 else "later"
            yield f"{whose} sync: the music plays {abs(clock.sync_ms):.0f} ms {way}.", MIST
        else:
            yield song.sync.text, MIST

    def _other_reading(self) -> Title:
        song = replace(self.song, chart=music.other_reading(self.song.chart), ghost=None)
        return replace(self.screens, song=song).title()

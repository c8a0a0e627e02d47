"""Keeps the browser's copy of a scene's buttons, reactions and prospects up to date."""

import math
from typing import Any

from rhythmlab.engine.canvas import Canvas
from rhythmlab.engine.controls import Clip, Controls, Option, Reaction
from rhythmlab.engine.picture import Picture
from rhythmlab.widget.link.packet import Files

CLIP_FPS = 60
RECENT_TOKENS = 512
"""After a pause, used tokens older than this many are too far behind to be offered again."""


class ControlsFeed:
    """Says only what is new each time, so that a clip is drawn and sent once."""

    def __init__(
        self, number: int, controls: Controls, since: float, canvas: Canvas, files: Files
    ) -> None:
        self.number, self.controls = number, controls
        self._canvas, self._files = canvas, files
        self._forecast_to = since
        self._used = max(len(controls.used()) - RECENT_TOKENS, 0)
        self._layout: object = None
        self._numbers: dict[Reaction, int] = {}
        self._new: list[dict[str, Any]] = []

    def news(self, until: float) -> dict[str, Any]:
        """What has changed, with the prospects for presses up to loop time `until`."""
        news: dict[str, Any] = {}
        keys = {key: self._number(reaction) for key, reaction in self.controls.reactions.items()}
        layout = {"keys": keys, "buttons": [(key, *box) for key, box in self.controls.buttons]}
        if layout != self._layout:
            news["layout"] = self._layout = layout
        if until > self._forecast_to:
            news["prospects"] = [
                (keys, start, end, [self._option(option) for option in options])
                for keys, start, end, options in self.controls.prospects(self._forecast_to, until)
            ]
            self._forecast_to = until
        news["used"] = list(self.controls.used()[self._used :])
        self._used += len(news["used"])
        news["reactions"], self._new = self._new, []
        return {"number": self.number} | {name: part for name, part in news.items() if part}

    def _option(self, option: Option) -> tuple[Any, ...]:
        token, reactions, hides, uses, blocks = option
        numbers = None if reactions is None else [self._number(one) for one in reactions]
        return token, numbers, hides, uses, blocks

    def _number(self, reaction: Reaction) -> int:
        if reaction not in self._numbers:
            self._numbers[reaction] = len(self._numbers)
            clip = reaction.clip
            self._new.append(
                {
                    "sound": self._files.sound(reaction.sound) if reaction.sound else None,
                    "volume": reaction.volume,
                    "replaces": reaction.replaces,
                    "sustain": clip.sustain if clip else None,
                    "pictures": self._draw(clip) if clip else [],
                    "fps": CLIP_FPS,
                }
            )
        return self._numbers[reaction]

    def _draw(self, clip: Clip) -> list[Picture]:
        pictures = []
        for i in range(math.ceil(clip.duration * CLIP_FPS)):
            self._canvas.begin_picture()
            with self._canvas.tagged("clip"):
                clip.draw(self._canvas, i / CLIP_FPS)
            pictures.append(self._canvas.picture)
            for sheet in self._canvas.picture.sheets.values():
                self._files.image(sheet)
        return pictures

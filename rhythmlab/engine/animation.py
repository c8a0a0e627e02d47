"""Sprite sheets, cut into frames and played by time."""

import math
from dataclasses import replace
from os import PathLike

from PIL import Image

from rhythmlab.engine.texture import Texture
from rhythmlab.errors import RhythmLabError


class AnimationTexture:
    """A sheet cut into frames of `frame_size` pixels, row by row.

    >>> walk = AnimationTexture(Image.new("RGBA", (20, 20)), (10, 10), num_frames=3)
    >>> walk.frame(2).region
    (0, 10, 10, 10)
    >>> walk.animate_by_time(0.3, switch_span=0.1) is walk.frame(0)
    True
    """

    def __init__(
        self,
        texture: Texture | Image.Image | str | PathLike[str],
        frame_size: tuple[int, int],
        num_frames: int | None = None,
    ) -> None:
        """Without `num_frames`, every cell of the sheet is a frame."""
        if isinstance(texture, Image.Image):
            texture = Texture.from_image(texture)
        elif not isinstance(texture, Texture):
            texture = Texture.load(texture)
        self.texture, self.frame_size = texture, frame_size
        width, height = frame_size
        sheet_width, sheet_height = texture.region[2:]
        if min(width, height) < 1 or sheet_width % width or sheet_height % height:
            raise RhythmLabError(
                f"frames of {width} x {height} do not divide a sheet of {sheet_width} x "
                f"{sheet_height} pixels. Correct the frame size, or crop the sheet.",
                file=texture.sheet.name,
            )
        self._columns = sheet_width // width
        cells = self._columns * (sheet_height // height)
        self.num_frames = cells if num_frames is None else num_frames
        if not 1 <= self.num_frames <= cells:
            raise RhythmLabError(
                f"has room for {cells} frames, not {num_frames}. Give a number from 1 to {cells}.",
                file=texture.sheet.name,
            )
        self._frames: dict[int, Texture] = {}

    def frame(self, i: int) -> Texture:
        """Frame `i`, counting from 0."""
        if i not in self._frames:
            if not 0 <= i < self.num_frames:
                raise RhythmLabError(f"There is no frame {i}: use 0 to {self.num_frames - 1}.")
            row, column = divmod(i, self._columns)
            (left, top), (width, height) = self.texture.region[:2], self.frame_size
            region = (left + column * width, top + row * height, width, height)
            self._frames[i] = replace(self.texture, region=region)
        return self._frames[i]

    def animate_by_time(self, t: float, switch_span: float) -> Texture:
        """The frame at time `t` of an endless loop that shows each for `switch_span`."""
        return self.frame(_spans(t, switch_span) % self.num_frames)

    def animate_once(self, t: float, switch_span: float, start: float = 0.0) -> Texture:
        """The frame at time `t` of one run that begins at `start` and rests on its last frame."""
        return self.frame(min(max(_spans(t - start, switch_span), 0), self.num_frames - 1))


def _spans(t: float, switch_span: float) -> int:
    if not switch_span > 0:
        raise RhythmLabError(f"switch_span is {switch_span}. Give the seconds that a frame lasts.")
    return math.floor(t / switch_span + 1e-9)  # In floats, 0.3 / 0.1 is a hair under 3.

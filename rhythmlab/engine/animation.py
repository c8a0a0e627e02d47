"""Sprite sheets, cut into frames and played by time."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any

from rhythmlab.engine.texture import Texture, as_texture
from rhythmlab.errors import RhythmLabError

if TYPE_CHECKING:
    from PIL import Image

ROUNDING = 1e-9
"""In floats, 0.3 / 0.1 is a little under 3."""


class AnimationTexture:
    """A sheet cut into frames of `frame_size` pixels, row by row.

    >>> from PIL import Image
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
        if isinstance(texture, str | PathLike):
            texture = Texture.load(texture)
        self.texture = texture if isinstance(texture, Texture) else as_texture(texture)
        self.frame_size = _checked_size(frame_size, self.texture)
        self._columns = self.texture.region[2] // self.frame_size[0]
        cells = self._columns * (self.texture.region[3] // self.frame_size[1])
        if num_frames is not None and num_frames not in range(1, cells + 1):
            raise RhythmLabError(
                f"has room for {cells} frames, not {num_frames!r}. Give 1 to {cells}.",
                file=self.texture.sheet.name,
            )
        self.num_frames = cells if num_frames is None else int(num_frames)
        self._frames: dict[int, Texture] = {}

    def frame(self, i: int) -> Texture:
        """Frame `i`, counting from 0."""
        if i not in self._frames:
            if i not in range(self.num_frames):
                raise RhythmLabError(f"There is no frame {i!r}: use 0 to {self.num_frames - 1}.")
            (row, column), (width, height) = divmod(int(i), self._columns), self.frame_size
            self._frames[i] = self.texture.cut((column * width, row * height, width, height))
        return self._frames[i]

    def animate_by_time(self, t: float, switch_span: float | None = None) -> Texture:
        """The frame at time `t` of an endless loop that shows each for `switch_span`."""
        return self.frame(self._switches(t, switch_span) % self.num_frames)

    def animate_once(
        self, t: float, switch_span: float | None = None, start: float = 0.0
    ) -> Texture:
        """The frame at time `t` of one run that begins at `start` and rests on its last frame."""
        return self.frame(min(max(self._switches(t - start, switch_span), 0), self.num_frames - 1))

    def tag(self, name: str) -> AnimationTexture:
        """One named animation of an Aseprite sheet."""
        raise RhythmLabError("has no tags: only Aseprite's sheets do.", self.texture.sheet.name)

    def _switches(self, t: float, switch_span: float | None) -> int:
        """How many times the frame has changed since time 0."""
        if switch_span is None or not switch_span > 0:
            raise RhythmLabError(
                f"switch_span is {switch_span}. Give the seconds that a frame lasts."
            )
        return math.floor(t / switch_span + ROUNDING)


class TimedAnimation(AnimationTexture):
    """Frames that lie anywhere on a sheet, each with its own duration. Aseprite exports these."""

    def __init__(
        self,
        texture: Texture,
        frames: Sequence[tuple[Texture, float]],
        tags: Mapping[str, Sequence[int]],
    ) -> None:
        """`frames` are (texture, seconds). Each of `tags` lists the frames that it plays."""
        self.texture, self.num_frames = texture, len(frames)
        self.frame_size = (frames[0][0].trim or frames[0][0].region)[2:]
        self._frames = {i: picture for i, (picture, _) in enumerate(frames)}
        self._ends = list(accumulate(seconds for _, seconds in frames))
        self.tags = {
            name: TimedAnimation(texture, [frames[i] for i in order], {})
            for name, order in tags.items()
        }

    def tag(self, name: str) -> AnimationTexture:
        if name not in self.tags:
            cure = f"Try {', '.join(self.tags)}." if self.tags else "Export it with its tags."
            raise RhythmLabError(f"has no tag called {name!r}. {cure}", self.texture.sheet.name)
        return self.tags[name]

    def _switches(self, t: float, switch_span: float | None) -> int:
        if switch_span is not None:
            return super()._switches(t, switch_span)
        laps, rest = divmod(t + ROUNDING, self._ends[-1])
        return int(laps) * self.num_frames + bisect_right(self._ends, rest)


def _checked_size(frame_size: Any, texture: Texture) -> tuple[int, int]:
    sides = list(frame_size) if hasattr(frame_size, "__iter__") else []
    if len(sides) != 2 or not all(isinstance(side, Real) for side in sides):
        raise RhythmLabError(
            f"frame_size is {frame_size!r:.40}. Give a frame's width and height in pixels, as in "
            "AnimationTexture(image, (10, 20))."
        )
    (width, height), (sheet_width, sheet_height) = sides, texture.region[2:]
    if min(sides) < 1 or width % 1 or height % 1 or sheet_width % width or sheet_height % height:
        raise RhythmLabError(
            f"frames of {width} x {height} do not divide a sheet of {sheet_width} x "
            f"{sheet_height} pixels. Correct the frame size, or crop the sheet.",
            file=texture.sheet.name,
        )
    return int(width), int(height)

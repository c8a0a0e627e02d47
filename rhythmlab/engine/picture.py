"""A picture as data: the drawing commands of one frame, and the images that they use."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal

WIDTH, HEIGHT = 800, 450
"""Every picture's size. The browser scales it to the notebook and to the screen's density."""

Command = list[Any]
"""ipycanvas's [code, arguments, number of arrays], then our extras: the arrays, or a tag."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """One image. It goes to the browser once, however many textures are cut from it."""

    name: str
    data: bytes = field(repr=False)
    size: tuple[int, int]
    kind: Literal["image", "layer"] = "image"
    """An image's `data` is its file. A layer's is its size and its commands, as JSON."""
    needs: tuple[Sheet, ...] = ()
    """The sheets that a layer draws."""

    @cached_property
    def number(self) -> int:
        """Its name on the wire. It comes from the contents, so a file loaded twice goes once."""
        return int.from_bytes(blake2b(self.data, digest_size=5).digest())


class Picture(list[Command]):
    """It stands alone: it starts blank, with default styles, whatever was drawn before."""

    def __init__(self) -> None:
        self.sheets: dict[int, Sheet] = {}
        """The images that it draws, by number."""

"""Images, and rectangles cut from them."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from io import BytesIO
from os import PathLike
from typing import Self

from PIL import Image

from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path

MAX_SIDE = 16_384
"""The longest side of an image, in pixels. Browsers draw nothing larger."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """One image file. It goes to the browser once, however many textures are cut from it."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def number(self) -> int:
        """Its name on the wire. It comes from the contents, so a file loaded twice goes once."""
        return int.from_bytes(blake2b(self.data, digest_size=5).digest())


@dataclass(frozen=True)
class Texture:
    """A rectangle of a sheet. Draw it with `canvas.draw_image(texture, x, y)`."""

    sheet: Sheet
    region: tuple[int, int, int, int]
    """Left, top, width and height, in the sheet's pixels."""
    density: int = 1
    """Pixels to a unit of the canvas. Art made at 2 is sharp on a high-density screen."""

    @classmethod
    def load(cls, path: str | PathLike[str], density: int = 1) -> Self:
        """The whole of an image file."""
        try:
            data = as_path(path).read_bytes()
            with Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as image:
                if max(image.size) > MAX_SIDE:
                    raise RhythmLabError(f"is over {MAX_SIDE} pixels long. Shrink it.", file=path)
                return cls(Sheet(str(path), data), (0, 0, *image.size), density)
        except FileNotFoundError:
            raise RhythmLabError("there is no such image. Check the path.", file=path) from None
        except (OSError, Image.DecompressionBombError) as error:
            raise RhythmLabError("is not an image that can be shown. Save a PNG.", path) from error

    @classmethod
    def from_image(cls, image: Image.Image, density: int = 1) -> Self:
        """The whole of a Pillow image."""
        return cls(Sheet("image", _png(image)), (0, 0, *image.size), density)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height on the canvas."""
        return self.region[2] / self.density, self.region[3] / self.density

    def to_image(self) -> Image.Image:
        """The texture's pixels, as a Pillow image."""
        left, top, width, height = self.region
        with Image.open(BytesIO(self.sheet.data)) as image:
            return image.convert("RGBA").crop((left, top, left + width, top + height))

    def _repr_png_(self) -> bytes:
        return _png(self.to_image())


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()

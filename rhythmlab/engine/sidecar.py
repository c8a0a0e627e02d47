"""The small file beside a sprite sheet that gives the size of its frames."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from rhythmlab.errors import RhythmLabError

MAX_BYTES = 1_000_000
_COMMA_CELL = r"""[^\s"',|]+"""
_SEMICOLON_CELL = r"""[^\s"';]+"""  # There, a comma is a decimal mark.


class Sidecar(NamedTuple):
    """A frame size in pixels, and where it was written."""

    size: tuple[int, int]
    file: Path
    line: int


def read_frame_size(image: Path) -> Sidecar | None:
    """Read `name.json`, or else `name.csv`, beside `name.png`. None if there is neither."""
    beside = {
        path.suffix.lower(): path for path in image.parent.iterdir() if path.stem == image.stem
    }
    for ending, read in ((".json", _from_json), (".csv", _from_csv)):
        if file := beside.get(ending):
            if file.stat().st_size > MAX_BYTES:
                raise RhythmLabError("is over 1 MB. It should hold only a frame size.", file)
            return read(str(from_bytes(file.read_bytes()).best() or ""), file)
    return None


def _from_json(text: str, file: Path) -> Sidecar:
    cure = 'Write {"widthPerFrame": 10, "heightPerFrame": 20}, in whole pixels.'
    line = text.lower().partition("widthperframe")[0].strip().count("\n") + 1
    try:
        fields = {key.strip().lower(): value for key, value in json.loads(text).items()}
        size = _pixels(fields["widthperframe"]), _pixels(fields["heightperframe"])
    except json.JSONDecodeError as error:
        raise RhythmLabError(f"is not JSON ({error.msg}). {cure}", file, error.lineno) from None
    except (AttributeError, KeyError, ValueError, RecursionError):
        raise RhythmLabError(f"gives no frame size. {cure}", file, line) from None
    return Sidecar(size, file, line)


def _from_csv(text: str, file: Path) -> Sidecar:
    cure = "Write the width and height in whole pixels, as in 10,20."
    swapped = False
    for line, row in enumerate(text.splitlines(), start=1):
        if re.search(r"[^\W\d]", row):  # A title, or a header, which may put the height first.
            swapped = bool(re.search("height.*width", row.lower()))
        elif cells := re.findall(_SEMICOLON_CELL if ";" in row else _COMMA_CELL, row):
            try:
                width, height = (_pixels(cell.replace(",", ".")) for cell in cells)
            except ValueError:
                raise RhythmLabError(f"{row!r} is not a frame size. {cure}", file, line) from None
            return Sidecar((height, width) if swapped else (width, height), file, line)
    raise RhythmLabError(f"gives no frame size. {cure}", file, 1)


def _pixels(value: object) -> int:
    number = float(str(value))
    if not number.is_integer():
        raise ValueError(value)
    return int(number)

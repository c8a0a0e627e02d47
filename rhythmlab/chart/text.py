"""From a user's file to bytes, and from bytes to text."""

from os import PathLike
from pathlib import Path

import charset_normalizer

from rhythmlab.errors import RhythmLabError

MAX_BYTES = 64 * 2**20
MAX_LINES = 4_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp932", "cp1252", "cp949"]


def read_bytes(path: str | PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """The whole of a file of at most `limit` bytes."""
    file = Path(path)
    try:
        if not file.is_file():
            raise RhythmLabError("there is no such file. Check its name and folder.", file=path)
        check_size(file.stat().st_size, limit, path)
        return file.read_bytes()
    except OSError as error:
        raise RhythmLabError(f"cannot be read: {error.strerror}.", file=path) from error


def check_size(size: int, limit: int, file: str | PathLike[str]) -> None:
    """Refuse `size` bytes if that is over `limit`."""
    if size > limit:
        raise RhythmLabError(
            f"holds {size / 2**20:,.0f} MB, over the limit of {limit / 2**20:,.0f} MB. "
            "Check that it is the right file, or split it.",
            file=file,
        )


def decode(data: bytes, file: str | PathLike[str] | None = None) -> str:
    r"""The text in `data`, whichever usual encoding it has, with every line ending in \n."""
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
    if match is None:
        raise RhythmLabError("is not text. Check that it is the right file, in UTF-8.", file=file)
    text = str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > MAX_LINES and text.count("\n") > MAX_LINES:
        raise RhythmLabError(f"has over {MAX_LINES:,} lines, which is the limit. Split it.", file)
    return text

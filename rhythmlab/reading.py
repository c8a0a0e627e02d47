"""From a user's name for a file to its path, its bytes and its text."""

import os
from os import PathLike
from pathlib import Path

import charset_normalizer

from rhythmlab.errors import RhythmLabError

MAX_BYTES = 64 * 2**20
MAX_LINES = 4_000_000
MAX_VALUES = 10_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932", "cp949", "latin_1"]


def as_path(name: str | PathLike[str]) -> Path:
    """The path that a user means, with ~ as their home folder."""
    if not isinstance(name, str | PathLike) or not str(name).strip():
        raise RhythmLabError(f"{name!r:.60} is not a path. Give the name of a file or folder.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for "~song.csv")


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


def decode(data: bytes, file: str | PathLike[str] | None = None, usual: str = "utf_8") -> str:
    r"""The text in `data`, with every line ending in \n.

    Of the encodings that fit, UTF-8 is taken first, then the format's `usual` one, then the
    likeliest: a title is too little text for likelihood alone.
    """
    fits = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not fits:
        raise RhythmLabError("is not text. Check that it is the right file, in UTF-8.", file=file)
    order = {usual: -1, "utf_8": -2, "latin_1": 1}  # Latin-1 fits any bytes at all.
    best = min(fits, key=lambda fit: order.get(fit.encoding, 0))
    text = str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    for what, marks, limit in (("lines", "\n", MAX_LINES), ("values", ",;\t|", MAX_VALUES)):
        if len(text) > limit and sum(map(text.count, marks)) > limit:
            raise RhythmLabError(f"has over {limit:,} {what}, which is the limit. Split it.", file)
    return text

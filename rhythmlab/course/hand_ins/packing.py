"""From a student's folders to a hand-in, and back."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rhythmlab.course.hand_ins.archive import MAX_BYTES, HandIn, check_size, place
from rhythmlab.course.hand_ins.notebooks import cells_of, is_untouched
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import read_bytes
from rhythmlab.saving import write_atomically

BESIDE_THE_NOTEBOOKS = (".ipynb", ".py", ".csv", ".toml", ".json", ".png", ".ogg", ".mp3", ".wav")
LEFT_OUT = ("songs", "music")
"""Uploaded songs are large, and the student has the files that they came from."""


class Restored(NamedTuple):
    """What an upload changed."""

    written: list[Path]
    set_aside: list[Path]
    """Uploaded files that got a new name, since other work had theirs."""


def pack(student: str, work: Path, home: Path) -> HandIn:
    """The files in the notebooks' folder `work`, as they were last saved, and those in `home`."""
    if not student.strip():
        raise RhythmLabError("Type your name first, so that your teacher knows whose work it is.")
    paths = dict(_files(work, home))
    check_size({name: path.stat().st_size for name, path in paths.items()})
    files = {name: read_bytes(path, MAX_BYTES) for name, path in paths.items()}
    return HandIn(student.strip(), datetime.now(UTC).isoformat(timespec="seconds"), files)


def restore(hand_in: HandIn, work: Path, home: Path) -> Restored:
    """Unpack a hand-in. The only file that it ever replaces is a notebook with nothing typed in it.

    Dates cannot tell which copy matters: on a new Binder, the blank notebooks are the newest.
    """
    restored = Restored([], [])
    for name, data in hand_in.files.items():
        wanted = place(name, work, home)
        if path := _room_for(data, wanted):
            write_atomically(path, data)
            (restored.written if path == wanted else restored.set_aside).append(path)
    return restored


def _files(work: Path, home: Path) -> Iterator[tuple[str, Path]]:
    beside = [path for path in work.iterdir() if path.suffix.lower() in BESIDE_THE_NOTEBOOKS]
    kept = [path for path in home.rglob("*") if path.relative_to(home).parts[0] not in LEFT_OUT]
    for root, folder, paths in (("work", work, beside), ("home", home, kept)):
        for path in sorted(paths):
            name = path.relative_to(folder)
            if path.is_file() and not any(part.startswith(".") for part in name.parts):
                yield f"{root}/{name.as_posix()}", path


def _room_for(data: bytes, wanted: Path) -> Path | None:
    """Where `data` can go at no loss, or None if it brings nothing new."""
    cells = cells_of(data) if wanted.suffix == ".ipynb" else None
    path, tries = wanted, count(1)
    while path.exists():
        here = read_bytes(path, MAX_BYTES)
        if here == data or (cells is not None and (cells == cells_of(here) or is_untouched(data))):
            return None
        if cells is not None and is_untouched(here):
            break
        path = wanted.with_stem(f"{wanted.stem} (uploaded {next(tries)})")
    return path

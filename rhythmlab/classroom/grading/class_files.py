"""The files in a folder or a zip, and in the zips inside it. Each is read only when needed."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from rhythmlab.classroom.hand_ins.archive import MANIFEST, MAX_BYTES, SUFFIX, is_safe
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import read_bytes
from rhythmlab.files.zips import Zip

MOST_FILES = 500_000
MAX_FILE_BYTES = 2 * MAX_BYTES
NOTEBOOK_SUFFIX = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
"""Some browsers add .txt or .json to a notebook's name."""
_NOT_ENTERED = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


class File(NamedTuple):
    """A zip that holds notebooks counts as a folder, so `path` may lead through one."""

    path: PurePosixPath
    size: int
    version: object
    """It changes when the file does, or the zip that holds it."""
    read: Callable[[], bytes]
    is_hand_in: bool

    @property
    def is_notebook(self) -> bool:
        return NOTEBOOK_SUFFIX.search(self.path.name) is not None

    @property
    def is_work(self) -> bool:
        return self.is_notebook or self.is_hand_in


def files_in(source: Path, skipped: Collection[Path] = ()) -> list[File]:
    """Every file of a folder or a zip, or the one file that `source` is."""
    if not source.exists():
        raise RhythmLabError(
            "there is no such folder or file. Name the one with the hand-ins.", source
        )
    files: list[File] = []
    for path in _walk(source, {one.resolve() for one in skipped}) if source.is_dir() else [source]:
        name = _tidy(path.name if path == source else path.relative_to(source).as_posix())
        with suppress(OSError):  # In a shared folder, a file may go at any moment.
            facts = path.stat()
            read = partial(read_bytes, path, MAX_FILE_BYTES)
            file = File(name, facts.st_size, facts.st_mtime_ns, read, _has_our_suffix(name))
            if path.suffix.lower() != ".zip":
                files.append(file)
                continue
            inside = PurePosixPath() if path == source else name
            files += _expanded(file, inside, lru_cache(1)(partial(Zip, path, name)), depth=1)
        if len(files) > MOST_FILES:
            raise RhythmLabError(f"holds over {MOST_FILES:,} files. Name a smaller folder.", source)
    return files


def _walk(top: Path, skipped: set[Path]) -> Iterator[Path]:
    """Links are not followed: a student's link could lead to a classmate's work."""
    real = top.resolve()
    for folder, folders, names in os.walk(top):
        here = real / Path(folder).relative_to(top)
        folders[:] = sorted(n for n in folders if _is_wanted(n) and here / n not in skipped)
        for name in sorted(filter(_is_wanted, names)):
            if here / name not in skipped and not (here / name).is_symlink():
                yield Path(folder, name)


def _expanded(
    file: File, inside: PurePosixPath, archive: Callable[[], Zip], depth: int
) -> list[File]:
    """The files in a zip. One that is a hand-in, or has no work in it, stays one file."""
    try:
        sizes = archive().sizes
    except RhythmLabError:
        return [file]
    if MANIFEST in sizes:
        return [file._replace(is_hand_in=True)]
    found: list[File] = []
    for member, size in sizes.items():
        if not all(_is_wanted(part) and is_safe(part) for part in member.split("/")):
            continue
        name, read = inside / _tidy(member), partial(_read, archive, member)
        one = File(name, size, file.version, read, _has_our_suffix(name))
        if name.suffix.lower() == ".zip" and depth < 3:
            found += _expanded(one, name, partial(_opened, read), depth + 1)
        else:
            found.append(one)
    has_work = any(one.is_work or one.path.suffix == ".py" for one in found)
    return found if has_work or not inside.parts else [file]


@lru_cache(maxsize=4)
def _opened(read: Callable[[], bytes]) -> Zip:
    return Zip(read(), "")


def _read(archive: Callable[[], Zip], name: str) -> bytes:
    return archive().read(name, MAX_FILE_BYTES)


def _tidy(name: str) -> PurePosixPath:
    """A Mac writes é as an e and an accent."""
    return PurePosixPath(normalize("NFC", name))


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_ENTERED


def _has_our_suffix(name: PurePosixPath) -> bool:
    return name.suffix.lower() == SUFFIX

"""Who played. The name in a replay decides. Without one, the file's folder does, or its name."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rhythmlab.analysis.library.finding import Found
from rhythmlab.judging.files.plays import plays_folder

YOU, UNNAMED = "you", "unnamed"
HOME = "my-rhythmlab"
_NOT_A_PERSON = re.compile(
    rf"plays|replays|{HOME}|(rhythmlab-)?notebooks|\d{{4}}-\d\d-\d\d"
    r"|(week|day|session|lesson|round|attempt|try|run|take|trial|block|part|test)[ _-]*\d+"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|(pre|post)([ _-]?test)?|before|after"
    r"|practice|homework|old|new",
    re.IGNORECASE,
)
"""Our own folders, and those that are named after an occasion."""

Folder = tuple[str, ...]


class WhoPlayed(NamedTuple):
    name: str
    is_known: bool
    """False if neither the replay nor a folder says who played, so that `name` is a stand-in."""


def players_of(
    plays: Sequence[Found], names: Sequence[str], titles: Iterable[str]
) -> list[WhoPlayed]:
    """The player of each play. `names` are those in the replays, "" where there is none.

    - A folder that is named after an occasion, or after one of the songs' `titles`, is no person's.
    - Spellings that differ only in letter case or spaces are one name.
    - In a person's folder, unnamed plays take the name on the others, if they all have one name.
      Otherwise they take the folder's name, or "you" in your own folder.
    - An unnamed file outside any person's folder is a player of its own.
    """
    spellings: dict[str, str] = {}

    def spelt_once(name: str) -> str:
        return spellings.setdefault(name_key(name), plain_text(" ".join(name.split())))

    names = [spelt_once(name) for name in names]
    folder_of = cache(partial(_personal_folder, songs={*map(_letters, {*titles})}))
    folders = [
        folder_of(play.source.parent, play.root) if isinstance(play.source, Path) else ()
        for play in plays
    ]
    names_in: dict[Folder, set[str]] = defaultdict(set)
    for folder, name in zip(folders, names, strict=True):
        names_in[folder].update([name] if name else [])
    last_parts = Counter(folder[-1:] for folder in names_in)

    def player(play: Found, folder: Folder, name: str) -> WhoPlayed:
        if name:
            return WhoPlayed(name, True)
        if not folder:
            stem = play.source.stem if isinstance(play.source, Path) else UNNAMED
            return WhoPlayed(plain_text(stem), False)
        if len(names_in[folder]) == 1:
            return WhoPlayed(min(names_in[folder]), True)
        is_unique = last_parts[folder[-1:]] == 1
        return WhoPlayed(
            spelt_once(folder[-1] if is_unique else "/".join(folder)), folder != (YOU,)
        )

    return list(map(player, plays, folders, names))


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def plain_text(text: object) -> str:
    """Text that can be written anywhere: a file's name may hold bytes that are not UTF-8."""
    return str(text).encode(errors="replace").decode()


def _letters(title: str) -> str:
    """Equal for "First Steps" and "first-steps"."""
    return re.sub(r"[\W_]+", "", name_key(title))


def _personal_folder(parent: Path, root: Path, songs: set[str]) -> Folder:
    """The parts of a play's folder that tell people apart. Empty if it is nobody's folder."""
    parent = Path(os.path.abspath(parent))  # noqa: PTH100 (this one does not follow links)
    if parent == plays_folder():
        return (YOU,)
    inside = parent.relative_to(root).parts if parent.is_relative_to(root) else parent.parts
    parts = [part for part in inside if not _NOT_A_PERSON.fullmatch(part)]
    if people := tuple(part for part in parts if _letters(part) not in songs):
        return people
    if parent.parts[-2:] == (HOME, "plays"):
        return (YOU,)
    return (root.name,) if inside == ("plays",) else ()

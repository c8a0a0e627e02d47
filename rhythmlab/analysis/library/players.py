"""Who played. The name in a replay decides. Without one, the file's folder does, or its name."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import home
from rhythmlab.files.reading import decode, parse_json, read_bytes
from rhythmlab.judging import Result
from rhythmlab.judging.files.plays import plays_folder

YOU, UNNAMED = "you", "unnamed"
HOME = "my-rhythmlab"
OUR_FOLDERS = ("rhythmlab-notebooks", "notebooks", HOME, "plays")

Folder = tuple[str, ...]


class WhoPlayed(NamedTuple):
    name: str
    is_known: bool
    """False if neither the replay nor a folder says who played, so that `name` is a stand-in."""


def players_of(plays: Sequence[Result | Path], root: Path, names: Sequence[str]) -> list[WhoPlayed]:
    """The player of each play. `names` are those in the replays, "" where there is none.

    An unnamed play belongs to its subfolder: to the one person named there, or else to the
    folder's name. Outside any subfolder, it is a player of its own. Letter case does not count.
    """
    spellings: dict[str, str] = {}

    def spelt_once(name: str) -> str:
        return spellings.setdefault(name_key(name), plain_text(" ".join(name.split())))

    names = [spelt_once(name) for name in names]
    folder_of = cache(_subfolder)
    folders = [folder_of(play.parent, root) if isinstance(play, Path) else () for play in plays]
    names_in: dict[Folder, set[str]] = defaultdict(set)
    for folder, name in zip(folders, names, strict=True):
        names_in[folder].update([name] if name else [])
    are_distinct = len({name_key("".join(folder[-1:])) for folder in names_in}) == len(names_in)

    def player(play: Result | Path, folder: Folder, name: str) -> WhoPlayed:
        if name:
            return WhoPlayed(name, True)
        if not folder:
            return WhoPlayed(plain_text(play.stem) if isinstance(play, Path) else UNNAMED, False)
        if len(names_in[folder]) == 1:
            return WhoPlayed(min(names_in[folder]), True)
        name = spelt_once(folder[-1] if are_distinct else "/".join(folder))
        return WhoPlayed(name, folder != (YOU,))

    return list(map(player, plays, folders, names))


def name_in_settings() -> str:
    """The name that the player gave in the game's Settings, or ""."""
    try:
        return str(parse_json(decode(read_bytes(home() / "settings.json")))["player"] or "")
    except (RhythmLabError, ValueError, LookupError, TypeError):  # The game reports a damaged file.
        return ""


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def plain_text(text: object) -> str:
    """Text that can be written anywhere: a file's name may hold bytes that are not UTF-8."""
    return str(text).encode(errors="replace").decode()


def _subfolder(parent: Path, root: Path) -> Folder:
    """The way from `root` down to a play, without the folders that rhythmlab itself makes."""
    parent = Path(os.path.abspath(parent))  # noqa: PTH100 (this one does not follow links)
    if parent == plays_folder():
        return (YOU,)
    inside = parent.relative_to(root).parts if parent.is_relative_to(root) else parent.parts
    parts = tuple(part for part in inside if part not in OUR_FOLDERS)
    if parts or parent.name != "plays":
        return parts
    if parent.parent.name == HOME:
        return (YOU,)
    return (parent.parent.name,) if inside else ()

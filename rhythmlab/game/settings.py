"""What a player sets once and keeps."""

import json
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any

from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.reading import decode, read_bytes
from rhythmlab.saving import write_atomically

Keys = tuple[tuple[str, ...], ...]
"""Each lane's keys."""

VERSION = 1
MAX_NAME = 60
RANGES = {
    "offset_ms": (-1000, 1000),
    "display_offset_ms": (-1000, 1000),
    "volume": (0, 1),
    "scroll_speed": (0.1, 10),
}
_MAX_BYTES = 2**20
_NEVER_REACHES_THE_GAME = re.compile(r"Tab|F\d+|(Control|Alt|Meta|OS)(Left|Right)")

_changing = threading.Lock()
_unsaved: dict[Path, "Settings"] = {}
"""Settings that the disk refused. They hold for as long as this Python runs."""


@dataclass(frozen=True)
class Settings:
    """A player's offsets, keys, volume and scroll speed."""

    player: str | None = None
    offset_ms: float = 0.0
    """How late this player's taps to a sound arrive. It is taken off every stamp."""
    display_offset_ms: float = 0.0
    """How late their taps to a picture arrive. It moves the notes, and never a verdict."""
    volume: float = 0.8
    scroll_speed: float = 1.0
    keys: Mapping[str, Keys] = field(default_factory=dict)
    """Each lane's keys, for the layouts (such as "runner") where they are not the usual ones."""
    problem: str = field(default="", compare=False, repr=False)
    """What `load` found wrong with the file, as a sentence for the player."""

    def __post_init__(self) -> None:
        vars(self)["player"] = _checked_name(self.player)
        vars(self)["keys"] = _checked_layouts(self.keys)
        for name in RANGES:
            vars(self)[name] = _checked_number(name, getattr(self, name))

    @staticmethod
    def path() -> Path:
        """The file in which they are kept."""
        return home() / "settings.json"

    @classmethod
    def load(cls) -> "Settings":
        """The settings that were saved last. A damaged one gets its default, and sets `problem`."""
        return _unsaved.get(cls.path()) or _read(cls.path())

    @classmethod
    def change(cls, **changes: Any) -> "Settings":
        """Change some of the saved settings, such as `Settings.change(offset_ms=35)`."""
        with _changing:
            settings = _with(cls.load(), changes)
            settings.save()
        return settings

    def save(self) -> None:
        """Keep these for every later game. A damaged file is first copied aside."""
        path = self.path()
        document = {"version": VERSION} | {name: getattr(self, name) for name in _STORED}
        try:
            if _read(path).problem:
                old = read_bytes(path)
                mark = blake2b(old, digest_size=4).hexdigest()
                write_atomically(path.with_name(f"settings-damaged-{mark}.json"), old)
            write_atomically(path, json.dumps(document, indent=2).encode())
        except RhythmLabError as error:
            _unsaved[path] = replace(self, problem="")
            lasting = f"{error.message} Your settings hold until the kernel stops."
            raise RhythmLabError(lasting, path) from error
        _unsaved.pop(path, None)

    def keys_for(self, layout: str, usual: Keys) -> Keys:
        """The player's own keys for a layout, if they have one for each of its lanes."""
        own = self.keys.get(layout, usual)
        return own if len(own) == len(usual) else usual


_STORED = tuple(one.name for one in fields(Settings) if one.compare)


def rebound(keys: Keys, old: str, new: str) -> Keys:
    """`keys` with `new` in the place of `old`. If `new` is in use, the two change places.

    >>> rebound((("KeyD",), ("KeyF",)), old="KeyD", new="KeyF")
    (('KeyF',), ('KeyD',))
    """
    swap = {old: new, new: old}
    return tuple(tuple(swap.get(key, key) for key in lane) for lane in keys)


def _read(path: Path) -> Settings:
    settings, faults = Settings(), []
    try:
        document = _document(path)
    except RhythmLabError as error:
        document, faults = {}, [error.message]
    if (version := document.pop("version", VERSION)) not in (VERSION, str(VERSION)):
        faults.append(f"is in format version {version!r:.20}. Upgrade rhythmlab.")
    for name, value in document.items():
        try:
            settings = _with(settings, {name: value})
        except RhythmLabError as error:
            faults.append(error.message)
    if not faults:
        return settings
    return replace(
        settings,
        problem=f"{path.name}: {faults[0]} Defaults stand in for what could not be read. "
        "Changing a setting keeps a copy of the old file beside it.",
    )


def _document(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(decode(read_bytes(path, _MAX_BYTES))) if path.exists() else {}
    except (ValueError, RecursionError, OSError) as error:
        raise RhythmLabError(f"is damaged ({error}).") from None
    if not isinstance(document, dict):
        raise RhythmLabError("holds no settings.")
    return document


def _with(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    for name in changes:
        if name not in _STORED:
            raise RhythmLabError(f"{name!r:.40} is not a setting. Write {', '.join(_STORED)}.")
    return replace(settings, problem="", **changes)


def _checked_number(name: str, value: Any) -> float:
    low, high = RANGES[name]
    try:
        if low <= float(value) <= high:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise RhythmLabError(f"{name} is {value!r:.40}. Write a number from {low} to {high}.")


def _checked_name(player: object) -> str | None:
    if player is None:
        return None
    if not isinstance(player, str) or len(player.strip()) > MAX_NAME:
        raise RhythmLabError(f"player is {player!r:.40}. Write up to {MAX_NAME} characters.")
    return player.encode(errors="replace").decode().strip() or None


def _checked_layouts(layouts: Any) -> dict[str, Keys]:
    try:
        return {str(layout): _checked_keys(lanes) for layout, lanes in layouts.items()}
    except (TypeError, AttributeError):
        raise RhythmLabError(
            f"keys is {layouts!r:.60}. Write each lane's keys, "
            'such as {"runner": [["KeyW", "Space"], ["KeyS"], ["KeyD"]]}.'
        ) from None


def _checked_keys(lanes: Any) -> Keys:
    keys = tuple((lane,) if isinstance(lane, str) else tuple(lane) for lane in lanes)
    if not all(keys):
        raise RhythmLabError("A lane has no key. Give each lane at least one.")
    seen = set()
    for key in (key for lane in keys for key in lane):
        if key == "Escape":
            raise RhythmLabError("Escape is the pause. Choose another key.")
        if not re.fullmatch(r"[A-Z][A-Za-z0-9]{1,30}", key):
            raise RhythmLabError(f"{key!r:.40} is no key's name. Write one like KeyD or ArrowUp.")
        if _NEVER_REACHES_THE_GAME.fullmatch(key):
            raise RhythmLabError(f"The browser keeps {key} for itself. Choose another key.")
        if key in seen:
            raise RhythmLabError(f"{key} is there twice. Give each lane keys of its own.")
        seen.add(key)
    return keys

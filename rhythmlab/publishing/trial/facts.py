"""All that a game can reach, as texts that can be compared: its objects, variables and code."""

import dis
import random
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property, partial
from inspect import ismodule
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, GeneratorType, MethodType
from typing import Any

import ipywidgets
import numpy as np

from rhythmlab.app.game import Game
from rhythmlab.app.song_game import SongGame
from rhythmlab.audio import Sound
from rhythmlab.chart import Chart
from rhythmlab.engine import Assets, Scene
from rhythmlab.engine.picture import Sheet
from rhythmlab.game import InGame, Note, Song, Stage
from rhythmlab.link.tracebacks import is_library
from rhythmlab.publishing.files import hash_of
from rhythmlab.study.study import Study

TRIALS = "the list of trials"
_PLAIN = (Number, str, type(None), Enum, PurePath, range, np.generic)
_FROM_IPYTHON = ("open", "exit", "quit", "get_ipython", "display")
_BOOKKEEPING = ("_abc_impl", "_defined_at", "_groups")
# How Python compiles a line depends on the lines around it, in these instructions.
_FILLERS = ("NOP", "PUSH_NULL", "EXTENDED_ARG", "NOT_TAKEN")


def subject_of(game: Game) -> object:
    """What makes a game what it is: its song, its study, or the scene that it starts with."""
    if isinstance(game, SongGame):
        return game.song
    return getattr(game, "study", game.first_scene)


def controls() -> dict[tuple[str, str], str]:
    """The value of each control among the notebook's variables. A person may have changed it."""
    return {
        (name, ".value"): repr(widget.value)
        for name, widget in vars(sys.modules["__main__"]).items()
        if isinstance(widget, ipywidgets.ValueWidget) and isinstance(widget.value, _PLAIN)
    }


class Facts:
    """Follows the author's own objects and code. Of a library's, it takes what is public."""

    def __init__(self, game: Game, folder: Path, since_ns: int = 0) -> None:
        """Classes from before `since_ns` belong to an earlier run."""
        self.texts: dict[tuple[str, str], str] = {}
        """Each value by its variable and the way on from there, such as ("ball", ".speed")."""
        self.charts: list[Chart] = []
        self.songs: list[Song] = []
        self.words: set[str] = set()
        """Each text in a value or in code."""
        self.imports: set[str] = set()
        """What the functions import when they are called."""
        self.unchanging: set[tuple[str, str]] = set()
        """The facts that playing cannot change: code, and plain variables that no code assigns."""
        self._folder, self._assigned = str(folder), set[str]()
        self._seen: dict[int, tuple[object, str]] = {}
        self._waiting: deque[tuple[str, str, object]] = deque([("the game", "", subject_of(game))])
        self._classes = {
            name: kind
            for base in (Note, Stage, InGame)
            for name, kind in base.subclasses_by_name().items()
            if _is_own(kind) and kind._defined_at > since_ns
        }
        if isinstance(study := subject_of(game), Study):
            self.texts[TRIALS, ""] = study.fingerprint
        self._follow()

    def add_replaced_methods(self) -> None:
        """Add the author's functions that stand in our classes, where a bot may never call them."""
        for name, module in sorted(sys.modules.items()):
            if name.startswith(("rhythmlab.engine", "rhythmlab.game", "rhythmlab.judging")):
                classes = [one for one in vars(module).values() if isinstance(one, type)]
                owners: list[Any] = [module, *(one for one in classes if one.__module__ == name)]
                for owner in owners:
                    for key, value in vars(owner).items():
                        if isinstance(value, FunctionType) and _is_own(value):
                            self._waiting.append((f"{owner.__name__}.{key}", "", value))
        self._follow()

    def _follow(self) -> None:
        while self._waiting:
            self._note(*self._waiting.popleft())
        self.unchanging -= {(name, "") for name in self._assigned}

    def _note(self, root: str, way: str, value: object) -> None:
        if (root, way) in self.texts:
            return
        if isinstance(value, _PLAIN):
            text = repr(int(value) if isinstance(value, np.integer) else value)
            if isinstance(value, str):
                self._note_word(value)
            if not way:
                self.unchanging.add((root, way))
        elif id(value) in self._seen and not isinstance(value, tuple | frozenset | bytes):
            text = f"the same as {self._seen[id(value)][1]}"
        else:
            self._seen[id(value)] = value, root + way
            text = self._summary(value)
            self._waiting += [(root, way + step, part) for step, part in self._parts(value)]
            if isinstance(value, FunctionType) and _is_own(value):
                self.unchanging.add((root, way))
        self.texts[root, way] = text.replace(self._folder + "/", "").replace(self._folder, ".")

    def _note_word(self, word: str, exactly: bool = True) -> None:
        """A chart or a string may name a class."""
        self.words.add(word)
        if (kind := self._classes.get(word.lower())) and (kind.__name__ == word or not exactly):
            self._waiting.append((kind.__name__, "", kind))

    def _summary(self, value: Any) -> str:
        match value:
            case Chart():
                self.charts.append(value)
                for word in sorted({*value.kind, value.stage}):
                    self._note_word(word, exactly=False)
                whole = repr((value.identity, value.interval.tolist(), value.music_data))
                return f"the chart {value.title!r}, of {len(value)} notes, {_hash(whole)}"
            case Song():
                self.songs.append(value)
            case Sound():
                return f"the sound {value.name!r}, of {value.duration:.1f} s"
            case Sheet():
                return f"a picture {_hash(value.data)}"
            case bytes() | bytearray():
                return f"bytes {_hash(bytes(value))}"
            case np.ndarray() if value.dtype != object:
                wide = value.astype(np.int64) if value.dtype.kind in "iu" else value
                return f"an array of shape {value.shape}, {_hash(wide.tobytes())}"
            case random.Random() if value is not random.random.__self__:  # type: ignore[attr-defined]
                return f"random numbers {_hash(repr(value.getstate()))}"
            case np.random.Generator():
                return f"random numbers {_hash(repr(value.bit_generator.state))}"
            case FunctionType() if _is_own(value):
                code = repr(list(self._instructions(value.__code__, value.__globals__)))
                code = code.replace(self._folder + "/", "")
                return f"the code {_hash(code)}"
            case set() | frozenset():
                return repr(sorted(repr(one) for one in value if isinstance(one, (*_PLAIN, tuple))))
            case list() | tuple() | deque() | dict():
                return f"a {type(value).__name__} of {len(value)}"
        name = getattr(value, "__name__", "") if callable(value) or ismodule(value) else ""
        return f"{type(value).__name__} {name}".strip()

    def _parts(self, value: Any) -> Iterator[tuple[str, object]]:
        match value:
            case Chart() | Sound() | Sheet():
                return
            case ipywidgets.Widget():
                yield ".value", getattr(value, "value", None)
                return
            case Assets():
                yield ".names", value.names
            case Scene():
                yield ".objects", value.objects
            case Mapping():
                for index, (key, item) in enumerate(value.items()):
                    yield f"[{key if isinstance(key, _PLAIN) else index!r}]", item
            case list() | tuple() | deque():
                yield from ((f"[{index}]", item) for index, item in enumerate(value))
            case np.ndarray() if value.dtype == object:
                yield ".tolist()", value.tolist()
            case GeneratorType() if value.gi_frame:
                yield (
                    ".code",
                    repr(list(self._instructions(value.gi_code, value.gi_frame.f_globals))),
                )
                yield ".locals", dict(value.gi_frame.f_locals)
            case FunctionType() if _is_own(value):
                yield ".defaults", (value.__defaults__, value.__kwdefaults__)
                for name, cell in zip(
                    value.__code__.co_freevars, value.__closure__ or (), strict=True
                ):
                    with suppress(ValueError):  # It has no value yet.
                        yield f".{name}", cell.cell_contents
            case MethodType():
                yield from ((".method", value.__func__), (".self", value.__self__))
            case partial():
                yield ".partial", (value.func, value.args, value.keywords)
            case property():
                yield ".property", (value.fget, value.fset)
            case cached_property():
                yield ".func", value.func
            case type() if _is_own(value):
                yield ".bases", value.__bases__
        yield from ((f".{name}", part) for name, part in _attributes(value).items())

    def _instructions(self, code: CodeType, variables: dict[str, Any]) -> Iterator[object]:
        """What a function does. The variables that it uses become facts too."""
        module = "" if variables["__name__"] == "__main__" else f"{variables['__name__']}."
        for step in dis.get_instructions(code):
            name, value = step.opname.replace("METHOD", "ATTR"), step.argval
            if name.endswith(("_GLOBAL", "_NAME")) and name != "IMPORT_NAME":
                if value in variables and value not in _FROM_IPYTHON and value[:2] != "__":
                    self._waiting.append((module + value, "", variables[value]))
                if name != "LOAD_GLOBAL":
                    self._assigned.add(module + value)
            elif name == "IMPORT_NAME":
                self.imports.add(value)
            elif name == "LOAD_CONST":
                for word in value if isinstance(value, tuple | frozenset) else [value]:
                    if isinstance(word, str):
                        self._note_word(word)
            if isinstance(value, CodeType):
                yield from self._instructions(value, variables)
            elif isinstance(value, frozenset):
                yield sorted(map(repr, value))
            elif name not in _FILLERS:
                yield name, None if step.opcode in dis.hasjrel else value


def _attributes(value: Any) -> dict[str, object]:
    is_own = _is_own(value) or _is_own(type(value))
    if is_own:
        found = dict(getattr(value, "__dict__", {}))
        if not isinstance(value, type):
            slots = getattr(type(value), "__slots__", ())
            found |= {name: getattr(value, name, None) for name in slots}
        if _is_own(type(value)):
            found["class"] = type(value)
    elif isinstance(value, type) or ismodule(value):
        found = {}
    elif is_dataclass(value):
        found = {field.name: getattr(value, field.name, None) for field in fields(value)}
    elif callable(value) and hasattr(value, "__wrapped__"):
        found = {"wrapped": value.__wrapped__}
    else:
        found = {k: v for k, v in getattr(value, "__dict__", {}).items() if k[0] != "_"}
    return {
        name: part
        for name, part in sorted(found.items())
        if name not in _BOOKKEEPING
        and (name[:2] != "__" or isinstance(part, FunctionType))
        and not isinstance(getattr(type(value), name, None), cached_property)
    }


def _is_own(value: object) -> bool:
    """Whether it is a function, a class or a module that the author wrote."""
    if isinstance(value, FunctionType):
        variables = value.__globals__
    elif isinstance(value, type):
        variables = getattr(sys.modules.get(value.__module__), "__dict__", {})
    else:
        variables = vars(value) if ismodule(value) else {}
    file = variables.get("__file__")
    return variables.get("__name__") == "__main__" or (file is not None and not is_library(file))


def _hash(data: str | bytes) -> str:
    return "#" + hash_of(data.encode(errors="replace") if isinstance(data, str) else data)[:8]

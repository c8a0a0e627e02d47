"""A stage is a way to show a chart: its scenery, its player, its keys and its usual notes."""

import math
from abc import ABC, abstractmethod
from difflib import get_close_matches
from inspect import isabstract

from rhythmlab.chart import Chart
from rhythmlab.engine import Box
from rhythmlab.engine.canvas import Canvas
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.avatar import Avatar
from rhythmlab.game.note import Note, Track
from rhythmlab.game.settings import Settings

FORMAT_WORDS = frozenset({"", "big", "roll", "big roll", "balloon", "lift"})
"""What other games' files put in `kind`. A stage that has no look for one uses its usual note."""


class Stage(ABC):
    """To add one, subclass this and give it a row in `stages.py`."""

    layout: str
    """The name under which a player's own keys for this stage are kept."""
    usual_keys: tuple[tuple[str, ...], ...]
    """Each lane's keys."""
    verdict_at: tuple[float, float]
    error_bar_at: tuple[float, float]
    combo_at: tuple[float, float]

    def __init__(self, chart: Chart, settings: Settings) -> None:
        self.chart, self.settings = chart, settings
        self.track: Track = chart.music_data

    @property
    def keys(self) -> tuple[tuple[str, ...], ...]:
        """Each lane's keys, the player's own if they have set any."""
        return self.settings.keys.get(self.layout, self.usual_keys)

    @abstractmethod
    def new_player(self) -> Avatar: ...

    @abstractmethod
    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """The class for a note whose `kind` is one of `FORMAT_WORDS`."""

    @abstractmethod
    def touch_zone(self, lane: int) -> Box:
        """Where a touch or a click presses this lane."""

    @abstractmethod
    def draw(self, canvas: Canvas, now: float) -> None:
        """Everything behind the notes, at song time `now`."""

    def note_kinds(self) -> list[type[Note]]:
        """The class of each of the chart's notes."""
        chart = self.chart
        holds = [not math.isnan(end) for end in chart.end.tolist()]
        rows = list(zip(chart.lane.tolist(), holds, chart.kind, strict=True))
        kinds = {row: self._note_kind(*row) for row in set(rows)}
        return [kinds[row] for row in rows]

    def _note_kind(self, lane: int, is_hold: bool, name: str) -> type[Note]:
        if name in FORMAT_WORDS:
            return self.usual_note(lane, is_hold, name)
        kind = Note.kinds.get(name.lower())
        if kind is None:
            near = [Note.kinds[key].__name__ for key in get_close_matches(name.lower(), Note.kinds)]
            cure = f"Did you mean {near[0]}? If not, run" if near else "Run"
            time = self.chart.time[self.chart.kind.index(name)]
            raise RhythmLabError(
                f"The note at {time:g} s of {self.chart.title!r} has the kind {name!r}, and no "
                f"Note has that name. {cure} a cell with `class {name}(rl.Note):` first."
            )
        if isabstract(kind):
            raise RhythmLabError(f"{kind.__name__} needs a `def draw(self, canvas, now, player):`.")
        return kind

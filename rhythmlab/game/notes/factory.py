"""Makes the Note for each row of a chart, of the class that its `kind` column names."""

import math
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from inspect import Parameter, isabstract, signature
from typing import Any

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.chart.columns import CHARGE_NOTE
from rhythmlab.engine.canvas import Canvas
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Floats
from rhythmlab.files.folders import bundled
from rhythmlab.game.graphics.look import SPRITES, draw_centred
from rhythmlab.game.notes.note import Note
from rhythmlab.game.notes.scroll import Track
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.runner.obstacles import OBSTACLES

ARGUMENTS = ("time_pos", "lane", "interval_beat", "end_pos", "track")


class Lift(Note):
    """A hollow arrow, on any stage. Have its key down, and release it as the arrow arrives."""

    overshoot = 0.22

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        draw_centred(canvas, SPRITES["lift"].frame(0), *self.position(now, player), player.zoom)


BUILT_IN: dict[str, type[Note]] = {**OBSTACLES, "lift": Lift}
FORMAT_WORDS = frozenset({"", "big", "roll", "big roll", "balloon", CHARGE_NOTE})
"""What other games' files put in `kind`. The stage chooses the class for these."""


class NoteFactory:
    """Knows each row's class, and how many beats it takes to arrive."""

    def __init__(
        self, chart: Chart, kinds: Sequence[type[Note]], track: Track, speed: float | Floats = 1.0
    ) -> None:
        """`kinds` has each row's class. A higher `speed` shortens a note's approach."""
        self.chart, self.track, self._kinds = chart, track, kinds
        usual = np.array([kind.interval_beat for kind in kinds], dtype=float)
        self.intervals = np.where(np.isnan(chart.interval), usual, chart.interval) / speed
        self._wanted = {kind: _wanted_arguments(kind) for kind in set(kinds)}

    def make(self, row: int) -> Note:
        """A new Note. Its class may have any `__init__`, with or without `super().__init__()`."""
        chart, kind, end = self.chart, self._kinds[row], float(self.chart.end[row])
        time, lane = float(chart.time[row]), int(chart.lane[row])
        end_pos = None if math.isnan(end) else end
        values = (time, lane, float(self.intervals[row]), end_pos, self.track)
        note = kind.__new__(kind)
        note.row = row
        note.extra = {name: _plain(column[row]) for name, column in chart.extra.items()}
        Note.__init__(note, *values)
        if kind.__init__ is Note.__init__:
            return note
        wanted = self._wanted[kind]
        if wanted is None:
            kind.__init__(note, *values)
        else:
            named: dict[str, Any] = {name: values[ARGUMENTS.index(name)] for name in wanted}
            kind.__init__(note, **named)
            Note.__init__(note, *values)  # Its own call of this may have set the defaults.
        return note


@lru_cache(maxsize=64)
def _wanted_arguments(kind: type[Note]) -> tuple[str, ...] | None:
    """Which of Note's arguments a class's `__init__` names, or None if it takes all, in order."""
    parameters = list(signature(kind.__init__).parameters.values())[1:]
    if any(one.kind is Parameter.VAR_POSITIONAL for one in parameters):
        return None
    named = [one for one in parameters if one.kind is not Parameter.VAR_KEYWORD]
    unknown = [one.name for one in named if one.name not in ARGUMENTS and one.default is one.empty]
    if not unknown:
        return tuple(one.name for one in named if one.name in ARGUMENTS)
    if len(named) == len(ARGUMENTS):
        return None
    raise RhythmLabError(
        f"The game makes each {kind.__name__} itself, and has no value for `{unknown[0]}`. Write "
        f'`def __init__(self):`, and read a column of the chart as self.extra["{unknown[0]}"].'
    )


def _plain(value: object) -> object:
    """A chart keeps numbers as floats. A whole one becomes an int, to count or index with."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(value)
    return value


def note_kinds(chart: Chart, usual: Callable[[int, bool, str], type[Note]]) -> list[type[Note]]:
    """The class of each row. `usual(lane, is_hold, word)` gives it for a format's word."""
    # A learner's class comes first, except in a bundled song, which never changes.
    own = Note.subclasses_by_name()
    named = own | BUILT_IN if own and _is_bundled(chart) else BUILT_IN | own
    holds = [not math.isnan(end) for end in chart.end.tolist()]
    rows = list(zip(chart.lane.tolist(), holds, chart.kind, strict=True))
    kinds = {
        row: usual(*row) if row[2] in FORMAT_WORDS else _kind_named(row[2], named, chart)
        for row in set(rows)
    }
    for kind in kinds.values():
        if isabstract(kind):
            raise RhythmLabError(f"{kind.__name__} needs a `def draw(self, canvas, now, player):`.")
    return [kinds[row] for row in rows]


def _is_bundled(chart: Chart) -> bool:
    names = [path.stem for path in bundled("charts").glob("*.csv")]
    return chart.title.lower().replace(" ", "-") in names


def _kind_named(name: str, named: dict[str, type[Note]], chart: Chart) -> type[Note]:
    if name.lower() in named:
        return named[name.lower()]
    near = get_close_matches(name.lower(), named)
    cure = f"Did you mean {near[0].capitalize()}? If not, run" if near else "Run"
    raise RhythmLabError(
        f"The note at {chart.time[chart.kind.index(name)]:g} s of {chart.title!r} has the kind "
        f"{name!r}, and no Note has that name. {cure} a cell with `class {name}(rl.Note):` first."
    )

"""A stage is a way to show a chart: its scenery, its player, its keys and its usual notes."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from difflib import get_close_matches
from inspect import isabstract

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.chart.model import Stage as StageName
from rhythmlab.engine import Box, Button, Texture
from rhythmlab.engine.canvas import Canvas
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.graphics.look import key_name
from rhythmlab.game.notes.note import Note, Track
from rhythmlab.game.notes.scroll import Floats, Scroll, reined_in, short_gap, steadied, usual_bpm
from rhythmlab.game.settings import Settings
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.judging import Rules, rules_for

FORMAT_WORDS = frozenset({"", "big", "roll", "big roll", "balloon", "lift"})
"""What other games' files put in `kind`. A stage that has no look for one uses its usual note."""
FASTEST_PULSE_BPM = 180
SHORTEST_SIGHT = 0.35
"""Seconds. A note that is on screen for less could not be answered."""


class Stage(ABC):
    """To add one, subclass this or one of the three in `stages.py`, and pass it as `stage=`."""

    name: StageName = "lanes"
    """The `chart.stage` of what it shows, which also settles a chart's usual rules."""
    most_lanes: int = 10
    layout: str = "own stage"
    """The name under which a player's own keys for this stage are kept."""
    usual_keys: tuple[tuple[str, ...], ...] = ()
    """Each lane's keys."""
    verdict_at: tuple[float, float] = (400, 140)
    error_bar_at: tuple[float, float] = (400, 390)
    combo_at: tuple[float, float] = (400, 92)
    notice_at: tuple[float, float] = (400, 170)
    """The middle of the count-in's numbers, and of the sign that counts down a long rest."""
    error_bar_half: int = 110
    corner_width: int = 300
    """The room for the title and for the score, in the top corners."""
    beat_line: type[Note] | None = None
    """What is drawn on each beat, behind the notes."""
    way_in_seconds: tuple[float, float] = (0.9, math.inf)
    """The least and the most time that a usual note takes to reach the target."""
    notes_along_the_way: float = 16
    """A dense chart is sped up until its busy parts put no more than this on the way in."""

    def __init__(self, chart: Chart, settings: Settings, rules: Rules | None = None) -> None:
        self.chart, self.settings, self.rules = chart, settings, rules or rules_for(chart)
        self.bpm = usual_bpm(chart)
        """The tempo at which most of the notes scroll."""
        self.steady_tempo = steadied(chart)
        four_beats = Note.interval_beat * 60 / self.bpm
        roomy = min(four_beats, short_gap(chart) * self.notes_along_the_way)
        seconds = float(np.clip(roomy, *self.way_in_seconds))
        self.speed = settings.scroll_speed * four_beats / seconds
        """How much faster than in `interval_beat` beats a note comes in."""
        self.fastest = seconds / SHORTEST_SIGHT
        """The most by which a change of tempo or of scroll speed may multiply that."""
        self.track = self.new_track()

    @classmethod
    def fit(cls, chart: Chart) -> Chart:
        """The chart as this stage can show it: itself, or folded and with plain notes."""
        if chart.stage == cls.name and chart.lanes <= cls.most_lanes:
            return chart
        used = max([chart.lane.max(initial=0), *(lane for _, lane in chart.mines)]) + 1
        if chart.stage == cls.name and used <= cls.most_lanes:
            return replace(chart, lanes=cls.most_lanes)  # Only empty lanes go.
        fitted = chart.folded(cls.most_lanes) if chart.lanes > cls.most_lanes else chart
        if chart.stage == cls.name:
            return replace(fitted, stage=cls.name)
        usual = np.broadcast_to(np.nan, len(fitted))
        return replace(fitted, stage=cls.name, kind=("",) * len(fitted), interval=usual)

    @property
    def keys(self) -> tuple[tuple[str, ...], ...]:
        """Each lane's keys, the player's own if they have set any."""
        return self.settings.keys_for(self.layout, self.usual_keys)

    @property
    def lane_names(self) -> tuple[str, ...]:
        """What each lane is called where its keys are chosen."""
        return tuple(f"lane {lane + 1}" for lane in range(len(self.usual_keys)))

    def keys_in_words(self) -> str:
        """One line that says which keys play."""
        named = zip(self.lane_names, self.keys, strict=True)
        return "  ·  ".join(f"{name}: {' or '.join(map(key_name, own))}" for name, own in named)

    def new_track(self) -> Track:
        """How far the notes have travelled at each time."""
        return Scroll(self.chart.music_data, reined_in(self.chart, self.bpm * self.fastest))

    def speeds(self, times: Floats) -> float | Floats:
        """The speed of the notes at `times`: one for all, or one for each."""
        return self.speed

    def beat_to_dance_to(self, now: float) -> float:
        """The beat for scenery, halved in a fast song until it is too slow to flicker."""
        halvings = max(math.ceil(math.log2(self.bpm / FASTEST_PULSE_BPM)), 0)
        return float(self.steady_tempo.beat_at(now) / 2**halvings)

    def textures(self) -> list[Texture]:
        """What it draws besides the bundled sprites, to be sent before the song starts."""
        return []

    def buttons(self) -> list[Button]:
        """Where a touch or a click counts as a key."""
        return [Button(keys[0], self.touch_zone(lane)) for lane, keys in enumerate(self.keys)]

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

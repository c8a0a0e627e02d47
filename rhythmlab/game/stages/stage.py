"""A stage is a way to show a chart: its scenery, its player, its keys and its usual notes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.chart.columns import lane_names
from rhythmlab.chart.model import LAYOUTS
from rhythmlab.chart.overlaps import without_overlaps
from rhythmlab.engine import Box, Button, Clip, Display, Texture
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.inputs import Point
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Floats
from rhythmlab.game.graphics.covers import cover
from rhythmlab.game.graphics.look import SPRITES, key_name
from rhythmlab.game.notes import scroll
from rhythmlab.game.notes.factory import NoteFactory, note_kinds
from rhythmlab.game.notes.note import Note
from rhythmlab.game.notes.scroll import Scroll, Track
from rhythmlab.game.settings import Keys, Settings
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.controllers import controller_keys_for
from rhythmlab.game.stages.pads import PlainPads
from rhythmlab.game.subclasses import FoundByName
from rhythmlab.judging import Rules, rules_for

FASTEST_PULSE_BPM = 180
SHORTEST_APPROACH = 0.35
"""Seconds. A note that is on screen for less could not be answered."""
HUD_PLACES = ("verdict_at", "combo_at", "error_bar_at", "error_bar_half", "notice_at")


class Stage(FoundByName, ABC):
    """To add one, subclass it, give it `usual_keys`, `note_kind` and `draw`, and pass `stage=`."""

    name: str = "lanes"
    """If it is "runner", "lanes" or "drum", it also decides a chart's usual rules."""
    most_lanes: int = 10
    """A chart with more lanes is folded."""
    layout: str = "own stage"
    """The name under which a player's own keys for this stage are kept."""
    usual_keys: Keys = ()
    """Each lane's keys."""
    note_kind: type[Note] | None = None
    """The class of a note whose row in the chart names none."""
    beat_line: type[Note] | None = None
    """What is drawn on each beat, behind the notes."""
    cursor: Clip | None = None
    """What the browser draws at the pointer, for a stage on which the player aims."""
    approach_seconds: tuple[float, float] = (0.9, math.inf)
    """The least and the most time that a usual note takes to reach the target."""
    most_notes_approaching: float = 16
    """A dense chart is sped up until its busy parts show no more notes than this."""

    # Where the HUD stands.
    verdict_at: tuple[float, float] = (400, 140)
    verdict_size: int = 26
    verdict_follows_notes: bool = False
    """Each verdict is shown at its note. `verdict_at` is then the player's own place."""
    combo_at: tuple[float, float] = (400, 92)
    error_bar_at: tuple[float, float] = (400, 384)
    error_bar_half: int = 110
    error_bar_labels: bool = True
    notice_at: tuple[float, float] = (400, 170)
    """The middle of the count-in's numbers, and of the sign that counts down a long rest."""
    corner_width: int = 300
    """The room for the title and for the score, in the top corners."""
    names_its_zones: bool = False
    """Whether `draw` shows where to touch for each lane. Otherwise the HUD does."""

    def __init__(self, chart: Chart, settings: Settings, rules: Rules | None = None) -> None:
        self.chart, self.settings, self.rules = chart, settings, rules or rules_for(chart)
        self.zoom = 1
        """How much larger than usual the HUD is drawn."""
        self.bpm = scroll.usual_bpm(chart)
        """The tempo at which most of the notes scroll."""
        self.steady_tempo = scroll.steady_tempo(chart)
        four_beats = Note.interval_beat * 60 / self.bpm
        uncrowded = min(four_beats, scroll.short_gap(chart) * self.most_notes_approaching)
        seconds = float(np.clip(uncrowded, *self.approach_seconds))
        self.speed = settings.scroll_speed * four_beats / seconds
        """How much faster than in `interval_beat` beats a note arrives."""
        self.fastest = seconds / SHORTEST_APPROACH
        """The most by which a change of tempo or of scroll speed may multiply that."""
        self.track = self.new_track()
        self.lay_out(Display())

    def lay_out(self, display: Display) -> None:
        """Place everything for this screen. It is called again when a phone is turned."""
        if self.zoom > 1:  # The places of the upright layout give way to the class's own.
            for name in HUD_PLACES:
                vars(self).pop(name, None)
        self.display, self.height = display, display.height
        self.zoom = 2 if self.height > HEIGHT else 1

    @abstractmethod
    def draw(self, canvas: Canvas, now: float) -> None:
        """Everything behind the notes, at song time `now`."""

    def new_player(self) -> Avatar:
        """What the notes travel toward. By default, an unseen target low in each touch zone."""
        return PlainPads([self.touch_zone(lane) for lane in range(len(self.usual_keys))])

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """The class for a note whose `kind` is empty, or a format's `word` such as "roll"."""
        if not isinstance(self.note_kind, type):
            name = type(self).__name__
            raise RhythmLabError(f"{name} needs a class for its notes. Write `note_kind = MyNote`.")
        return self.note_kind

    def touch_zone(self, lane: int) -> Box:
        """Where a touch or a click presses this lane. By default, equal columns."""
        width = WIDTH / len(self.usual_keys)
        return Box(lane * width, 0, width, self.height)

    def buttons(self) -> list[Button]:
        """Where a touch or a click counts as a key."""
        return [Button(keys[0], self.touch_zone(lane)) for lane, keys in enumerate(self.keys)]

    @property
    def keys(self) -> Keys:
        """Each lane's keyboard keys, the player's own if they have set any."""
        return self._own_or(self.usual_keys, self.settings.keys)

    @property
    def controller_keys(self) -> Keys:
        """Each lane's gamepad buttons and MIDI notes, the player's own if they have set any."""
        usual = controller_keys_for(self.layout, len(self.usual_keys))
        return self._own_or(usual, self.settings.controller_keys)

    def _own_or(self, usual: Keys, by_layout: Mapping[str, Keys]) -> Keys:
        own = by_layout.get(self.layout, usual)
        return own if len(own) == len(usual) else usual

    @cached_property
    def all_keys(self) -> Keys:
        """Each lane's keys on every device. One that is in both belongs to its lane in `keys`."""
        taken = {key for own in self.keys for key in own}
        pairs = zip(self.keys, self.controller_keys, strict=True)
        return tuple((*own, *(key for key in more if key not in taken)) for own, more in pairs)

    @property
    def lane_names(self) -> tuple[str, ...]:
        """What each lane is called where its keys are chosen, and on its touch zone."""
        return lane_names(self.chart_layout(), len(self.usual_keys), self.chart.scratch)

    def keys_in_words(self) -> str:
        """One line that says which keys play."""
        named = zip(self.lane_names, self.keys, strict=True)
        return "  ·  ".join(f"{name}: {' or '.join(map(key_name, own))}" for name, own in named)

    def touch_in_words(self) -> str:
        """One line that says where to touch."""
        if len(self.usual_keys) == 1:
            return "Touch the picture to play."
        return f"Touch a zone: {', '.join(self.lane_names)}."

    def to_field(self, point: Point) -> Point:
        """Where the player aims: a point of the canvas, in the units of the chart's x and y."""
        return point

    def from_field(self, point: Point) -> Point:
        """The other way."""
        return point

    def new_track(self) -> Track:
        """How far the notes have travelled at each time."""
        changes = scroll.clamp_scroll_speed(self.chart, self.bpm * self.fastest)
        return Scroll(self.chart.music_data, changes)

    def speeds(self, times: Floats) -> float | Floats:
        """The speed of the notes at `times`: one for all, or one for each."""
        return self.speed

    def note_factory(self) -> NoteFactory:
        """What makes the chart's notes on this stage."""
        kinds = note_kinds(self.chart, self.usual_note)
        return NoteFactory(self.chart, kinds, self.track, self.speeds(self.chart.time))

    def scenery_beat(self, now: float) -> float:
        """The beat for scenery, halved in a fast song until it is too slow to flicker."""
        halvings = max(math.ceil(math.log2(self.bpm / FASTEST_PULSE_BPM)), 0)
        return float(self.steady_tempo.beat_at(now) / 2**halvings)

    @cached_property
    def cover(self) -> Texture:
        """The song's cover art."""
        return cover(self.chart)

    def textures(self) -> list[Texture]:
        """What a play draws, to be sent to the browser before the song starts."""
        return [*(SPRITES[name].texture for name in SPRITES.names), self.cover]

    @classmethod
    def chart_layout(cls) -> str:
        """The built-in stage that this one is most like: "runner", "lanes" or "drum"."""
        names = (getattr(base, "name", "") for base in cls.__mro__)
        return next(name for name in names if name in LAYOUTS)

    @classmethod
    def fit(cls, chart: Chart) -> Chart:
        """The chart as this stage can show it: itself, or folded and with plain notes."""
        layout = cls.chart_layout()
        if chart.layout == layout and chart.lanes <= cls.most_lanes:
            return chart
        if chart.layout == layout and lanes_in_use(chart) <= cls.most_lanes:
            return replace(chart, lanes=cls.most_lanes, stage=layout)  # Only empty lanes go.
        fitted = chart.folded(cls.most_lanes) if chart.lanes > cls.most_lanes else chart
        if chart.layout == layout:
            return replace(fitted, stage=layout)
        usual = np.broadcast_to(np.nan, len(fitted))
        plain = replace(fitted, stage=layout, kind=("",) * len(fitted), interval=usual)
        return without_overlaps(plain)[0] if chart.layout == "circles" else plain


def lanes_in_use(chart: Chart) -> int:
    """The number of lanes up to the last one that has a note or a mine."""
    return int(max([chart.lane.max(initial=0), *(lane for _, lane in chart.mines)])) + 1

"""The stage on which notes come along one lane toward a drum."""

from dataclasses import replace

import numpy as np

from rhythmlab.chart import Chart, MusicData
from rhythmlab.engine import Box, Button, Texture
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics.look import key_name, write_row
from rhythmlab.game.notes.note import Note, Track
from rhythmlab.game.notes.scroll import Floats, Scroll, scrolling_bpm
from rhythmlab.game.stages.drum import skin
from rhythmlab.game.stages.drum.notes import (
    BigDrumBeat,
    BigDrumRoll,
    DrumBalloon,
    DrumBeat,
    DrumBeatLine,
    DrumRoll,
)
from rhythmlab.game.stages.drum.pads import DrumPads
from rhythmlab.game.stages.drum.skin import DON, FACE, KAT, LANE_HEIGHT, LANE_Y, RIM, TARGET_X
from rhythmlab.game.stages.runner.backdrop import draw_audience, still_city
from rhythmlab.game.stages.stage import Stage

MIDDLE = WIDTH // 2
ROLLS = {"big roll": BigDrumRoll, "balloon": DrumBalloon}
SLOWEST = 0.2
"""The least that a note's own speed may be, as a share of the chart's usual one."""


class Drum(Stage):
    """Each sound has a key for either hand. A note keeps the speed of its own moment."""

    name = layout = "drum"
    most_lanes = 2
    usual_keys = (("KeyF", "KeyJ"), ("KeyD", "KeyK"))
    beat_line = DrumBeatLine
    verdict_at = (TARGET_X, 110)
    combo_at = (MIDDLE, 82)
    notice_at = (MIDDLE, 258)
    error_bar_at = (680, 372)
    error_bar_half = 80
    approach_seconds = (0.9, 2.4)
    most_notes_approaching = 15

    @classmethod
    def fit(cls, chart: Chart) -> Chart:
        """Another stage's chart becomes single strokes: a drum has no chords and no holds."""
        fitted = super().fit(chart)
        if chart.layout == "drum":
            return fitted
        first_of_chord = np.flatnonzero(np.diff(fitted.time, prepend=-np.inf) > 1e-3)
        return replace(fitted.take(first_of_chord, end=np.nan), mines=())

    @property
    def lane_names(self) -> tuple[str, ...]:
        return "don", "kat"

    def touch_in_words(self) -> str:
        return "Touch the middle for a disc, and a side for a ring."

    def new_track(self) -> Track:
        return Scroll(MusicData(self.bpm))

    def speeds(self, times: Floats) -> Floats:
        own = np.abs(scrolling_bpm(self.chart, times)) / self.bpm
        return np.asarray(self.speed * np.clip(own, SLOWEST, self.fastest))

    def new_player(self) -> DrumPads:
        return DrumPads()

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """A long note looks like what the rules make of it."""
        holds = self.rules.holds
        if is_hold and (holds == "ungraded" or (word == "roll" and holds == "life")):
            return ROLLS.get(word, DrumRoll)
        return BigDrumBeat if word.startswith("big") else DrumBeat

    def textures(self) -> list[Texture]:
        shapes, radii = ("don", "kat", "roll"), (skin.SMALL, skin.BIG)
        notes = [skin.note(shape, radius) for shape in shapes for radius in radii]
        drum = [skin.lane(), skin.drum(), skin.light(DON), skin.light(KAT)]
        return [*super().textures(), still_city(), *drum, *notes]

    def touch_zone(self, lane: int) -> Box:
        """The left hand's. The right hand's is its mirror image."""
        edge = MIDDLE - FACE
        return Box(edge, 0, FACE, HEIGHT) if lane == DON else Box(0, 0, edge, HEIGHT)

    def buttons(self) -> list[Button]:
        left = super().buttons()
        mirrored = [box._replace(x=WIDTH - box.x - box.width) for _, box in left]
        return left + [Button(keys[-1], box) for keys, box in zip(self.keys, mirrored, strict=True)]

    def draw(self, canvas: Canvas, now: float) -> None:
        canvas.draw_image(still_city(), 0, 0)
        draw_audience(canvas, 120, self.scenery_beat(now))
        canvas.draw_image(skin.lane(), 0, LANE_Y - LANE_HEIGHT // 2)
        canvas.draw_image(skin.drum(), MIDDLE - RIM, HEIGHT - skin.DRUM_HEIGHT)
        if canvas.display.touch:
            return
        don, kat, rim = self.keys[DON], self.keys[KAT], (FACE + RIM) // 2 - 8
        places = ((kat[0], -rim), (don[0], -FACE // 3), (don[-1], FACE // 3), (kat[-1], rim))
        write_row(canvas, [(key_name(key), MIDDLE + x) for key, x in places], 436, 24, max_width=46)

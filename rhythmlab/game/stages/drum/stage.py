"""The stage on which notes come along one lane toward a drum."""

from dataclasses import replace

import numpy as np

from rhythmlab.chart import Chart, MusicData
from rhythmlab.engine import Box, Button, Display, Texture
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.estimate import Floats
from rhythmlab.game.graphics.look import key_name, write_row
from rhythmlab.game.notes.note import Note
from rhythmlab.game.notes.scroll import Scroll, Track, scrolling_bpm
from rhythmlab.game.stages.drum import parts
from rhythmlab.game.stages.drum.parts import DON, FACE, KAT, MIDDLE, RIM, TARGET_X, DrumLayout
from rhythmlab.game.stages.runner.backdrop import draw_audience
from rhythmlab.game.stages.stage import Stage

ROLLS = {"big roll": parts.BigDrumRoll, "balloon": parts.DrumBalloon}
SLOWEST = 0.2
"""The least that a note's own speed may be, as a share of the chart's usual one."""


class Drum(Stage):
    """Each sound has a key for either hand. A note keeps the speed of its own moment."""

    name = layout = "drum"
    most_lanes = 2
    usual_keys = (("KeyF", "KeyJ"), ("KeyD", "KeyK"))
    beat_line = parts.DrumBeatLine
    names_its_zones = True
    verdict_at = (TARGET_X, 114)
    combo_at = (MIDDLE, 78)
    notice_at = (MIDDLE, 258)
    error_bar_at = (695, 392)
    error_bar_half = 80
    approach_seconds = (0.9, 2.4)
    most_notes_approaching = 15

    def lay_out(self, display: Display) -> None:
        super().lay_out(display)
        self.places = DrumLayout()
        if self.zoom > 1:
            self.places = DrumLayout.upright(self.height)
            above = self.places.lane_y - self.places.lane_half
            self.verdict_at, self.combo_at = (TARGET_X + 30, above - 12), (540, above - 70)
            self.notice_at, self.error_bar_at = (MIDDLE, above + 320), (MIDDLE, above + 280)
            self.error_bar_half = 180

    @classmethod
    def fit(cls, chart: Chart) -> Chart:
        """Another stage's chart becomes single strokes: a drum has no chords and no holds."""
        fitted = super().fit(chart)
        if chart.layout == "drum":
            return fitted
        first_of_chord = np.flatnonzero(np.diff(fitted.time, prepend=-np.inf) > 1e-3)
        return replace(fitted.take(first_of_chord, end=np.nan), mines=())

    def touch_in_words(self) -> str:
        return "Touch the face for a disc, and the rim for a ring."

    def new_track(self) -> Track:
        return Scroll(MusicData(self.bpm))

    def speeds(self, times: Floats) -> Floats:
        own = np.abs(scrolling_bpm(self.chart, times)) / self.bpm
        return np.asarray(self.speed * np.clip(own, SLOWEST, self.fastest))

    def new_player(self) -> parts.DrumPads:
        return parts.DrumPads()

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """A long note looks like what the rules make of it."""
        if is_hold and self.rules.is_roll(word):
            return ROLLS.get(word, parts.DrumRoll)
        return parts.BigDrumBeat if word.startswith("big") else parts.DrumBeat

    def textures(self) -> list[Texture]:
        return [*super().textures(), parts.scenery(self.places)]

    def touch_zone(self, lane: int) -> Box:
        """The left hand's. The right hand's is its mirror image."""
        face = round(FACE * self.places.drum_zoom)
        if lane == DON:
            return Box(MIDDLE - face, 0, face, self.height)
        return Box(0, 0, MIDDLE - face, self.height)

    def buttons(self) -> list[Button]:
        left = super().buttons()
        if self.zoom > 1:  # The top of the rim is under the fingers too. The first button wins.
            top = self.places.drum_y - FACE * self.places.drum_zoom
            left.insert(0, Button(self.keys[KAT][0], Box(0, 0, MIDDLE, top)))
        other_hand = {own[0]: own[-1] for own in self.keys}
        return left + [
            Button(other_hand[key], box._replace(x=WIDTH - box.x - box.width)) for key, box in left
        ]

    def draw(self, canvas: Canvas, now: float) -> None:
        canvas.draw_image(parts.scenery(self.places), 0, 0)
        size, beat = self.places.drum_zoom, self.scenery_beat(now)
        if self.zoom == 1:
            draw_audience(canvas, 110, beat)
        else:  # On the rim.
            x, y = MIDDLE - 0.6 * RIM * size, self.places.drum_y - 0.8 * RIM * size
            draw_audience(canvas, round(x), beat, round(y), self.places.zoom)
        don, kat = ([key_name(own[0]), key_name(own[-1])] for own in self.keys)
        if canvas.display.touch:
            don, kat = ([name, name] for name in self.lane_names)
        face, rim = 0.62 * FACE * size, ((FACE + RIM) / 2 - 10) * size
        places = ((kat[0], -rim), (don[0], -face), (don[1], face), (kat[1], rim))
        labels = [(label, round(MIDDLE + x)) for label, x in places]
        y = min(self.places.drum_y, self.height - 16)
        write_row(canvas, labels, y, 22 if self.zoom == 1 else 36, max_width=40 * size)

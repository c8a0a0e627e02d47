"""The stage on which notes fall down lanes toward a row of keys."""

from rhythmlab.chart import Chart
from rhythmlab.engine import Box, Button, Display, Texture
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.covers import draw_cover
from rhythmlab.game.graphics.look import MINT, PAPER, is_small, key_name, text_size, write_row
from rhythmlab.game.notes.note import Note
from rhythmlab.game.settings import Settings
from rhythmlab.game.stages.lanes import skin
from rhythmlab.game.stages.lanes.field import MOST_KEYS, lay_out, usual_keys
from rhythmlab.game.stages.lanes.notes import BeatLine, FallingNote, KeyRow, LongNote, RollNote
from rhythmlab.game.stages.runner.backdrop import draw_audience, pulse
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Rules


class Lanes(Stage):
    """The combo, the verdict and the error bar stand beside the lanes, if there is room."""

    name = "lanes"
    most_lanes = MOST_KEYS
    beat_line = BeatLine
    names_its_zones = True
    approach_seconds = (0.6, 1.3)
    most_notes_approaching = 8

    def __init__(self, chart: Chart, settings: Settings, rules: Rules | None = None) -> None:
        super().__init__(chart, settings, rules)
        self.usual_keys = usual_keys(chart.lanes, chart.scratch)
        keys = chart.lanes - len(chart.scratch)
        self.layout = ("1 key" if keys == 1 else f"{keys} keys") + " + scratch" * len(chart.scratch)
        self._names = [name.removeprefix("lane ") for name in self.lane_names]
        self._key_names = [key_name(own[0]) for own in self.keys]

    def lay_out(self, display: Display) -> None:
        super().lay_out(display)
        self.field = lay_out(self.chart.lanes, self.chart.scratch, display)
        side, zoom, target = self.field.left, self.zoom, self.field.target
        self._has_sides = self.error_bar_labels = side > 100
        self.notice_at = (WIDTH // 2, target // 2)
        if self._has_sides:
            x, heights = WIDTH - side // 2, [190, 290, 390]
            self.corner_width, self.error_bar_half = side - 30, min(side // 2 - 14, 84)
        else:
            x, heights = WIDTH // 2, [target - zoom * rise for rise in (190, 110, 92)]
            self.corner_width, self.error_bar_half = Stage.corner_width, 90 * zoom
        self.combo_at, self.verdict_at, self.error_bar_at = ((x, y) for y in heights)

    def keys_in_words(self) -> str:
        return "Keys:  " + "  ".join(self._key_names)

    def touch_in_words(self) -> str:
        return "Touch a lane as its note reaches the line."

    def new_player(self) -> KeyRow:
        return KeyRow(self.field)

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """A hold looks like what the rules make of it."""
        if not (is_hold and self.rules.has_holds):
            return FallingNote
        return RollNote if self.rules.is_roll(word) else LongNote

    def textures(self) -> list[Texture]:
        textures = [*super().textures(), skin.scenery(self.field)]
        for column in self.field.columns:
            roll = column._replace(shape="roll", colour=MINT)
            textures += [skin.note(column, self.zoom), skin.note(roll, self.zoom)]
            textures += [skin.body(column, False), skin.body(column, True)]
            textures.append(skin.light(self.field, column))
        return textures

    def touch_zone(self, lane: int) -> Box:
        """The outer lanes reach to the picture's edges, for thumbs."""
        column = self.field.columns[lane]
        left = column.left if lane else 0
        right = column.left + column.width if lane < len(self.field.columns) - 1 else WIDTH
        return Box(left, 0, right - left, self.height)

    def buttons(self) -> list[Button]:
        """If the picture does not fill an upright phone, equal zones go on below its last row."""
        zones = super().buttons()
        if self.display.height <= self.height or not zones:
            return zones
        width, y = WIDTH / len(zones), self.height - 1
        below = [Button(key, Box(n * width, y, width, 1)) for n, (key, _) in enumerate(zones)]
        return [Button(key, box._replace(height=y)) for key, box in zones] + below

    def draw(self, canvas: Canvas, now: float) -> None:
        field, beat = self.field, self.scenery_beat(now)
        canvas.draw_image(skin.scenery(field), 0, 0)
        if self._has_sides:
            draw_audience(canvas, field.left // 2, beat)
            if not is_small(canvas):
                draw_cover(canvas, self.cover, field.left // 2 - 50, 112, 100)
        glow = 0 if canvas.display.reduced_motion else round(pulse(beat) * 5) * self.zoom
        canvas.fill_style = f"{PAPER}38"
        canvas.fill_rect(field.left, field.target - glow - 2, field.width, 2 * glow + 4)
        if self.keys:
            size = 15 * self.zoom
            y = (field.keys_top + field.bottom) // 2 - 5 + text_size(canvas, size) // 3
            middles = (column.middle for column in field.columns)
            names = self._names if canvas.display.touch else self._key_names
            labels = zip(names, middles, strict=True)
            write_row(canvas, labels, y, size, PAPER, max_width=field.columns[0].width - 12)

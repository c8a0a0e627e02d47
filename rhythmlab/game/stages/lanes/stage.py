"""The stage on which notes fall down lanes toward a row of keys."""

from rhythmlab.chart import Chart
from rhythmlab.engine import Box, Texture
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics.look import MINT, PAPER, key_name, write
from rhythmlab.game.notes.note import Note
from rhythmlab.game.settings import Settings
from rhythmlab.game.stages.lanes import skin
from rhythmlab.game.stages.lanes.bars import Bar, LongBar, RollBar, Rung
from rhythmlab.game.stages.lanes.field import KEYS_TOP, columns, usual_keys
from rhythmlab.game.stages.lanes.keys import Keys
from rhythmlab.game.stages.runner.backdrop import draw_audience, draw_still_city
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Rules


class Lanes(Stage):
    """The HUD stands beside the lanes, so it covers no note."""

    name = "lanes"
    most_lanes = 10
    beat_line = Rung
    error_bar_half = 72
    way_in_seconds = (0.6, 1.3)
    notes_along_the_way = 8

    def __init__(self, chart: Chart, settings: Settings, rules: Rules | None = None) -> None:
        super().__init__(chart, settings, rules)
        self.columns = columns(chart.lanes, chart.scratch)
        self.usual_keys = usual_keys(chart.lanes, chart.scratch)
        keys = chart.lanes - len(chart.scratch)
        self.layout = f"{keys} key{'s' * (keys != 1)}" + " + scratch" * len(chart.scratch)
        margin = self.columns[0].left - skin.RAIL
        self.corner_width = margin - 26
        beside = WIDTH - margin + 93
        self.combo_at, self.verdict_at = (beside, 200), (beside, 276)
        self.error_bar_at = (beside, 306)
        self._labels = [key_name(keys[0]) for keys in self.keys]

    @property
    def lane_names(self) -> tuple[str, ...]:
        numbers = iter(range(1, self.chart.lanes + 1))
        lanes, scratch = range(self.chart.lanes), self.chart.scratch
        return tuple("scratch" if lane in scratch else f"key {next(numbers)}" for lane in lanes)

    def keys_in_words(self) -> str:
        return "Keys:  " + "  ".join(self._labels)

    def new_player(self) -> Keys:
        return Keys(self.columns)

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        """A hold looks like what the rules make of it."""
        holds = self.rules.holds
        if not is_hold or holds == "as taps":
            return Bar
        return RollBar if holds == "ungraded" or (word == "roll" and holds == "life") else LongBar

    def textures(self) -> list[Texture]:
        textures = [skin.field(self.columns), skin.note(self.columns[0].width, "roll", MINT)]
        for _, width, shape, colour in self.columns:
            textures += [skin.note(width, shape, colour), skin.light(width, colour)]
        return textures

    def touch_zone(self, lane: int) -> Box:
        """The outer lanes reach to the picture's edges, for thumbs."""
        column = self.columns[lane]
        left = column.left if lane else 0
        right = column.left + column.width if lane < len(self.columns) - 1 else WIDTH
        return Box(left, 0, right - left, HEIGHT)

    def draw(self, canvas: Canvas, now: float) -> None:
        first = self.columns[0]
        draw_still_city(canvas)
        draw_audience(canvas, first.left - 100, self.beat_to_dance_to(now))
        canvas.draw_image(skin.field(self.columns), first.left - skin.RAIL, 0)
        y, room = KEYS_TOP + 25, first.width - 10
        write(canvas, self._labels[0], first.middle, y, 14, PAPER, max_width=room)
        for column, label in zip(self.columns[1:], self._labels[1:], strict=True):
            canvas.fill_text(label, column.middle, y, room)

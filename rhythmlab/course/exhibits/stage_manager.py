"""One class that does everything."""

from rhythmlab.chart import Chart, load_chart
from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine import Box, Button, Frame, Scene
from rhythmlab.engine.canvas import Canvas

MOVES = {"Space": 0, "ArrowDown": 1, "ArrowRight": 2}


class StageManager(Scene):
    """Wrong: it is the clock, the player, the notes, the judge and the painter.

    Each frame visits the whole chart, the rules cannot be run without the picture, and a new
    kind of note means editing both `update` and `draw`.
    """

    def __init__(self, chart: Chart | str = "first-steps") -> None:
        chart = load_chart(chart)
        self.times, self.lanes, self.kinds = chart.time.tolist(), chart.lane.tolist(), chart.kind
        self.xs = [0.0] * len(chart)
        self.done = [False] * len(chart)
        self.now, self.player_y, self.score, self.visits = 0.0, 300.0, 0, 0
        for key, move in MOVES.items():
            self.controls.buttons.append(Button(key, Box(267 * move, 0, 267, 450)))

    def update(self, frame: Frame) -> None:
        self.now += frame.dt
        self.player_y = 200 if frame.pressed("Space") else min(self.player_y + 300 * frame.dt, 300)
        moves = [move for key, move in MOVES.items() if frame.pressed(key)]
        self.visits = 0
        for i, time in enumerate(self.times):
            self.visits += 1
            speed = 300 if self.lanes[i] == 0 else 380
            self.xs[i] = 150 + (time - self.now) * speed
            if not self.done[i] and self.lanes[i] in moves and abs(time - self.now) < 0.1:
                self.done[i] = True
                self.score += 1

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_backdrop(canvas, f"Score {self.score}", "Space: square  ·  Down: bar  ·  Right: ball")
        canvas.fill_rect(130, self.player_y - 20, 40, 60)
        for i, x in enumerate(self.xs):
            if self.kinds[i]:
                raise NotImplementedError(f"StageManager has no branch for {self.kinds[i]!r}.")
            if self.done[i] or not -50 < x < 850:
                continue
            if self.lanes[i] == 0:
                canvas.fill_rect(x - 15, 310, 30, 30)
            elif self.lanes[i] == 1:
                canvas.fill_rect(x - 25, 262, 50, 10)
            else:
                canvas.fill_circle(x, 300, 15)

"""Nothing is wrong here: the shortest scene that shows the whole of an object's life."""

from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine import Box, Frame, GameObject, Scene
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.look import AMBER, MINT, SKY

Y = 225


class Ball(GameObject):
    """Moves a long way in each frame, so that there is something to see in a stepper."""

    name = "ball"

    def __init__(self) -> None:
        self.x, self.score, self.touching = 60, 0, 0

    def update(self, frame: Frame) -> None:
        self.x += 80

    def hitbox(self) -> Box:
        return Box(self.x - 40, Y - 40, 80, 80)

    def on_collision_enter(self, other: GameObject, frame: Frame) -> None:
        self.touching += 1
        if frame.events.delete(other):
            self.score += 1
            frame.events.create(Spark(self.x + 50), group="effects")

    def on_collision_exit(self, other: GameObject, frame: Frame) -> None:
        self.touching -= 1

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.fill_style = SKY
        canvas.fill_circle(self.x, Y, 40)


class Coin(GameObject):
    name = "coin"

    def hitbox(self) -> Box:
        return Box(325, Y - 25, 50, 50)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.fill_style = AMBER
        canvas.fill_circle(350, Y, 25)


class Spark(GameObject):
    """Lasts three frames."""

    name = "spark"

    def __init__(self, x: float) -> None:
        self.x, self.age = x, 0

    def update(self, frame: Frame) -> None:
        self.age += 1
        if self.age == 3:
            frame.events.delete(self)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.stroke_style, canvas.line_width = MINT, 12 - 3 * self.age
        canvas.stroke_circle(self.x, Y, 25 + 20 * self.age)


class Pickup(Scene):
    """A ball touches a coin in frame 2. The coin is deleted, and a spark is created."""

    def __init__(self) -> None:
        super().__init__(groups=["balls", "coins", "effects"])
        self.add(Ball(), "balls")
        self.add(Coin(), "coins")
        self.collide("balls", "coins")

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_backdrop(canvas, "Pickup", f"frame {frame.number}")
        super().draw(canvas, frame)

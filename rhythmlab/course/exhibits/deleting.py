"""Deleting at once, beside deleting through the queue."""

from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine import Box, Button, Frame, GameObject, Scene
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import NIGHT, SKY, write


class Bubble(GameObject):
    """Pops when Space is pressed."""

    def __init__(self, number: int, x: float) -> None:
        self.number, self.x = number, x

    def update(self, frame: Frame) -> None:
        if frame.pressed("Space"):
            frame.events.delete(self)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.fill_style = SKY
        canvas.fill_circle(self.x, 225, 40)
        write(canvas, str(self.number), self.x, 237, 34, NIGHT)


class Bubbles(Scene):
    """Right: each bubble asks to be deleted, and the queue does it after the frame."""

    def __init__(self, count: int = 6) -> None:
        self.count = count
        self.bubbles = [Bubble(n, WIDTH * n / (count + 1)) for n in range(1, count + 1)]
        for bubble in self.bubbles:
            self.add(bubble)
        self.controls.buttons += [
            Button("Space", Box(0, 0, WIDTH, 370)),
            Button("KeyR", Box(0, 370, WIDTH, 80)),
        ]

    def final_update(self, frame: Frame) -> None:
        super().final_update(frame)
        if frame.pressed("KeyR"):
            frame.events.change_scene(type(self)(self.count))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        hint = "Space: pop them all   ·   R: new bubbles"
        if frame.display.touch:
            hint = "Tap the bubbles to pop them. Tap here for new ones."
        draw_backdrop(canvas, type(self).__name__, hint)
        super().draw(canvas, frame)


class DeleteAtOnce(Bubbles):
    """Wrong: a popped bubble leaves the list while the loop is still going through it."""

    def update(self, frame: Frame) -> None:
        for bubble in self.bubbles:
            frame.trace.record("update", bubble)
            if frame.pressed("Space"):
                self.bubbles.remove(bubble)  # The next one moves to this index, and is skipped.
                self.discard(bubble)
                frame.trace.record("freed", bubble)

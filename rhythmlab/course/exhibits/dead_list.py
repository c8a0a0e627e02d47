"""A dead list that is never cleared."""

from collections.abc import Callable

from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine import EventManager, Frame, GameObject, Loop, Scene, Trace
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import SKY


class LeakyEvents(EventManager):
    """Wrong: it frees the dead objects, but leaves them on the list."""

    def _free_the_dead(self) -> None:
        for obj, scene in self.dead:
            scene.discard(obj)
            self._trace.record("freed", obj)
        # The engine has one more line here: self.dead.clear()


class LeakyLoop(Loop):
    """The engine's own loop, with `LeakyEvents` for its event manager."""

    def __init__(
        self, scene: Scene, clock: Callable[[], float] | None = None, trace: Trace | None = None
    ) -> None:
        super().__init__(scene, clock, trace)
        self.events = LeakyEvents(scene, self.trace)


class Drop(GameObject):
    """Rises and falls for `life` frames."""

    def __init__(self, life: int, reach: float) -> None:
        self.life, self.reach, self.age = life, reach, 0

    def update(self, frame: Frame) -> None:
        self.age += 1
        if self.age == self.life:
            frame.events.delete(self)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        way = self.age / (self.life + 1)
        canvas.fill_style = SKY
        canvas.fill_circle(WIDTH / 2 + self.reach * way, 380 - 1100 * way * (1 - way), 16)


class Fountain(Scene):
    """An object pool: it uses its few drops again and again, as games do with bullets."""

    def __init__(self, drops: int = 3, life: int = 4) -> None:
        self.pool = [Drop(life, reach=600 * (n + 0.5) / drops - 300) for n in range(drops)]

    def update(self, frame: Frame) -> None:
        super().update(frame)
        if spare := [drop for drop in self.pool if not self.holds(drop)]:
            spare[0].age = 0
            frame.events.create(spare[0])

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_backdrop(canvas, "Fountain", f"{len(frame.events.dead)} on the dead list")
        super().draw(canvas, frame)

"""The game loop."""

from collections.abc import Callable, Iterable, Mapping

from rhythmlab.engine.canvas import Canvas
from rhythmlab.engine.events import EventManager
from rhythmlab.engine.frame import Frame, Input
from rhythmlab.engine.scene import Scene, require
from rhythmlab.engine.speaker import Speaker
from rhythmlab.engine.trace import NoTrace, Trace
from rhythmlab.errors import RhythmLabError


class Loop:
    """Runs a scene one frame at a time. It never waits: whoever calls `step` sets the pace.

    >>> loop = Loop(Scene())
    >>> [round(loop.step().now, 3) for _ in range(3)]
    [0.0, 0.017, 0.033]
    """

    def __init__(
        self, scene: Scene, clock: Callable[[], float] | None = None, trace: Trace | None = None
    ) -> None:
        """`clock` gives the time in seconds. Without one, each frame lasts 1/60 s."""
        require(scene, Scene)
        self.clock = clock or (lambda: self.frame.now + 1 / 60 if self.frame else 0.0)
        self.trace = trace or NoTrace()
        self.events = EventManager(scene, self.trace)
        self.canvas = Canvas()
        self.link: Mapping[str, float] = {}
        self.frame: Frame | None = None

    @property
    def scene(self) -> Scene:
        """The scene that the next frame will run."""
        return self.events.scene

    def step(
        self, now: float | None = None, inputs: Iterable[Input] = (), watermark: float | None = None
    ) -> Frame:
        """Run one whole frame."""
        frame = self._next_frame(now, inputs, watermark)
        with self.trace.phase("update"):
            self.scene.update(frame)
        with self.trace.phase("final_update"):
            self.scene.final_update(frame)
        with self.trace.phase("collisions"):
            self.scene.collisions.update(self.scene, frame)
        with self.trace.phase("draw"):
            self.scene.draw(self.canvas, frame)
        with self.trace.phase("events"):
            self.events.flush(frame)
        return frame

    def _next_frame(
        self, now: float | None, inputs: Iterable[Input], watermark: float | None
    ) -> Frame:
        now = self.clock() if now is None else now
        before = self.frame
        if before and now < before.now:
            raise RhythmLabError(
                f"Loop time only goes forward, but {now} s follows {before.now} s."
            )
        self.frame = Frame(
            number=before.number + 1 if before else 0,
            now=now,
            dt=now - before.now if before else 0.0,
            watermark=now if watermark is None else watermark,
            inputs=tuple(inputs),
            events=self.events,
            speaker=Speaker(now),
            trace=self.trace,
            link=self.link,
        )
        self.trace.frame = self.frame.number
        with self.trace.phase("inputs"):
            self.canvas.begin_picture()
        return self.frame

"""A scene: objects in groups, and which groups collide."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, Self

from rhythmlab.engine.collisions import Collisions
from rhythmlab.engine.controls import Controls
from rhythmlab.engine.objects import GameObject
from rhythmlab.engine.overrides import HasCallbacks
from rhythmlab.errors import RhythmLabError

if TYPE_CHECKING:
    from rhythmlab.audio import Sound
    from rhythmlab.engine.canvas import Canvas
    from rhythmlab.engine.frame import Frame
    from rhythmlab.engine.texture import Texture

Status = Literal["ready", "playing", "paused", "finished"]


class Scene(HasCallbacks):
    """Holds the objects that the loop runs. Groups are drawn in order, the first at the back.

    >>> scene = Scene(groups=["sky", "birds"])
    >>> bird, cloud = scene.add(GameObject(), "birds"), scene.add(GameObject(), "sky")
    >>> scene.objects == (cloud, bird)
    True
    """

    status: Status = "playing"
    """Time passes only while "playing". Any other scene gets a frame when a key goes down."""
    is_running = False
    """Whether a loop is running it. If so, its objects change only through events."""
    result: Any = None
    """What `finish` was given."""

    reported: list[object]
    """The results that the widget has yet to save."""
    controls: Controls
    collisions: Collisions
    _groups: dict[str, dict[int, GameObject]]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Set up here, so that a subclass which forgets `super().__init__()` still works.
        scene = super().__new__(cls)
        scene.controls, scene.collisions, scene._groups = Controls(), Collisions(), {}
        scene.reported = []
        return scene

    def __init__(self, groups: Iterable[str] = ()) -> None:
        """A group that is not named here takes its place when it is first used."""
        for group in groups:
            self._groups.setdefault(group, {})

    @property
    def objects(self) -> tuple[GameObject, ...]:
        """Everything that the scene holds, in draw order, with the dead that are not yet freed."""
        return tuple(chain.from_iterable(group.values() for group in self._groups.values()))

    def group(self, name: str) -> tuple[GameObject, ...]:
        """The objects of one group, oldest first."""
        return tuple(self._groups.get(name, {}).values())

    def holds(self, obj: GameObject) -> bool:
        """Whether `obj` is in any group."""
        return any(id(obj) in group for group in self._groups.values())

    def add(self, obj: GameObject, group: str = "default") -> GameObject:
        """Put `obj` in the scene before the loop starts, and hand it back."""
        self._refuse_while_running("create(obj, group=...) instead of scene.add(obj)")
        require(obj, GameObject)
        obj.is_dead, obj.is_doomed = False, False  # A cell that runs again may add it again.
        self.insert(obj, group)
        return obj

    def remove(self, obj: GameObject) -> None:
        """Take `obj` out of the scene before the loop starts."""
        self._refuse_while_running(
            "delete(obj) instead of scene.remove(obj), so that it gets its dead frame"
        )
        self.discard(obj)

    def collide(self, group: str, other_group: str) -> None:
        """Report contacts between these two groups, which may be the same one."""
        self.collisions.pairs.add((min(group, other_group), max(group, other_group)))

    def update(self, frame: Frame) -> None:
        """Update every living object. An override must call `super().update(frame)` for that."""
        for obj in self.objects:
            if not obj.is_dead:
                frame.trace.record("update", obj)
                obj.update(frame)

    def final_update(self, frame: Frame) -> None:
        """Give every object its last call of the frame, the dead too."""
        for obj in self.objects:
            frame.trace.record("final_update", obj)
            obj.final_update(frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw every living object. An override must call `super().draw(canvas, frame)`."""
        for obj in self.objects:
            if not obj.is_dead:
                frame.trace.record("draw", obj)
                obj.draw(canvas, frame)

    def finish(self, result: object = None) -> None:
        """Stop time, and hand `result` to the widget, which saves it.

        A finished scene is still updated, so only the first call counts.
        """
        if self.status == "finished" and self.result is not None:
            return
        self.status, self.result = "finished", result
        if result is not None:
            self.report(result)

    def report(self, result: object) -> None:
        """Hand `result` to the widget, which saves it, and keep running."""
        self.reported.append(result)

    def result_so_far(self) -> object:
        """What to save if the kernel stops while this scene is being played. None saves nothing."""
        return None

    def pause_screen(self) -> Scene | None:
        """The scene that covers this one during a pause. None gives a plain one."""
        return None

    def preload(self) -> Iterable[Texture | Sound]:
        """Pictures and sounds to send to the browser now, so that none holds up a later frame."""
        return ()

    def insert(self, obj: GameObject, group: str) -> None:
        """Add at once. Only the event manager may do this to a running scene."""
        if not self.holds(obj):
            self._groups.setdefault(group, {})[id(obj)] = obj

    def discard(self, obj: GameObject) -> None:
        """Take out at once. Only the event manager may do this to a running scene."""
        for group in self._groups.values():
            group.pop(id(obj), None)

    def _refuse_while_running(self, cure: str) -> None:
        if self.is_running:
            raise RhythmLabError(
                f"This scene is running, so its objects are frozen. Write frame.events.{cure}."
            )


def require(value: object, kind: type) -> None:
    """Refuse anything but an instance of `kind`, and tell a beginner what to write."""
    if isinstance(value, kind):
        return
    if isinstance(value, type):
        name = value.__name__
        raise RhythmLabError(f"{name} is a class. Write {name}() to make one of it.")
    raise RhythmLabError(
        f"Expected an rl.{kind.__name__}, not {type(value).__name__}. "
        f"Write your class as `class Mine(rl.{kind.__name__}):`."
    )

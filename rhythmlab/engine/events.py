"""Deferred events: changes to the scene wait in a queue until the frame has been drawn.

An object whose deletion is requested in frame N lives through N, is dead in N+1, and is gone
in N+2. That one dead frame lets everything that touched it hear that it has left.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rhythmlab.engine.objects import GameObject
from rhythmlab.engine.scene import Scene, require
from rhythmlab.engine.trace import Trace

if TYPE_CHECKING:
    from rhythmlab.engine.frame import Frame


class Event(ABC):
    """A change that waits for the end of the frame. Subclass it to add your own."""

    @abstractmethod
    def apply(self, scene: Scene, frame: Frame) -> None:
        """Make the change. `scene` is the one that was running when the event was posted."""


@dataclass(frozen=True)
class Create(Event):
    """Put an object in a group."""

    obj: GameObject
    group: str = "default"

    def apply(self, scene: Scene, frame: Frame) -> None:
        self.obj.is_dead = False
        scene.insert(self.obj, self.group)
        frame.trace.record("created", self.obj)
        if self.obj.is_doomed:  # Deleted before it was born.
            Delete(self.obj).apply(scene, frame)


@dataclass(frozen=True)
class Delete(Event):
    """Mark an object dead. It is freed a frame later."""

    obj: GameObject

    def apply(self, scene: Scene, frame: Frame) -> None:
        if scene.holds(self.obj) and not self.obj.is_dead:
            self.obj.is_dead = True
            frame.trace.record("dead", self.obj)


@dataclass(frozen=True)
class ChangeScene(Event):
    """Run another scene from the next frame on. Of several in one frame, the last wins."""

    scene: Scene

    def apply(self, scene: Scene, frame: Frame) -> None:
        frame.events.next_scene = self.scene


class EventManager:
    """The queue, the dead list, and the scene that they act on."""

    def __init__(self, scene: Scene, trace: Trace) -> None:
        self.queue: deque[tuple[Event, Scene]] = deque()
        self.dead: list[tuple[GameObject, Scene]] = []
        self.next_scene: Scene | None = None
        self._trace = trace
        self._enter(scene)

    def post(self, event: Event) -> None:
        """Queue any event, to be applied after this frame's draw."""
        require(event, Event)
        self.queue.append((event, self.scene))
        self._trace.record("posted", event)

    def create(self, obj: GameObject, group: str = "default") -> None:
        """Add `obj`. It is first updated and drawn in the next frame."""
        require(obj, GameObject)
        if obj.is_dead:  # An old object may be used again.
            obj.is_doomed = False
            obj.is_dead = self.scene.holds(obj)
        self.post(Create(obj, group))

    def delete(self, obj: GameObject) -> bool:
        """Delete `obj`. True only the first time, so `if events.delete(coin):` scores once."""
        require(obj, GameObject)
        if obj.is_doomed:
            return False
        obj.is_doomed = True
        self._trace.record("deletion_requested", obj)
        self.post(Delete(obj))
        return True

    def change_scene(self, scene: Scene) -> None:
        """Run `scene` from the next frame on. The old one keeps its living objects."""
        require(scene, Scene)
        self.post(ChangeScene(scene))

    def flush(self, frame: Frame) -> None:
        """Free last frame's dead, then apply the queue in order."""
        self._free_the_dead()
        for _ in range(len(self.queue)):  # What is posted meanwhile waits for the next flush.
            event, scene = self.queue.popleft()
            self._trace.record("applied", event)
            event.apply(scene, frame)
        self._list_the_dead()
        if self.next_scene is not None:
            self._leave(frame)
            self._enter(self.next_scene)
            self.next_scene = None

    def _list_the_dead(self) -> None:
        """Ask the objects themselves, since one may have died in another scene that shares it."""
        listed = {id(obj) for obj, _ in self.dead}
        newly = [obj for obj in self.scene.objects if obj.is_dead and id(obj) not in listed]
        self.dead += [(obj, self.scene) for obj in newly]

    def _free_the_dead(self) -> None:
        for obj, scene in self.dead:
            scene.discard(obj)
            self._trace.record("freed", obj)
        self.dead.clear()

    def _leave(self, frame: Frame) -> None:
        """The scene gets no next frame, so its dead pay their exits and are freed now."""
        if self.next_scene is not self.scene:
            self.scene.collisions.part_from_the_dead(frame)
            self._free_the_dead()
            self.scene.is_running = False

    def _enter(self, scene: Scene) -> None:
        self.scene = scene
        scene.is_running = True
        self._list_the_dead()
        self._trace.record("scene", scene)

"""The things that live in a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rhythmlab.engine.overrides import HasCallbacks

if TYPE_CHECKING:
    from rhythmlab.engine.canvas import Canvas
    from rhythmlab.engine.collisions import Box
    from rhythmlab.engine.frame import Frame


class GameObject(HasCallbacks):
    """Something that the loop updates and draws. Override only the methods that you need."""

    is_doomed: bool = False
    """Its deletion has been requested. It lives to the end of that frame."""
    is_dead: bool = False
    """It is no longer updated or drawn, and is freed after one last `final_update`."""

    def update(self, frame: Frame) -> None:
        """Change state. Called once a frame while the object is alive."""

    def final_update(self, frame: Frame) -> None:
        """Called after every object's `update`, and once more after death."""

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw with ipycanvas's API. Drawing changes no state."""

    def hitbox(self) -> Box | None:
        """The rectangle that collides, or None to touch nothing."""
        return None

    def on_collision_enter(self, other: GameObject, frame: Frame) -> None:
        """The first frame of a contact."""

    def on_collision_stay(self, other: GameObject, frame: Frame) -> None:
        """Each later frame of a contact."""

    def on_collision_exit(self, other: GameObject, frame: Frame) -> None:
        """The contact is over: the two moved apart, or one of them died."""

"""A small game engine that knows nothing of rhythm. `loop.py` is the place to start reading."""

from rhythmlab.engine.animation import AnimationTexture
from rhythmlab.engine.assets import Assets
from rhythmlab.engine.collisions import Box
from rhythmlab.engine.controls import (
    Add,
    Button,
    Clip,
    Controls,
    Feedback,
    Reaction,
    Reset,
)
from rhythmlab.engine.events import ChangeScene, Create, Delete, Event, EventManager
from rhythmlab.engine.frame import Display, Frame
from rhythmlab.engine.inputs import Input, Pointer, PointerMove
from rhythmlab.engine.layer import Layer
from rhythmlab.engine.loop import Loop
from rhythmlab.engine.objects import GameObject
from rhythmlab.engine.scene import Scene
from rhythmlab.engine.texture import Texture
from rhythmlab.engine.trace import Trace

__all__ = [
    "Add",
    "AnimationTexture",
    "Assets",
    "Box",
    "Button",
    "ChangeScene",
    "Clip",
    "Controls",
    "Create",
    "Delete",
    "Display",
    "Event",
    "EventManager",
    "Feedback",
    "Frame",
    "GameObject",
    "Input",
    "Layer",
    "Loop",
    "Pointer",
    "PointerMove",
    "Reaction",
    "Reset",
    "Scene",
    "Texture",
    "Trace",
]

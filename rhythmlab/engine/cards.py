"""The plain start and pause screens that any scene gets."""

from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.collisions import Box
from rhythmlab.engine.controls import Button
from rhythmlab.engine.frame import Frame
from rhythmlab.engine.scene import Scene, Status

_BUTTON = Box(WIDTH / 2 - 130, 260, 260, 64)


class Ready(Scene):
    """Waits for Enter, then runs `scene`."""

    status: Status = "ready"
    keys: tuple[str, ...] = ("Enter", "NumpadEnter")

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.controls.buttons.append(Button("Enter", _BUTTON))

    def update(self, frame: Frame) -> None:
        if frame.pressed(*self.keys):
            frame.events.change_scene(self.scene)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        _draw_card(canvas, type(self.scene).__name__, "start", veil="#14122b")


class Pause(Ready):
    """Covers `scene`, which is kept as it is, until Enter or Escape."""

    status = "paused"
    keys = (*Ready.keys, "Escape")

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        _draw_card(canvas, "Paused", "resume", veil="rgba(20, 18, 43, 0.7)")


def _draw_card(canvas: Canvas, title: str, action: str, veil: str) -> None:
    canvas.fill_style = veil
    canvas.fill_rect(0, 0, WIDTH, HEIGHT)
    canvas.fill_style = "#4a3585"
    canvas.fill_rect(*_BUTTON)
    canvas.fill_style, canvas.text_align, canvas.text_baseline = "#f4f1ff", "center", "middle"
    canvas.font = "bold 44px system-ui, sans-serif"
    canvas.fill_text(title, WIDTH / 2, 190, WIDTH - 80)
    canvas.font = f"{max(round(canvas.display.units(14)), 20)}px system-ui, sans-serif"
    label = action.title() if canvas.display.touch else f"Enter: {action}"
    canvas.fill_text(label, WIDTH / 2, _BUTTON.y + _BUTTON.height / 2)

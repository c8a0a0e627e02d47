"""The settings panel. Each change is saved as it is made."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ipywidgets import FloatSlider, FloatText, Text

from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Paused, Settings, Title, stage_for
from rhythmlab.game.graphics.look import key_name
from rhythmlab.game.screens.menu import Choice
from rhythmlab.game.settings import Keys, rebound
from rhythmlab.game.tapping import ByEar, ByEye, Task
from rhythmlab.widget.app.panels.calibration import calibration
from rhythmlab.widget.app.panels.keys import KeyButtons
from rhythmlab.widget.app.panels.panel import Panel, row

if TYPE_CHECKING:
    from rhythmlab.widget.app.panels.drawer import Drawer


class SettingsPanel(Panel):
    """The keys are those of the stage that is on the screen."""

    def __init__(self, drawer: "Drawer") -> None:
        super().__init__(drawer)
        now = Settings.load()
        self._stage = stage_for(drawer.song, now)
        slider = partial(FloatSlider, step=0.05, continuous_update=False)
        self.controls = {
            "player": Text(now.player or "", description="Name", placeholder="for your replays"),
            "volume": slider(now.volume, max=1, readout_format=".0%", description="Volume"),
            "scroll_speed": slider(
                now.scroll_speed,
                min=min(0.5, now.scroll_speed),
                max=max(3, now.scroll_speed),
                description="Scroll speed",
            ),
            "offset_ms": FloatText(now.offset_ms, step=1, description="Audio offset"),
            "display_offset_ms": FloatText(
                now.display_offset_ms, step=1, description="Display offset"
            ),
        }
        for name, control in self.controls.items():
            self.on_change(control, partial(self._change, name))
        player, volume, speed, audio, display = self.controls.values()
        self.key_buttons = KeyButtons(
            self._stage.lane_names, self._hear_key, lambda: self.attempt(self._usual_keys)
        )
        self.key_buttons.show(self._keys())
        self.children = [
            player,
            row(volume, speed),
            row(audio, self.button("Calibrate by ear", lambda: self._calibrate(ByEar()))),
            row(display, self.button("Calibrate by eye", lambda: self._calibrate(ByEye()))),
            self.key_buttons,
            self.message,
        ]
        for offset in (audio, display):
            offset.add_class("rhythmlab-ms")
        hint = "An offset is how late your taps land. To change a key, click it."
        self.say(now.problem or hint, is_problem=bool(now.problem))

    def _change(self, name: str, value: Any) -> str:
        Settings.change(**{name: value})
        game = self.drawer.game
        if isinstance(game.scene, Title):
            game.screen.notice = ""  # It may have told of a damaged file.
        return (
            "Saved. It applies from the next try." if isinstance(game.scene, Paused) else "Saved."
        )

    def _keys(self) -> Keys:
        return Settings.load().keys_for(self._stage.layout, self._stage.usual_keys)

    def _hear_key(self, old: str, new: str) -> None:
        self.attempt(partial(self._bind, old, new))

    def _bind(self, old: str, new: str) -> str:
        if not new:
            raise RhythmLabError("The browser gave that key no name. Choose another key.")
        keys = self._keys()
        saved = self._set_keys({self._stage.layout: rebound(keys, old, new)})
        if new != old and any(new in lane for lane in keys):
            return f"{key_name(new)} was in use, so it changed places with {key_name(old)}. {saved}"
        return saved

    def _usual_keys(self) -> str:
        return self._set_keys({})

    def _set_keys(self, own: dict[str, Keys]) -> str:
        layouts = Settings.load().keys
        others = {name: keys for name, keys in layouts.items() if name != self._stage.layout}
        try:
            return self._change("keys", others | own)
        finally:
            self.key_buttons.show(self._keys())

    def _calibrate(self, task: Task) -> None:
        back = Choice("T: back to song", ("KeyT",), partial(Title, self.drawer.song))
        screen = self.drawer.game.screen
        screen.show(calibration(task, back))
        screen.notice = ""
        self.drawer.back_to_game()

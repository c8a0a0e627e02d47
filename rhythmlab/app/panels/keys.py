"""A stage's keys and controller buttons: click one, and then press the new one."""

from typing import TYPE_CHECKING, Any

import traitlets

from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Settings, Song, Stage, stage_for
from rhythmlab.game.graphics.look import key_name
from rhythmlab.game.settings import rebound
from rhythmlab.ui.page import PageWidget, Requests, file_beside

if TYPE_CHECKING:
    from rhythmlab.app.panels.settings import SettingsPanel

ARROWS = ("left", "down", "up", "right")


class KeyBindings(PageWidget):
    """The page says what was pressed. Python checks it, and says what the keys are now."""

    _esm = file_beside(__file__, "keys.js")
    lanes: Any = traitlets.List().tag(sync=True)
    """For each lane: its name, its keys as (code, label), and its controller buttons' labels."""
    asked_lane = traitlets.Int(-1).tag(sync=True)
    """The lane whose button is wanted next, while a controller is being set up."""

    def __init__(self, panel: "SettingsPanel", song: Song) -> None:
        requests: Requests = {
            "key": self._replace_key,
            "control": self._add_control,
            "reset": self._reset,
        }
        super().__init__(panel, requests)
        self._settings_panel, self._song = panel, song
        self._show()

    @property
    def _stage(self) -> Stage:
        return stage_for(self._song, Settings.load())

    def ask_for(self, lane: int) -> str:
        """Ask for the button of this lane, and afterwards for that of each later one."""
        self.asked_lane, names = lane, self._stage.lane_names
        arrow = f", the {ARROWS[lane]} arrow" if len(names) == len(ARROWS) else ""
        return f"Set up your controller: press its button for {names[lane]}{arrow}."

    def _save(self, **changes: Any) -> str:
        try:
            return self._settings_panel.save(**changes)
        finally:
            self._show()

    def _reset(self, setting: str) -> str:
        return self._save(**{setting: {self._stage.layout: None}})

    def _replace_key(self, old: str, new: str) -> str:
        if not new:
            raise RhythmLabError("The browser gave that key no name. Choose another key.")
        stage = self._stage
        keys = stage.keys
        saved = self._save(keys={stage.layout: rebound(keys, old, new)})
        if new != old and any(new in lane for lane in keys):
            return f"{key_name(new)} was in use, so it changed places with {key_name(old)}. {saved}"
        return saved

    def _add_control(self, lane: int, key: str, device: str) -> str:
        """A lane may have several controls, but a control has only one lane."""
        self._settings_panel.add_device(device)
        stage = self._stage
        lanes = [[other for other in own if other != key] for own in stage.controller_keys]
        lanes[lane].append(key)
        saved = self._save(controller_keys={stage.layout: lanes})
        is_asked, self.asked_lane = lane == self.asked_lane, -1
        if is_asked and lane + 1 < len(lanes):
            return self.ask_for(lane + 1)
        if is_asked:  # An offset of its own marks the device as known.
            offset = self._stage.settings.device_offsets_ms.get(device, 0)
            return f"Your controller is set up. {self._save(device_offsets_ms={device: offset})}"
        return f"{key_name(key)} now plays {stage.lane_names[lane]}. {saved}"

    def _show(self) -> None:
        stage = self._stage
        self.lanes = [
            (name, [(key, key_name(key)) for key in keys], [key_name(key) for key in controls])
            for name, keys, controls in zip(
                stage.lane_names, stage.keys, stage.controller_keys, strict=False
            )
        ]

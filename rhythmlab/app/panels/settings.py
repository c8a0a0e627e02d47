"""The Settings panel. Each change is saved as it is made."""

from typing import Any

from ipywidgets import Widget

from rhythmlab.app.calibration import tapping_scene
from rhythmlab.app.panels.game_panel import GamePanel, card
from rhythmlab.app.panels.keys import KeyBindings
from rhythmlab.game import Choice, Paused, Settings, Title
from rhythmlab.game.tapping import ByEar, ByEye, Task
from rhythmlab.ui import field, paragraph, row, slider


class SettingsPanel(GamePanel):
    """The keys and the sync are those of the song that is on the screen."""

    name = "settings"

    def build(self) -> None:
        self._has_warned = False
        now, song = Settings.load(), self.game.song
        name = field("Name", now.player or "", placeholder="for your replays")
        volume = slider("Volume (%)", 100 * now.volume, 0, 100, 5, continuous_update=False)
        low, high = min(0.5, now.scroll_speed), max(3, now.scroll_speed)
        speed = slider("Scroll speed", now.scroll_speed, low, high, 0.05, continuous_update=False)
        self.on_change(name, lambda text: self.save(player=text))
        self.on_change(volume, lambda percent: self.save(volume=percent / 100))
        self.on_change(speed, lambda factor: self.save(scroll_speed=factor))
        audio = self._ms_field("Audio offset", "offset_ms")
        display = self._ms_field("Display offset", "display_offset_ms")
        self._sync = self._ms_field("This song's sync", "sync_ms", song.key)
        self.bindings = KeyBindings(self, song)
        self._devices: dict[str, Widget] = {}
        self._device_rows = row()
        for device in now.device_offsets_ms:
            self.add_device(device)
        timing = card(
            "Timing",
            row(audio, self.button("Calibrate by ear", lambda: self._calibrate(ByEar()))),
            row(display, self.button("Calibrate by eye", lambda: self._calibrate(ByEye()))),
            row(self._sync, self.button("Measure it", self._use_measured_sync)),
            paragraph("Offset: how late you tap. Sync: how late the music is."),
        )
        hint = paragraph("To change a key or add a controller's button, click it and press one.")
        controls = card("Controls", self.bindings, self._device_rows, hint)
        self.fill(row(card("You", name, volume, speed), timing), controls)
        self.say(now.problem, is_problem=True)

    def save(self, **changes: Any) -> str:
        """Change some settings, and give the words that confirm it. A title shows them at once."""
        try:
            Settings.change(**changes)
        finally:  # Settings that cannot be saved still apply until the kernel stops.
            if isinstance(self.game.scene, Title):
                self.game.screen.show(self.game.screens.title())
        is_paused = isinstance(self.game.scene, Paused)
        return "Saved. It applies from the next try." if is_paused else "Saved."

    def may_close(self) -> bool:
        """A value that was refused as the panel closed must not go unnoticed."""
        self.game.screen.notice = self.message.text if self.message.is_problem else ""
        return True

    def _ms_field(self, label: str, setting: str, key: str | None = None) -> Widget:
        """A box for a setting, or for its entry `key`. A refused value is put back."""

        def saved() -> float:
            now = Settings.load()
            if setting == "sync_ms":
                return float(self.game.song.sync_ms_in(now))
            value = getattr(now, setting)
            return float(value if key is None else value.get(key, 0))

        def save(ms: float) -> str | None:
            change = {setting: ms if key is None else {key: ms}}
            try:
                return None if ms == saved() else self.save(**change)
            finally:
                box.value = saved()

        box = field(f"{label} (ms)", saved(), step=1)
        self.on_change(box, save)
        return box.add_class("rhythmlab-ms")

    def _use_measured_sync(self) -> str:
        saved = self.save(sync_ms={self.game.song.key: None, self.game.song.old_key: None})
        self._sync.value = self.game.song.sync_ms
        return saved

    def add_device(self, device: str) -> None:
        """Show the offset of a controller that has one, or that has just been used."""
        if device not in self._devices:
            label = f"Extra offset of {device[:30].replace('$', '')}"
            self._devices[device] = self._ms_field(label, "device_offsets_ms", device)
            self._device_rows.children = list(self._devices.values())

    def _calibrate(self, task: Task) -> str | None:
        game = self.game
        if isinstance(game.scene, Paused) and game.song.is_own_play:
            if not self._has_warned:
                self._has_warned = True
                return "This ends your paused song, and saves it as far as you got. Press it again."
            game.screen.session.keep_unfinished_play()
        task.volume = Settings.load().volume
        back = Choice("back to song", "KeyT", game.screens.title)
        game.screen.show(tapping_scene(task, back))
        game.screen.notice = ""
        game.back_to_game()
        return None

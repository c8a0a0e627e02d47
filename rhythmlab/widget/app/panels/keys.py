"""A stage's keys as buttons: click one, then press the key to take its place."""

from collections.abc import Callable, Sequence
from typing import Any

import anywidget
import traitlets

from rhythmlab.game.graphics.look import key_name
from rhythmlab.game.settings import Keys
from rhythmlab.widget.app.panels.panel import source


class KeyButtons(anywidget.AnyWidget):
    """`on_key(old, new)` hears of each choice, and `on_reset()` of a wish for the usual keys."""

    _esm = source("keys.js")
    lanes: Any = traitlets.List().tag(sync=True)

    def __init__(
        self,
        lane_names: Sequence[str],
        on_key: Callable[[str, str], None],
        on_reset: Callable[[], None],
    ) -> None:
        super().__init__()
        self._lane_names = lane_names
        self.on_msg(lambda _, key, __: on_key(key["old"], key["new"]) if key else on_reset())

    def show(self, keys: Keys) -> None:
        self.lanes = [
            (name, [(key, key_name(key)) for key in own])
            for name, own in zip(self._lane_names, keys, strict=True)
        ]

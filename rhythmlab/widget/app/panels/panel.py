"""What the panels share: rows with labels, and a line for messages."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets

from rhythmlab.widget.app.kit.message import describe

if TYPE_CHECKING:
    from rhythmlab.widget.app.panels.drawer import Drawer


def source(name: str) -> str:
    """A script or style sheet from this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def row(*widgets: ipywidgets.Widget) -> ipywidgets.HBox:
    """Side by side, or one under another where the notebook is narrow."""
    return ipywidgets.HBox(widgets, _dom_classes=["rhythmlab-row"])


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """Built when it is opened and closed when it is left, so an unopened one costs nothing."""

    def __init__(self, drawer: "Drawer") -> None:
        super().__init__(_dom_classes=["rhythmlab-panel"])
        self.drawer, self.lock = drawer, drawer.game.lock
        self.message = ipywidgets.HTML(_dom_classes=["rhythmlab-message"])

    def may_close(self) -> bool:
        """Asked when the user leaves. A panel that says no tells them why."""
        return True

    def say(self, text: str, is_problem: bool = False) -> None:
        """Show plain text. (A Label would typeset whatever lies between two dollar signs.)"""
        kind = "rhythmlab-problem" if is_problem else ""
        self.message.value = text and f'<p role="status" class="{kind}">{escape(text)}</p>'

    def attempt(self, action: Callable[[], str | None]) -> None:
        """Do something for the user, and show what it says or why it failed."""
        with self.lock:
            if self.comm is None:
                return
            try:
                self.say(action() or "")
            except Exception as error:  # A callback belongs to no cell, so nobody else would.
                self.say(describe(error), is_problem=True)

    def button(
        self, label: str, action: Callable[[], str | None], is_main: bool = False
    ) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label, button_style="primary" if is_main else "")
        button.on_click(lambda _: self.attempt(action))
        return button

    def on_change(self, control: ipywidgets.Widget, action: Callable[[Any], str | None]) -> None:
        control.observe(lambda change: self.attempt(lambda: action(change["new"])), "value")

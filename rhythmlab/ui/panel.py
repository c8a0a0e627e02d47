"""A column of widgets with a line for messages, and when it is closed.

Jupyter keeps every widget until it is closed, and running a cell again only removes its view.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython

from rhythmlab.ui.page import PageWidget, describe, file_beside

Action = Callable[[], object]
"""What a button does. If it returns a string, the panel shows that."""

KEPT_WITHOUT_VIEW = 3
"""Of a cell's old panels that have lost their views, this many stay ready to be shown again."""
_without_view: defaultdict[str | None, list["Panel"]] = defaultdict(list)


class Message(PageWidget):
    """A panel's line of plain text. It also brings the kit's style sheet and script to the page."""

    _esm = file_beside(__file__, "message.js")
    _css = file_beside(__file__, "kit.css")
    text = traitlets.Unicode().tag(sync=True)
    is_problem = traitlets.Bool().tag(sync=True)


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """Call `super().__init__(name)` first, make the controls, and then `fill` the panel.

    A cell's panel is closed once the cell has replaced it a few times. A panel with a `parent`
    shares the parent's lock, and is closed with it.
    """

    children: tuple[ipywidgets.Widget, ...]
    lock: AbstractContextManager[Any]
    """Held by each callback: under some JupyterLabs they run on a thread of their own."""

    def __init__(self, name: str, parent: "Panel | None" = None) -> None:
        """The name "chart viewer" gives the CSS class `rhythmlab-chart-viewer`."""
        self.name, self.message = name, Message()
        self.lock = parent.lock if parent else threading.RLock()
        # Not as they lose their views: a notebook that is closed and opened again needs them all.
        self._replaced = [] if parent else _without_view[_running_cell()]
        for old in self._replaced[:-KEPT_WITHOUT_VIEW]:
            if not old.has_unsaved_work:
                old.close()
        classes = ["rhythmlab-panel", f"rhythmlab-{name.replace(' ', '-')}"]
        # Only a cell's own panel counts its views. Any other would report its last one too late.
        super().__init__([self.message], _dom_classes=classes, _view_count=None if parent else 0)
        self.observe(self._count_views, "_view_count")

    @property
    def has_unsaved_work(self) -> bool:
        """If it or a panel inside it has, only its user may close it."""
        return any(part.has_unsaved_work for part in self.children if isinstance(part, Panel))

    def fill(self, *widgets: ipywidgets.Widget) -> None:
        """Show these from top to bottom. `self.message` goes last, unless it is one of them."""
        self.children = widgets if self.message in widgets else (*widgets, self.message)

    def say(self, text: str, is_problem: bool = False) -> None:
        """Show plain text in place of the last message."""
        with self.message.hold_sync():
            self.message.text, self.message.is_problem = text, is_problem

    def attempt(self, action: Action) -> None:
        """Do something for the user, and show what it says or why it failed."""
        with self.lock:
            if self.comm is None:
                return
            try:
                if self.message.is_problem:
                    self.say("")
                said = action()
                if isinstance(said, str):
                    self.say(said)
            except Exception as error:  # A callback belongs to no cell, so no cell would show it.
                self.say(describe(error), is_problem=True)
                self.message.tell("reveal")

    def button(
        self, label: str, action: Action, tooltip: str = "", is_main: bool = False
    ) -> ipywidgets.Button:
        """A button that attempts `action`."""
        style = "primary" if is_main else ""
        button = ipywidgets.Button(description=label, tooltip=tooltip, button_style=style)
        button.on_click(lambda _: self.attempt(action))
        return button

    def on_change(self, control: ipywidgets.Widget, action: Callable[[Any], object]) -> None:
        """Attempt `action(value)` whenever the control's value changes."""
        control.observe(lambda change: self.attempt(lambda: action(change["new"])), "value")

    def focus_game(self) -> None:
        """Scroll to the first game inside this panel, and give it the keyboard."""
        self.message.tell("focus game")

    def close(self) -> None:
        """Close every widget inside it too."""
        if self.comm is None:
            return
        super().close()
        self.layout.close()
        for part in self.children:
            close_all(part)
        self.children = ()
        self._count_views()

    def __repr__(self) -> str:
        return f"<rhythmlab {self.name}: run this cell in Jupyter to use it>"

    def _count_views(self, change: object = None) -> None:
        if self in self._replaced:
            self._replaced.remove(self)
        if self.comm is not None and self._view_count <= 0:
            self._replaced.append(self)


def close_all(widget: ipywidgets.Widget) -> None:
    """Close a widget with its children, layout and style, which would otherwise stay in memory."""
    parts = [*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", None)]
    widget.close()
    for part in parts:
        if isinstance(part, ipywidgets.DOMWidget):
            close_all(part)
        elif part is not None:
            part.close()


def _running_cell() -> str | None:
    """Its id, if the front end gives one."""
    request = getattr(get_ipython(), "parent_header", {})
    cell: str | None = request.get("metadata", {}).get("cellId")
    return cell

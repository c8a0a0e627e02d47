"""The box that a cell shows, and when it is closed.

Jupyter keeps every widget until it is closed, and running a cell again only takes its view away.
"""

from collections import defaultdict

import ipywidgets
from IPython.core.getipython import get_ipython

KEPT_OUT_OF_SIGHT = 3
"""Of a cell's old outputs that have lost their views, this many stay ready to be shown again."""
_out_of_sight: defaultdict[str | None, list["CellOutput"]] = defaultdict(list)


class CellOutput(ipywidgets.VBox):  # type: ignore[misc]
    """A column of widgets. It is closed once its cell has replaced it a few times."""

    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, children: list[ipywidgets.Widget], *classes: str) -> None:
        """`classes` are for the style sheets."""
        # Not as they lose their views: a notebook that is closed and opened again wants them all.
        self._replaced = _out_of_sight[_running_cell()]
        for old in self._replaced[:-KEPT_OUT_OF_SIGHT]:
            if not old.has_unsaved_work:
                old.close()
        super().__init__(children, _dom_classes=classes, _view_count=0)
        self.observe(self._count_views, "_view_count")

    @property
    def has_unsaved_work(self) -> bool:
        """If so, only its user may close it."""
        return False

    def close(self) -> None:
        """Close every widget that this one made."""
        if self.comm is None:
            return
        super().close()
        self.layout.close()
        for part in self.children:
            close_all(part)
        self.children = ()
        self._count_views()

    def _count_views(self, change: object = None) -> None:
        if self in self._replaced:
            self._replaced.remove(self)
        if self.comm is not None and self._view_count <= 0:
            self._replaced.append(self)


def close_all(widget: ipywidgets.Widget) -> None:
    """Close a widget with its children, layout and style, which would otherwise live for ever."""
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

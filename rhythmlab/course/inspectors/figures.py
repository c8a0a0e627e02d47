"""Figures with their text descriptions, still or under sliders.

Each static figure leaves a description of what it shows in `ax.get_label()`.
"""

import sys
from base64 import b64encode
from collections.abc import Callable
from html import escape
from io import BytesIO
from typing import Any

import ipywidgets
from IPython.display import HTML
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rhythmlab.analysis.plots import style
from rhythmlab.ui import Panel, paragraph, row

GREEN = "#009e73"
WIDE = (8.8, 3.5)
"""The size of a figure under sliders, in inches."""


def described(ax: Axes, text: str | None = None) -> HTML:
    """The whole figure as a picture whose alt text is `text`, or its axes' descriptions."""
    figure = ax.figure.figure
    text = text or " ".join(filter(None, (str(each.get_label()) for each in figure.axes)))
    picture = HTML(_img(figure, text))  # type: ignore[no-untyped-call]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # Or the notebook would show it a second time.
    return picture


class LiveFigure(Panel):
    """Sliders over a figure. `draw(ax, **values)` runs again whenever one of them moves."""

    def __init__(
        self, name: str, draw: Callable[..., object], hint: str = "", **controls: Any
    ) -> None:
        super().__init__(name)
        self.controls, self._draw = controls, draw
        figure = style.StandaloneFigure(figsize=WIDE, dpi=100)
        # Fixed margins: working out a layout would cost more than drawing.
        self._ax = figure.add_axes((0.085, 0.14, 0.9, 0.77))
        self._picture = ipywidgets.HTML(_dom_classes=["rhythmlab-figure"])
        self.fill(row(*controls.values()), self._picture, paragraph(hint))
        for control in controls.values():
            self.on_change(control, self._redraw)
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        ax = self._ax
        ax.clear()
        self._draw(ax, **{name: control.value for name, control in self.controls.items()})
        self._picture.value = _img(ax.figure.figure, str(ax.get_label()))


def _img(figure: Figure, description: str) -> str:
    """HTML, because JupyterLab drops the alt text of a plain image output."""
    file, (width, height) = BytesIO(), figure.canvas.get_width_height()
    figure.savefig(file, format="png", pil_kwargs={"compress_level": 2})
    return (
        f'<img width="{width}" height="{height}" style="height: auto" alt="{escape(description)}" '
        f'src="data:image/png;base64,{b64encode(file.getvalue()).decode()}">'
    )

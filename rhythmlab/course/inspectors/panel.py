"""The box that every inspector sits in."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets
import jinja2

from rhythmlab.widget.app.output import CellOutput

_FOLDER = Path(__file__).parent


class Panel(CellOutput):
    """A column of widgets, with the inspectors' style sheet."""

    def __init__(self, name: str, children: Iterable[Any]) -> None:
        self._name = name
        sheet = ipywidgets.HTML(f"<style>{_css()}</style>", layout={"display": "none"})
        own_class = f"rhythmlab-{name.replace(' ', '-')}"
        super().__init__([sheet, *children], "rhythmlab-inspector", own_class)

    def __repr__(self) -> str:
        return f"<rhythmlab {self._name}: run this cell in Jupyter to use it>"


def row(*children: Any) -> Any:
    """Widgets side by side, which wrap in a narrow window."""
    return ipywidgets.HBox(children).add_class("rhythmlab-line")


def button(label: str, action: Callable[[], object], tooltip: str = "", **traits: Any) -> Any:
    """A button as wide as its label."""
    made = ipywidgets.Button(description=label, tooltip=tooltip, layout={"width": "auto"}, **traits)
    made.on_click(lambda _: action())
    return made


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider with room for its label."""
    decimals = len(f"{step:g}".partition(".")[2])
    return ipywidgets.FloatSlider(
        value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format=f".{decimals}f",
        style={"description_width": "135px"},
        layout={"width": "400px", "max_width": "98%"},
    )


def render(template: str, **values: Any) -> str:
    """One of this folder's HTML templates. Every value goes in as text."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True)


@cache
def _css() -> str:
    return (_FOLDER / "panel.css").read_text(encoding="utf-8")

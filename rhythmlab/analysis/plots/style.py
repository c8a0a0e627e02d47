"""What the figures share: axes, colours, and users' text that stays text."""

import io
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from rhythmlab.analysis.labels import COLOURS
from rhythmlab.errors import RhythmLabError

HIT, WINDOW, MISS, TREND = (COLOURS[name] for name in ("hit", "window", "miss", "trend"))
GREY = "#777777"
ERROR = "← early   error (ms)   late →"
MOST_NAMES = 60
OTHER_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans", "Droid Sans Fallback", "WenQuanYi Zen Hei"),  # Linux
    *("Hiragino Sans", "Arial Unicode MS", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),
)
"""Tried in turn, where they are installed, for characters that matplotlib's own font lacks."""


class StandaloneFigure(Figure):
    """A figure that pyplot does not know of. It shows once, as a cell's value, and never leaks."""

    def png(self, dpi: float = 100) -> bytes:
        """The picture."""
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()


def figure_of(
    draw: Callable[..., object], width: float = 5.5, height: float = 3.3
) -> StandaloneFigure:
    """One plot on a figure, in inches. Setting the margins here is twice as quick as a layout."""
    figure = StandaloneFigure(figsize=(width, height))
    ax = figure.add_subplot()
    draw(ax=ax)
    labels = ax.get_yticklabels() if ax.yaxis_inverted() else []  # Those of `name_rows`.
    names = [text.get_window_extent().width for text in labels]
    left = max(0.8, max(names, default=0) / figure.dpi + 0.2)
    figure.subplots_adjust(left / width, 0.55 / height, 1 - 0.15 / width, 1 - 0.35 / height)
    return figure


def axes(
    ax: Axes | None, title: str, x: str, y: str, inches: tuple[float, float] = (6.4, 3.6)
) -> Axes:
    """The given axes, or those of a new pyplot figure of this size, with a title and units."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=inches, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise RhythmLabError(f"ax is one matplotlib Axes, not {type(ax).__name__}.")
    # A fixed y spares matplotlib measuring every tick to place the title.
    ax.set_title(one_line(title), y=1.0, **verbatim(title))
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def one_line(text: object, width: int = 70) -> str:
    """A title or a name, cut to fit. A character that none of our fonts has becomes "?"."""
    words = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    words = words if len(words) <= width else words[: width - 1] + "…"
    return "".join(c if c.isascii() or _has_glyph(c) else "?" for c in words)


def verbatim(*texts: object) -> dict[str, Any]:
    """Text options under which $ is no maths, and every script has a font."""
    options: dict[str, Any] = {"parse_math": False, "usetex": False}
    if not "".join(map(str, texts)).isascii():
        options["fontfamily"] = _families()
    return options


def _families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [*matplotlib.rcParams["font.family"], *(f for f in OTHER_FONTS if f in installed)]


@cache
def _has_glyph(character: str) -> bool:
    files = (
        font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _families()
    )
    return any(font_manager.get_font(file).get_char_index(ord(character)) for file in files)


def name_rows(ax: Axes, names: list[str]) -> None:
    """Label rows 0, 1, … from the top. Too many would overlap, and go unnamed."""
    shown = [one_line(name, 24) for name in names] if len(names) <= MOST_NAMES else []
    ax.set_yticks(range(len(shown)), shown, **verbatim(*shown))
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)


def say(ax: Axes, sentence: str) -> Axes:
    """Write why there is nothing to draw."""
    if not np.isfinite(ax.dataLim.get_points()).any():
        ax.set(xticks=[], yticks=[])  # They would run from 0 to 1, and mean nothing.
    box = {"facecolor": ax.get_facecolor(), "edgecolor": "none"}
    ax.text(0.5, 0.5, sentence, transform=ax.transAxes, ha="center", va="center", bbox=box)
    return ax


def accuracy_ticks(axis: Axis) -> None:
    """Plain percentages, and none over 100 in the room left for a legend."""
    axis.set_major_formatter(lambda tick, _: f"{tick:g}" if tick < 100.0001 else "")


def legend(ax: Axes, columns: int = 4, room: float | None = None) -> Axes:
    """A legend along the top, in room made for its lines. Users' words in it stay text."""
    if room is None:
        room = 0.06 + 0.1 * math.ceil(len(ax.get_legend_handles_labels()[1]) / columns)
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + room * (high - low))
    tight = {"borderpad": 0, "columnspacing": 1, "handlelength": 1.4, "handletextpad": 0.4}
    box = ax.legend(loc="upper center", ncols=columns, frameon=False, fontsize="small", **tight)
    for text in box.get_texts():
        text.set(**verbatim(text.get_text()))
    return ax


def label(text: object, width: int) -> str:
    """A user's words for a legend, which would pass over a label that begins with "_"."""
    words = one_line(text, width)
    return f" {words}" if words.startswith("_") else words


def interval_rows(
    ax: Axes, rows: list[dict[str, Any]], columns: tuple[str, str, str], odd: str, costly: str
) -> None:
    """For each group of notes: a figure between the ends of its interval, and its accuracy.

    Where the column `odd` is true the figure is marked, and where `costly` is, the accuracy.
    """
    for place, row in enumerate(rows):
        low, value, high = (row[name] for name in columns)
        colour, mark = (MISS, "D") if row[odd] else (HIT, "o")
        ax.plot([low, high], [place, place], color=colour)
        ax.plot(value, place, mark, color=colour, markersize=5)
        if len(rows) <= MOST_NAMES:
            look = {"color": MISS, "weight": "bold"} if row[costly] else {}
            words, where = f"{row['accuracy']:.1%} of {row['notes']:,}", ax.get_yaxis_transform()
            ax.text(1, place, words, look, transform=where, ha="right", va="center", size="small")
    left, right = ax.get_xlim()
    ax.set_xlim(left, right + 0.4 * (right - left))

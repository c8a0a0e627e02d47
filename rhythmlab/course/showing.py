"""Three things that every lesson shows: real source, a play, and a plot."""

import inspect
from dataclasses import dataclass
from html import escape
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, Any, Protocol

from jupyterlab_pygments import JupyterStyle  # type: ignore[import-untyped]
from pygments import highlight  # type: ignore[import-untyped]
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]
from pygments.lexers import PythonLexer  # type: ignore[import-untyped]

from rhythmlab.chart import Chart, load_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Bot, Result, judge, simulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STAND_IN = Bot(bias_ms=-25, sd_ms=40, miss_rate=0.04)
"""Plays when the student has not."""
_PACKAGE = Path(__file__).parents[1]
_CODE_STYLE = (
    "white-space: pre; overflow-x: auto; margin: 0; padding: 4px 0 4px 10px; "
    "font-size: var(--jp-code-font-size, 13px); border-left: 3px solid #8886"
)


class Playable(Protocol):
    """A game widget, or a scene that keeps its own result."""

    result: Result | None


@dataclass(frozen=True, repr=False)
class Listing:
    """Pieces of source, each under its name and place. It follows the notebook's theme."""

    pieces: tuple[tuple[str, str], ...]

    def __repr__(self) -> str:
        return "\n".join(f"# {heading}\n{code}" for heading, code in self.pieces)

    def _repr_html_(self) -> str:
        # Markdown would be simpler, but Jupyter breaks its long lines in the middle of a word.
        colours = HtmlFormatter(style=JupyterStyle, noclasses=True, nowrap=True)
        return "".join(
            f'<p style="margin: 8px 0 4px; opacity: 0.8">{escape(heading)}</p>'
            f'<pre style="{_CODE_STYLE}">{highlight(code, PythonLexer(), colours)}</pre>'
            for heading, code in self.pieces
        )


def source(*parts: Any) -> Listing:
    """The source of classes, functions or modules, read from the files that really run."""
    return Listing(tuple(map(_piece, parts)))


def _piece(part: Any) -> tuple[str, str]:
    try:
        lines, first = inspect.getsourcelines(part)
        file = Path(inspect.getfile(inspect.unwrap(part)))
    except (TypeError, OSError):
        raise RhythmLabError(
            f"There is no source file for {part!r:.60}. Give a class or a function of the "
            "package, with no brackets after it: course.source(rl.Loop.step)."
        ) from None
    inside = file.is_relative_to(_PACKAGE)
    place = file.relative_to(_PACKAGE.parent).as_posix() if inside else file.name
    name = getattr(part, "__qualname__", None) or getattr(part, "__name__", "")
    return f"{name}, from {place}, line {max(first, 1)}", dedent("".join(lines))


def play_or_simulated(game: Playable, chart: Chart | str, bot: Bot = STAND_IN) -> Result:
    """The game's last finished play or, if it has none, a bot's play of `chart`. Says which."""
    if game.result is not None and len(game.result.errors_ms) >= 2:
        print("This is your own play.")
        return game.result
    lack = "no finished play yet" if game.result is None else "a play with under two hits"
    print(f"The game has {lack}, so this play is simulated.")
    print("Play the song to its end, then run this cell and those below it again.")
    return judge(simulate(load_chart(chart), bot, seed=0))


def axes(title: str, x: str, y: str) -> "Axes":
    """New matplotlib axes, on which each line differs in its dashes as well as its colour."""
    from rhythmlab.analysis.plots import style

    ax = style.axes(None, title, x, y)
    ax.set_prop_cycle(
        color=[style.HIT, style.MISS, "#009e73", "black"], linestyle=["-", "--", "-.", ":"]
    )
    return ax

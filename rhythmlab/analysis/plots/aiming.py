"""Figures of a play of circles: one miss from close by, and where all presses landed."""

from numbers import Integral

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from rhythmlab.analysis.arguments import Play, as_result
from rhythmlab.analysis.difficulty.aiming import JUMP_RADII, JUMP_S, moves
from rhythmlab.analysis.labels import moment_of, name_of_note
from rhythmlab.analysis.notes import is_break
from rhythmlab.analysis.plots import style
from rhythmlab.chart.playfield import Target, playfield_of
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import mean_interval
from rhythmlab.judging import Result
from rhythmlab.judging.rules.following import FOLLOW_RADII

AROUND_S = 0.35
"""Real seconds of the play that are shown before a miss, and after it."""


def miss(play: Play, note: int | None = None, *, ax: Axes | None = None) -> Axes:
    """The cursor's path, the presses and the objects around a miss or a slider break.

    `note` is a row of the chart, as in `hits.note`. By default it is the play's first miss.
    """
    result = _aimed(play)
    replay, hits = result.replay, result.columns
    is_wanted = is_break(result)
    if note is not None:
        is_wanted = hits["note"] == note
        if not (isinstance(note, Integral) and is_wanted.any()):
            raise RhythmLabError(
                f"No note {note!r:.20} was judged. Give one from result.hits.note."
            )
    if not is_wanted.any():
        return style.say(style.axes(ax, "Misses", "", ""), "No miss and no slider break")
    row = {name: column[is_wanted.argmax()] for name, column in hits.items()}
    moment = moment_of(row)
    title = name_of_note(result, int(is_wanted.argmax()))
    ax = style.axes(ax, title, "x (osu! pixels)", "y (osu! pixels)", inches=(6.4, 5))

    field, chart, around = playfield_of(replay.chart), replay.chart, AROUND_S * replay.rate
    is_near = (chart.time <= moment + around) & (np.fmax(chart.time, chart.end) >= moment - around)
    for order, near in enumerate(np.flatnonzero(is_near)[:40], 1):
        colour = style.MISS if near == row["note"] else style.GREY
        _draw_object(ax, field.targets[near], field.radius, str(order), colour)
    if row["cause"] == "slider left":
        ball = field.targets[row["note"]].ball(1000 * moment)
        ring = Circle((ball.real, ball.imag), FOLLOW_RADII * field.radius, fill=False)
        ax.add_patch(ring).set(color=style.MISS, linestyle=":", label="follow circle")

    stamp = moment + result.offset_ms / 1000 * replay.rate
    time, x, y = replay.cursor[np.abs(replay.cursor[:, 0] - stamp) <= around].T
    downs, ups = replay.time, np.sort(np.nan_to_num(replay.release, nan=np.inf))
    is_down = np.searchsorted(downs, time, "right") > np.searchsorted(ups, time, "right")
    ax.plot(x, y, ".-", color=style.WINDOW, linewidth=1, markersize=3, label="cursor")
    held = np.where(is_down, x, np.nan)
    ax.plot(held, y, color=style.WINDOW, linewidth=3.5, label="with a key down")
    if len(x) > 4:
        arrow = {"arrowstyle": "-|>", "color": style.HIT, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (x[-1], y[-1]), (x[-3], y[-3]), arrowprops=arrow)
    (then,) = replay.cursor_at(np.array([stamp]))
    words = "when it was lost" if row["cause"] in ("slider left", "let go") else "when it was due"
    ax.plot(then.real, then.imag, "o", color=style.TREND, markersize=13, label=words)
    places = replay.press_places()[np.abs(replay.time - stamp) <= around]
    ax.plot(places.real, places.imag, "x", color=style.HIT, markeredgewidth=2, label="presses")
    if row["key"] >= 0 and np.isfinite(row["aim_error"]):
        own = field.heads[row["note"]] + field.radius * complex(row["aim_x"], row["aim_y"])
        words = f"its press: {row['press_ms']:+z.0f} ms, {row['aim_error']:.2f} radii off"
        ax.plot(own.real, own.imag, "X", color=style.MISS, mec="k", markersize=9, label=words)
    box = ax.dataLim
    ax.update_datalim([(box.x0, box.y0 - 0.3 * max(box.height, box.width / 2))])  # For the legend.
    ax.set_aspect("equal", adjustable="datalim")
    ax.invert_yaxis()
    style.legend(ax, columns=2, room=0)
    ax.set_autoscaley_on(True)  # Or matplotlib warns, when the equal scales need more height.
    return ax


def aim(play: Play, *, ax: Axes | None = None) -> Axes:
    """Where each press landed, turned so that the cursor came from the left.

    It shows jumps, or every move if there are under 20. Presses to the right went too far.
    """
    result = _aimed(play)
    hits, (way, seconds, _) = result.columns, moves(result.replay.chart, result.replay.rate)
    way, seconds = way[hits["note"]], seconds[hits["note"]]
    has_way = (hits["key"] >= 0) & (np.abs(way) >= 1) & np.isfinite(hits["aim_error"])
    is_jump = has_way & (np.abs(way) >= JUMP_RADII) & (seconds <= JUMP_S)
    shown, what = (is_jump, "jumps") if is_jump.sum() >= 20 else (has_way, "moves")
    off = (hits["aim_x"] + 1j * hits["aim_y"])[shown] / np.exp(1j * np.angle(way[shown]))
    along = "← short   along the jump (radii)   too far →"
    title = f"Where {len(off):,} {what} landed"
    ax = style.axes(ax, title, along, "← right   across (radii)   left →", inches=(5.4, 5))
    mean = mean_interval(off.real)
    if mean is None:
        return style.say(ax, "Too few presses came after a move")
    ax.add_patch(Circle((0, 0), 1, facecolor=f"{style.WINDOW}22", edgecolor=style.GREY))
    reach = min(max(1.5, 1.1 * np.abs(off).max()), 3)
    is_outside = np.abs(off) > 1
    for rows, marker, colour in ((~is_outside, ".", style.HIT), (is_outside, "x", style.MISS)):
        x, y = np.clip([off[rows].real, -off[rows].imag], -0.97 * reach, 0.97 * reach)
        label = f"{'inside' if marker == '.' else 'outside'}: {rows.sum():,}"
        ax.plot(x, y, marker, color=colour, alpha=0.4 if len(x) > 100 else 0.9, label=label)
    centre, words = (mean.value, -off.imag.mean()), f"mean {mean:+z.2f}"
    ax.plot(*centre, "P", color=style.TREND, markersize=11, mec="k", label=words)
    ax.annotate("", (-1.05, 0), (-reach, 0), arrowprops={"arrowstyle": "-|>", "color": style.GREY})
    ax.axvline(0, color=style.GREY, linewidth=0.6)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.legend(loc="upper right", fontsize="small", framealpha=0.8)
    return ax


def _aimed(play: Play) -> Result:
    result = as_result(play)
    if not result.rules.aims:
        raise RhythmLabError(f"Nobody aims under {result.rules.name}. Give a play of circles.")
    return result


def _draw_object(ax: Axes, target: Target, radius: float, label: str, colour: str) -> None:
    """Its head with its number. A slider's body is a row of circles along its path."""
    if target.curve:
        path = np.array([target.on_curve(share) for share in np.linspace(0, 1, 40)])
        for place in path:
            ax.add_patch(Circle((place.real, place.imag), radius, color="#f0f0f0", zorder=0))
        ax.plot(path.real, path.imag, "--", color=colour, linewidth=1)
    x, y = target.head.real, target.head.imag
    ax.add_patch(Circle((x, y), radius, facecolor=f"{colour}20", edgecolor=colour, linewidth=1.5))
    ax.text(x, y, label, color=colour, ha="center", va="center", fontsize="large", weight="bold")

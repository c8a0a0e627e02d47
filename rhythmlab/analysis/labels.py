"""The words, colours and templates that the cards, the plots and the report share."""

import math
from pathlib import Path
from typing import Any

from rhythmlab.analysis.comparable import reflection_of
from rhythmlab.chart.music_data import clock_text
from rhythmlab.files import templates
from rhythmlab.judging import Result

COLOURS = {"hit": "#0072b2", "window": "#56b4e9", "miss": "#d55e00", "trend": "#e69f00"}
"""From Okabe and Ito's palette, which the colour-blind can tell apart."""
PAGE_FONTS = "var(--jp-content-font-family, system-ui), sans-serif"
MEANINGS = {
    "Longest combo": "The most hits in a row. osu! also adds to the combo during a hold.",
    "The one hit": "The press less its note. Negative is early.",
    "Mean error": "The average of each hit less its note. Negative is early. Misses do not count.",
    "Median error": "Half of your hits were earlier than this. A few wild hits do not move it.",
    "Largest error": "The hit that was furthest from its note.",
    "Spread (SD)": "About two hits in three lie this close to your mean. No offset changes it.",
    "Unstable rate": "Ten times the spread, as osu! shows it. Lower is steadier.",
    "With the tails put back": "An estimate that includes the presses too far off to be hits.",
    "Key-down time": "How long you keep a key down for a tap (the median).",
    "Aim error": "How far from a circle's centre you press (the median). Over 1 is outside it.",
    "Combo breaks": "Your misses and slider breaks, by cause. rl.plots.miss shows each one.",
    "ratio": "How many of the best grade you earned for each one of the second best.",
}
"""What each figure of the card means."""


def name_of(result: Result) -> str:
    """The song and its difficulty."""
    chart = result.replay.chart
    return f"{chart.title} [{chart.name}]" if chart.name else chart.title


def describe(result: Result) -> str:
    """Who played, and under what conditions."""
    replay = result.replay
    parts = [
        "Simulated play" if replay.simulated else "",
        replay.player or "",
        f"{result.rules.name} rules",
        reflection_of(replay.chart),
        f"offset {result.offset_ms:+g} ms" if result.offset_ms else "",
        f"rate {replay.rate:g}" if replay.rate != 1 else "",
        f"ended at {clock_text(replay.ended_at)}" if replay.ended_at is not None else "",
        "{:.0f} to {:.0f} s only".format(*replay.section) if replay.section else "",
    ]
    return " · ".join(filter(None, parts))


def moment_of(hit: dict[str, Any]) -> float:
    """When a row of the `hits` of a play of circles went wrong, or else when it was due."""
    return float(hit["time"] if math.isnan(hit["lost_at"]) else hit["lost_at"])


def name_of_note(result: Result, row: int) -> str:
    """A row of the `hits` of a play of circles, such as "Slider break at 0:45.28: note lock"."""
    hit = {name: column[row] for name, column in result.columns.items()}
    what = "slider break" if hit["slider_break"] and hit["verdict"] != "miss" else hit["verdict"]
    name = f"{what.capitalize()} at {clock_text(moment_of(hit), decimals=2)}"
    return f"{name}: {hit['cause']}" if hit["cause"] else name


def accuracy_text(result: Result) -> str:
    """The accuracy, or "no notes" if nothing could be scored."""
    return f"{result.accuracy:.2%}" if len(result.played_notes) else "no notes"


def render(template: str, **values: Any) -> str:
    """Fill in one of the templates."""
    shared = {"show": _show, "clock": clock_text, "colours": COLOURS, "fonts": PAGE_FONTS}
    return templates.render(Path(__file__).parent / "templates" / template, **shared, **values)


def _show(value: Any, spec: str = "", unit: str = "") -> str:
    """A number or an estimate as text, with a dash for one that does not exist."""
    return "–" if value is None or value != value else f"{value:{spec}}{unit}"

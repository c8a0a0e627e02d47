"""The words and colours that the card, the plots and the report share."""

from rhythmlab.judging import Result

COLOURS = {"hit": "#0072b2", "window": "#56b4e9", "miss": "#d55e00", "trend": "#e69f00"}
"""From Okabe and Ito's palette, which the colour-blind can tell apart."""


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
        f"offset {result.offset_ms:+g} ms" if result.offset_ms else "",
        f"rate {replay.rate:g}" if replay.rate != 1 else "",
        "{:.0f} to {:.0f} s only".format(*replay.section) if replay.section else "",
    ]
    return " · ".join(filter(None, parts))

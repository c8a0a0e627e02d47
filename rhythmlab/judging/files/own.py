"""Our own replay files: versioned JSON with the chart inside."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import numpy as np

from rhythmlab.chart import Chart, chart_from_dict, chart_to_dict, load_charts
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.rules import Rules
from rhythmlab.saving import write_atomically

FORMAT, VERSION = "rhythmlab replay", 1
DETAILS = ("player", "offset_ms", "rate", "played_at", "simulated", "recorded_counts", "section")


class OtherJson(RhythmLabError):
    """A sound JSON file that holds something else, such as settings."""


def write(replay: Replay, path: Path) -> None:
    """Write a replay whole, or not at all."""
    write_atomically(path, to_bytes(replay))


def to_bytes(replay: Replay) -> bytes:
    """The contents of a replay's file."""
    releases = map(_or_null, replay.release.tolist())
    document = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(replay, name) for name in DETAILS},
        "link": {name: _or_null(value) for name, value in replay.link.items()},
        "rules": asdict(replay.rules),
        "presses": list(zip(replay.time.tolist(), replay.lane.tolist(), releases, strict=True)),
        "chart": chart_to_dict(replay.chart),
    }
    return json.dumps(document, separators=(",", ":")).encode()


def read(data: bytes, chart: Chart | Path | None) -> Replay:
    """A replay from its file's bytes. `chart` stands in for the stored one, to bring its audio."""
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise RhythmLabError(
            "is not a whole replay. Give a .json that rhythmlab saved, or osu!'s .osr.",
            line=getattr(error, "lineno", None),
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        kind = RhythmLabError if b'"presses"' in data else OtherJson
        raise kind("is JSON, but not a replay. Give a file that rhythmlab saved.")
    try:
        if (version := document["version"]) not in range(1, VERSION + 1):
            raise RhythmLabError(
                f"is in format version {version!r:.20}, which this release does not know. "
                "Upgrade rhythmlab."
            )
        stored = chart_from_dict(document["chart"])
        return Replay.from_presses(
            stored if chart is None else _same_as(stored, chart),
            document["presses"],
            rules=Rules(**document["rules"]),
            **{name: document[name] for name in (*DETAILS, "link")},
        )
    except (KeyError, TypeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise RhythmLabError(f"is damaged: {cause}. Use another copy.") from error


def _same_as(stored: Chart, source: Chart | Path) -> Chart:
    def notes(chart: Chart) -> np.ndarray:
        return np.array([chart.time, chart.end, chart.lane])

    for chart in [source] if isinstance(source, Chart) else load_charts(source):
        alike = len(chart) == len(stored) and chart.lanes == stored.lanes
        if alike and np.allclose(notes(chart), notes(stored), rtol=0, atol=1e-6, equal_nan=True):
            return chart
    raise RhythmLabError(
        f"was played on {stored.title!r}, whose notes differ from those of {source}. "
        "Leave chart= out to use the chart inside the replay."
    )


def _or_null(number: float) -> float | None:
    return number if math.isfinite(number) else None

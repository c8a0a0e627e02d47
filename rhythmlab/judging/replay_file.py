"""Our own replay files: versioned JSON with the chart inside."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path

import orjson

import rhythmlab.chart
from rhythmlab.chart import Chart
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules import Rules
from rhythmlab.saving import write_atomically

FORMAT, VERSION = "rhythmlab replay", 1
DETAILS = (
    "player",
    "offset_ms",
    "rate",
    "link",
    "played_at",
    "simulated",
    "recorded_counts",
    "section",
)


def save_replay(replay: Replay, path: Path) -> Path:
    """Write a replay whole, or not at all."""
    presses = zip(replay.time.tolist(), replay.lane.tolist(), replay.release.tolist(), strict=True)
    document = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(replay, name) for name in DETAILS},
        "rules": asdict(replay.rules) | {"grades": [list(grade) for grade in replay.rules.grades]},
        "presses": list(presses),
        "chart": rhythmlab.chart.chart_to_dict(replay.chart),
    }
    write_atomically(path, orjson.dumps(document, default=dict, option=orjson.OPT_SERIALIZE_NUMPY))
    return path


def load_replay(
    path: str | PathLike[str], chart: Chart | str | PathLike[str] | None = None
) -> Replay:
    """Open a saved replay."""
    document = orjson.loads(Path(path).read_bytes())
    return Replay.from_presses(
        rhythmlab.chart.chart_from_dict(document["chart"]),
        document["presses"],
        rules=Rules(**document["rules"]),
        **{name: document[name] for name in DETAILS},
    )

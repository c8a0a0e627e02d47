"""What have I played? Many plays as a table. pandas is loaded only when a table is made."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.analysis.library import Record, Sources, find_plays, read_plays, warn_of
from rhythmlab.analysis.library.files import Detail
from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Judgment, Result

if TYPE_CHECKING:
    import pandas as pd

Charts = Chart | str | PathLike[str] | None
"""Where the charts of .osr files are, if not beside them or in osu!'s Songs folder."""

TIMING = ("mean_ms", "low_ms", "high_ms", "median_ms", "sd_ms", "unstable_rate", "relative_error")
RECORDED = ("recorded_accuracy", "recorded_combo", "recorded_misses")
COLUMNS = (
    *("played_at", "player", "title", "difficulty", "rules", "rate", "offset_ms", "section"),
    *("simulated", "accuracy", "max_combo", "hits", "misses", *TIMING, *RECORDED),
    *("full", "conditions", "chart", "task", "file"),
)
_BEFORE_JUDGMENT = ("player", "title", "simulated")
_AFTER_JUDGMENT = ("full", "conditions", "task", "file")
HIT_COLUMNS = ("play", *_BEFORE_JUDGMENT, *Judgment._fields, "timed_hit", *_AFTER_JUDGMENT)


def history(
    folder: Sources = None, *, chart: Charts = None, player: str | None = None
) -> "pd.DataFrame":
    """A row per play, oldest first: your own plays, or those in a folder and its subfolders.

    A file that cannot be read is left out with a warning, and costs only itself. With `player`,
    only that player's plays are listed, and those that name nobody count as theirs.
    """
    return play_table(record.row for record in _read(folder, None, chart, player))


def hit_table(
    folder: Sources = None, *, chart: Charts = None, player: str | None = None
) -> "pd.DataFrame":
    """A row per judgment of every play: `Result.hits`' columns, and which play it belongs to."""
    import pandas as pd

    records = _read(folder, judgment_columns, chart, player)
    plays = [hit_columns(record, number) for number, record in enumerate(records)]
    if not plays:
        return pd.DataFrame(columns=list(HIT_COLUMNS))
    return pd.DataFrame({name: np.concatenate([p[name] for p in plays]) for name in HIT_COLUMNS})


def judgment_columns(result: Result) -> dict[str, NDArray[Any]]:
    """The `detail` that `hit_columns` needs."""
    columns = result.columns
    is_timed = np.isin(columns["note"], result.error_notes) & (columns["part"] != "release")
    return columns | {"timed_hit": is_timed & ~np.isnan(columns["error_ms"])}


def hit_columns(record: Record, number: int) -> dict[str, NDArray[Any]]:
    """One play's part of `hit_table`."""
    size = len(record.detail["note"])
    columns = record.detail | {"play": np.full(size, number)}
    for name in (*_BEFORE_JUDGMENT, *_AFTER_JUDGMENT):
        value = record.row[name]
        columns[name] = np.array([value], object if isinstance(value, str) else None).repeat(size)
    return {name: columns[name] for name in HIT_COLUMNS}


def play_table(rows: Iterable[dict[str, Any]]) -> "pd.DataFrame":
    """Records' rows as a table, with `played_at` in this computer's time zone."""
    import pandas as pd

    types = dict.fromkeys(["accuracy", *TIMING, *RECORDED], float) | {
        "full": bool,
        "simulated": bool,
    }
    table = pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(types)
    when = pd.to_datetime(table.played_at, utc=True, format="ISO8601", errors="coerce")
    return table.assign(played_at=when.dt.tz_convert("tzlocal()"))


def as_history(
    plays: "pd.DataFrame | Sources", needs: Iterable[str] = ("sd_ms",)
) -> "pd.DataFrame":
    """A table from `history` as it is, or the history of any plays."""
    import pandas as pd

    if not isinstance(plays, pd.DataFrame):
        return history(plays)
    if missing := {"player", "task", "full", "simulated", "conditions", *needs} - {*plays.columns}:
        raise RhythmLabError(
            f"This table has no column {min(missing)!r}. Pass the folder of plays, or rows of its "
            f"rl.{'hit_table' if 'error_ms' in needs else 'history'} with all their columns."
        )
    return plays.fillna({"conditions": ""})  # A table that was read back from CSV has NaN for "".


def _read(
    sources: Sources, detail: Detail | None, chart: Charts, player: str | None
) -> list[Record]:
    left_out: list[str] = []
    records = read_plays(
        find_plays(sources), left_out.append, detail=detail, chart=chart, player=player
    )
    warn_of(left_out)
    return records

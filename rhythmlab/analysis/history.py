"""A folder of plays: saving each one as it ends, and listing them all.

The game imports this when a song ends, so pandas is loaded only by the functions that need it.
"""

import re
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.analysis.rejudging import as_result
from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.judging import Judgment, Replay, Result, load_replay
from rhythmlab.judging.files.own import OtherJson
from rhythmlab.reading import as_path

if TYPE_CHECKING:
    import pandas as pd

Source = str | PathLike[str] | Replay | Result
Sources = Source | Iterable[Source] | None
"""A folder, a file, a play, or a list of these. None is the folder of your own plays."""

REPORT_FORMAT = "rhythmlab analysis"
MOST_IN_FULL = 3
"""A report on more plays than this has only their figures, unless `full` is asked for."""
TIMING = ("mean_ms", "low_ms", "high_ms", "median_ms", "sd_ms", "unstable_rate")
COLUMNS = (
    *("played_at", "player", "title", "difficulty", "rules", "rate", "offset_ms", "section"),
    *("simulated", "accuracy", "max_combo", "hits", "misses", *TIMING, "file"),
)
HIT_COLUMNS = ("play", "player", "title", "simulated", *Judgment._fields, "file")


class Loaded(NamedTuple):
    """A judged play, with where it came from."""

    result: Result
    player: str
    """The name in the replay; else "you" for your own plays, a subfolder's name, or ""."""
    file: str


def plays_folder() -> Path:
    """Where finished plays are saved."""
    return home() / "plays"


def save_play(replay: Replay) -> Path:
    """Save a play, whole or not at all, under a name that no other play has."""
    if replay.played_at is None:
        now = datetime.now().astimezone()
        replay = replace(replay, played_at=now.isoformat(timespec="milliseconds"))
    return replay.save(plays_folder() / f"{unique_name(replay.chart.title)}.json")


def unique_name(title: str) -> str:
    """A file's name, less the suffix, that sorts by time and that any system can store."""
    words = "-".join(re.findall(r"\w+", title.lower()))[:40] or "play"
    return f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{words}_{uuid.uuid4().hex[:12]}"


def history(folder: Sources = None) -> "pd.DataFrame":
    """A row per play, oldest first: your own plays, or those in a folder and its subfolders.

    A file that cannot be read is left out with a warning, and costs only itself.
    """
    return play_table(play_row(play) for play in load_plays(folder))


def hit_table(folder: Sources = None) -> "pd.DataFrame":
    """A row per judgment of every play: play, player, title, file, and `Result.hits`' columns."""
    import pandas as pd

    plays = [hit_columns(play, number) for number, play in enumerate(load_plays(folder))]
    if not plays:
        return pd.DataFrame(columns=list(HIT_COLUMNS))
    return pd.DataFrame({name: np.concatenate([p[name] for p in plays]) for name in HIT_COLUMNS})


def hit_columns(play: Loaded, number: int) -> dict[str, NDArray[Any]]:
    """One play's part of `hit_table`."""
    replay, size = play.result.replay, len(play.result.rows)
    texts = {"player": play.player, "title": replay.chart.title, "file": play.file}
    columns = {name: np.array([text], object).repeat(size) for name, text in texts.items()}
    columns |= {"play": np.full(size, number), "simulated": np.full(size, replay.simulated)}
    columns |= play.result.columns
    return {name: columns[name] for name in HIT_COLUMNS}


def play_row(play: Loaded) -> dict[str, Any]:
    """One play's row of `history`, as plain values."""
    result, replay = play.result, play.result.replay
    figures = dict(result.summary())
    figures["low_ms"], figures["high_ms"] = figures["mean_ci_ms"] or (None, None)
    figures |= {
        "played_at": replay.played_at,
        "player": play.player,
        "title": replay.chart.title,
        "difficulty": replay.chart.name,
        "rules": result.rules.name,
        "rate": replay.rate,
        "offset_ms": result.offset_ms,
        "section": "{:.1f} to {:.1f} s".format(*replay.section) if replay.section else "",
        "simulated": replay.simulated,
        "file": play.file,
    }
    return {name: figures[name] for name in COLUMNS}


def play_table(rows: Iterable[dict[str, Any]]) -> "pd.DataFrame":
    """Rows from `play_row` as a table, oldest first, with `played_at` in UTC."""
    import pandas as pd

    table = pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(dict.fromkeys(TIMING, float))
    when = pd.to_datetime(table.played_at, utc=True, format="ISO8601", errors="coerce")
    return table.assign(played_at=when).sort_values("played_at", kind="stable", ignore_index=True)


def _warn(error: RhythmLabError) -> None:
    warnings.warn(f"Left out {error}", stacklevel=2)


def load_plays(
    sources: Sources = None,
    chart: Chart | str | PathLike[str] | None = None,
    on_error: Callable[[RhythmLabError], None] = _warn,
) -> Iterator[Loaded]:
    """Each play judged as it was played, one at a time. `chart` is for .osr files."""
    for source, owner, is_named in with_progress(list(_expand(sources)), "plays"):
        if not isinstance(source, Path):
            result = as_result(source)
            yield Loaded(result, result.replay.player or "", "")
            continue
        try:
            result = as_result(load_replay(source, chart if _is(source, ".osr") else None))
        except RhythmLabError as error:
            is_stray = isinstance(error, OtherJson) and not is_named
            if not (is_stray or is_report(source)):
                on_error(error)
        else:
            owner = "you" if source.absolute().parent == plays_folder() else owner
            yield Loaded(result, result.replay.player or owner, str(source))


def is_report(file: Path) -> bool:
    """Whether this is one of our own JSON reports, which may well lie among the plays."""
    try:
        with file.open("rb") as opened:
            return REPORT_FORMAT.encode() in opened.read(40)
    except OSError:
        return False


def _is(path: Path, *suffixes: str) -> bool:
    return path.suffix.lower() in suffixes


def _expand(sources: Sources) -> Iterator[tuple[Path | Replay | Result, str, bool]]:
    """Each play or file, whose folder it lies in, and whether the user named it."""
    if sources is None:
        sources = [plays_folder()] if plays_folder().is_dir() else []
    many = isinstance(sources, Iterable) and not isinstance(sources, str)
    for source in sources if many else [sources]:  # type: ignore[union-attr]
        if not isinstance(source, str | PathLike):
            yield source, "", True  # type: ignore[misc]
        elif (place := as_path(source)).is_dir():
            yield from ((file, owner, False) for file, owner in _search(place))
        elif place.exists() or many:
            yield place, "", True
        else:
            raise RhythmLabError("there is no such file or folder. Check its name.", source)


def _search(folder: Path) -> Iterator[tuple[Path, str]]:
    """The files that may be plays, each with the subfolder that a class's file lies in."""
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        # Jupyter keeps copies in .ipynb_checkpoints, and macOS adds files named ._x.
        is_hidden = any(part[0] == "." for part in parts)
        is_settings = re.fullmatch(r"settings(-damaged-\w+)?", file.stem)
        if _is(file, ".json", ".osr") and not (is_hidden or is_settings):
            owner = parts[0] if len(parts) > 1 else ""
            yield file, folder.resolve().name if owner == "plays" else owner

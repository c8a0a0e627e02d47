"""How did my class do? The tables of `history` and `hit_table`, by player."""

from collections.abc import Iterable
from pathlib import PurePath

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rhythmlab.analysis.stats.estimate import Floats

MEASURES = ["accuracy", "mean_ms", "sd_ms"]


def who(table: pd.DataFrame) -> "pd.Series[str]":
    """Each row's player. A play that names nobody stands for itself, under its file's name."""
    stems = {file: PurePath(file).stem or "unnamed" for file in table.file.unique()}
    return table.player.where(table.player != "", table.file.map(stems))


def by_player(plays: pd.DataFrame) -> pd.DataFrame:
    """A row per player of a `history` table: the means of `MEASURES`, plays, simulated."""
    players = plays.groupby(who(plays))
    return players[MEASURES].mean().assign(plays=players.size(), simulated=players.simulated.all())


def class_means(plays: pd.DataFrame) -> pd.DataFrame:
    """The group's mean of each measure with a 95% interval, each player counting once."""
    from scipy.special import stdtrit

    players = by_player(plays)[MEASURES].astype(float)
    mean, reach = players.mean(), stdtrit(players.count() - 1, 0.975) * players.sem()
    columns = {"players": players.count(), "mean": mean, "low": mean - reach, "high": mean + reach}
    return pd.DataFrame(columns)


def errors_by_player(hits: pd.DataFrame) -> list[tuple[str, Floats]]:
    """Each player of a `hit_table`, with the errors of their hits in ms."""
    errors = hits.error_ms.where((hits.part != "release") & (hits.verdict != "miss"))
    return [(str(name), own.dropna().to_numpy(float)) for name, own in errors.groupby(who(hits))]


def pooled_errors(
    errors: Iterable[tuple[str, Floats]],
) -> tuple[Floats, dict[str, NDArray[np.int64]]]:
    """Bin edges in ms that suit everyone, and each player's counts in them over all their plays."""
    plays = list(errors)
    sizes = np.abs(np.concatenate([[1.0], *(own for _, own in plays)]))
    reach = 25 * np.ceil(np.quantile(sizes, 0.999) / 25 + 1e-9)
    # Some games stamp whole milliseconds: bins a whole number wide hold equally many of those.
    edges = (np.arange(-25, 27) - 0.5) * reach / 25
    counts: dict[str, NDArray[np.int64]] = {}
    for name, own in plays:
        counts[name] = np.histogram(own, edges)[0] + counts.get(name, 0)
    return edges, counts

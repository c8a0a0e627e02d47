"""A play as data: a chart, and the raw stamps of every press and release."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import Chart
from rhythmlab.chart.formats import READERS
from rhythmlab.chart.model import require_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.rules.rules import Rules
from rhythmlab.judging.targets import LONGEST_S, check_timing
from rhythmlab.reading import as_path

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """Presses by time, as read-only columns. Stamps are raw song seconds: no offset is off them."""

    chart: Chart
    time: NDArray[np.float64]
    lane: NDArray[np.int64]
    release: NDArray[np.float64]
    """When each key came up. NaN if it never did, or if that was not recorded."""
    rules: Rules
    """The rules that it was played under."""
    player: str | None = None
    offset_ms: float = 0.0
    rate: float = 1.0
    link: Mapping[str, float] = field(default_factory=dict)
    """Figures on the quality of the link between the browser and the kernel."""
    played_at: str | None = None
    """ISO 8601 text."""
    simulated: bool = False
    recorded_counts: Mapping[str, int] | None = None
    """The counts that another game wrote in its replay file. They never enter our verdicts."""
    section: tuple[float, float] | None = None
    """In practice, only notes with `start <= time < end` are judged."""

    def __post_init__(self) -> None:
        for name, (convert, what) in _DETAILS.items():
            value = getattr(self, name)
            try:
                vars(self)[name] = convert(value)
            except (TypeError, ValueError, AttributeError, OverflowError) as error:
                raise RhythmLabError(f"A replay's {name} is {what}, not {value!r:.60}.") from error
        check_timing(self.offset_ms, self.rate)
        vars(self)["rules"] = resolve(self.rules, self.chart)

    @classmethod
    def from_presses(
        cls, chart: Chart, presses: "Iterable[Sequence[Any]] | pd.DataFrame", **details: Any
    ) -> Self:
        """A replay from rows of (time, lane) or (time, lane, release), in any order.

        >>> Replay.from_presses(Chart.from_notes([2.0]), [(3.25, 1, 3.75), (2.0, 0)]).inputs()
        [(2.0, 0, True), (3.25, 1, True), (3.75, 1, False)]
        """
        require_chart(chart)
        time, lane, release = _columns(presses)
        faults = {
            "its time is not a number of seconds": ~(np.abs(time) <= LONGEST_S),
            f"the chart's lanes are 0 to {chart.lanes - 1}": ~(
                (lane >= 0) & (lane < chart.lanes) & (lane == np.floor(lane))
            ),
            "its release must be a time in the song, at or after the press": (release < time)
            | (release > LONGEST_S),
        }
        for cause, wrong in faults.items():
            if wrong.any():
                row = int(wrong.argmax())
                raise RhythmLabError(
                    f"Press {row + 1} (time {time[row]:g}, lane {lane[row]:g}) is wrong: {cause}."
                )
        order = np.argsort(time, kind="stable")
        columns = time[order], lane[order].astype(np.int64), release[order]
        for column in columns:
            column.flags.writeable = False
        details.setdefault("rules", None)
        return cls(chart, *columns, **details)

    @classmethod
    def from_inputs(
        cls, chart: Chart, inputs: Iterable[tuple[float, int, bool]], **details: Any
    ) -> Self:
        """A replay from (time, lane, down) as a judge was given them."""
        presses: list[list[float]] = []
        down_in: dict[int, list[list[float]]] = {}
        for time, lane, down in sorted(inputs, key=lambda event: event[0]):
            if down:
                presses.append([time, lane, math.nan])
                down_in.setdefault(lane, []).append(presses[-1])
            elif down_in.get(lane):
                down_in[lane].pop()[2] = time
        return cls.from_presses(chart, presses, **details)

    @property
    def presses(self) -> "pd.DataFrame":
        """A row per press, by time: time, release, lane."""
        import pandas as pd

        return pd.DataFrame({"time": self.time, "release": self.release, "lane": self.lane})

    def inputs(self) -> list[tuple[float, int, bool]]:
        """Every press and release as (time, lane, down), in the order in which they happened."""
        return list(self.each_input())

    def each_input(self) -> Iterator[tuple[float, int, bool]]:
        """As `inputs`, one at a time."""
        stamps = np.column_stack([self.time, self.release]).ravel()
        order = np.argsort(stamps, kind="stable")[: np.count_nonzero(~np.isnan(stamps))]
        lanes, down = self.lane[order // 2], order % 2 == 0
        return zip(stamps[order].tolist(), lanes.tolist(), down.tolist(), strict=True)

    def never_released(self) -> set[tuple[float, int]]:
        """The (time, lane) of each press that has no release."""
        unknown = np.isnan(self.release)
        return set(zip(self.time[unknown].tolist(), self.lane[unknown].tolist(), strict=True))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write versioned JSON with the chart inside, but not its audio. Returns the path."""
        from rhythmlab.judging.files import own

        file = as_path(path)
        if file.suffix.lower() in (".osr", *READERS):
            raise RhythmLabError("is not a name for our replays. End it in .json.", path)
        own.write(self, file)
        return file

    def __repr__(self) -> str:
        who = "" if self.player is None else f" by {self.player!r}"
        kind = "Simulated replay" if self.simulated else "Replay"
        return f"<{kind} of {self.chart.title!r}{who}: {len(self.time)} presses>"


def _section(section: Any) -> tuple[float, float]:
    start, end = (min(max(float(time), -LONGEST_S), LONGEST_S) for time in section)
    if not start <= end:
        raise ValueError("it ends before it starts")
    return start, end


def _figures(link: Any) -> dict[str, float]:
    return {str(name): math.nan if x is None else float(x) for name, x in (link or {}).items()}


def _or_none(convert: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda value: None if value is None else convert(value)


_DETAILS: dict[str, tuple[Callable[[Any], object], str]] = {
    "player": (_or_none(str), "text"),
    "offset_ms": (float, "a number"),
    "rate": (float, "a number"),
    "link": (_figures, "a mapping of numbers"),
    "played_at": (_or_none(str), "text"),
    "simulated": (bool, "True or False"),
    "recorded_counts": (_or_none(lambda c: {str(k): int(n) for k, n in c.items()}), "a mapping"),
    "section": (_or_none(_section), "(start, end) in seconds"),
}
"""How each detail is made plain, so that whatever a replay holds can be saved."""


def _columns(presses: Any) -> NDArray[np.float64]:
    """Times, lanes and releases, from rows, an array or a table such as `replay.presses`."""
    try:
        if hasattr(presses, "columns"):
            presses = presses.reindex(columns=["time", "lane", "release"]).to_numpy(dtype=float)
        if not (isinstance(presses, np.ndarray) and presses.shape[1:] == (3,)):
            presses = [(*row, math.nan) if len(row) == 2 else row for row in presses]
        return np.array(presses, dtype=float).reshape(len(presses), 3).T
    except (TypeError, ValueError, OverflowError) as error:
        raise RhythmLabError(
            "Write each press as numbers: (time, lane) or (time, lane, release)."
        ) from error

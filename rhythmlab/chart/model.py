"""A chart: which note falls when, in which lane. It never changes once made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rhythmlab.chart.music_data import MusicData

if TYPE_CHECKING:
    import pandas as pd

Stage = Literal["runner", "lanes", "drum"]


@dataclass(frozen=True)
class AudioFile:
    """A sound file on disk or inside an archive, read only when it is needed."""

    name: str
    read: Callable[[], bytes] = field(compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class Chart:
    """The hittable notes of a song, by time and then lane, as read-only columns."""

    time: NDArray[np.float64]
    """Seconds from the start of the audio."""
    lane: NDArray[np.int64]
    end: NDArray[np.float64]
    """When a hold ends, in seconds. NaN for a tap."""
    interval: NDArray[np.float64]
    """Beats from appearing to reaching the player. NaN leaves it to the note's kind."""
    kind: tuple[str, ...]
    """The name of a Note subclass, or a format's own word such as "roll". "" is the usual one."""
    lanes: int = 3
    stage: Stage = "runner"
    music_data: MusicData = field(default_factory=MusicData)
    title: str = "Untitled"
    artist: str = ""
    name: str = ""
    """The difficulty's name, which tells the charts of one song apart."""
    music: AudioFile | None = None
    sounds: tuple[tuple[float, AudioFile], ...] = ()
    """Key sounds to mix into the music, as (seconds, sound)."""
    mines: tuple[tuple[float, int], ...] = ()
    """Each mine as (seconds, lane), by time."""
    scroll: tuple[tuple[float, float], ...] = ()
    """Each change of scroll speed as (seconds, multiple of the usual speed), by time."""
    meta: Mapping[str, str | float] = field(default_factory=dict)
    """What rule sets need from the file: "format", "mode", "od", "rank", "level"."""

    @classmethod
    def from_notes(
        cls,
        time: ArrayLike,
        lane: ArrayLike = 0,
        end: ArrayLike = np.nan,
        interval: ArrayLike = np.nan,
        kind: str | Sequence[str] = "",
        **details: Any,
    ) -> Self:
        """A chart from columns in any order. One value stands for a whole column.

        >>> Chart.from_notes([2.0, 1.0], lane=[0, 1], title="Two").lane.tolist()
        [1, 0]
        """
        times = np.asarray(time, dtype=float)
        lanes = np.broadcast_to(np.asarray(lane, dtype=np.int64), times.shape)
        order = np.lexsort((lanes, times))

        def column(values: ArrayLike, dtype: type) -> NDArray[Any]:
            ordered = np.broadcast_to(np.asarray(values, dtype=dtype), times.shape)[order]
            ordered.flags.writeable = False
            return ordered

        details.setdefault("lanes", max(3, int(lanes.max(initial=0)) + 1))
        details.setdefault("stage", "runner" if details["lanes"] <= 3 else "lanes")
        return cls(
            column(times, float),
            column(lanes, np.int64),
            column(end, float),
            column(interval, float),
            tuple(column(kind, object)),
            **details,
        )

    def __len__(self) -> int:
        return len(self.time)

    @property
    def duration(self) -> float:
        """When the last note is over, in seconds."""
        return float(np.fmax(self.time, self.end).max(initial=0.0))

    @property
    def table(self) -> "pd.DataFrame":
        """A row per hittable note, by time: time, end (NaN unless a hold), lane, kind."""
        import pandas as pd

        columns = {"time": self.time, "end": self.end, "lane": self.lane, "kind": list(self.kind)}
        return pd.DataFrame(columns)

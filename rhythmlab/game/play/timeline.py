"""Song time, as a mapping from the loop's clock."""

from typing import NamedTuple


class Timeline(NamedTuple):
    """The loop's clock only goes forward. A retry or a seek makes a new timeline instead.

    >>> half_speed = Timeline(origin=10.0, rate=0.5)
    >>> half_speed.song_time(14.0), half_speed.loop_time(2.0)
    (2.0, 14.0)
    """

    origin: float
    """The loop time at which the audio starts."""
    rate: float = 1.0

    def song_time(self, loop_time: float) -> float:
        return (loop_time - self.origin) * self.rate

    def loop_time(self, song_time: float) -> float:
        return self.origin + song_time / self.rate

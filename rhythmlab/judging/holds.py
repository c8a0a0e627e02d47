"""How a hold counts. An object follows one hold from its head to its last judgment.

Times are whole microseconds. Each method that can end the hold returns an `Ending`.
"""

from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:
    from rhythmlab.judging.targets import Targets


class Ending(NamedTuple):
    """A hold's last judgment, with the error that it reports, if any."""

    verdict: str
    error: int | None = None


class Hold:
    """What every way of counting a hold shares."""

    once: ClassVar[bool] = False
    """The head has no judgment of its own: the whole hold gives one."""
    verdicts: ClassVar[tuple[str, ...]] = ()
    """Verdicts that it gives besides the grades and "miss"."""

    def __init__(self, targets: "Targets", note: int, head: str, head_error: int | None) -> None:
        self.targets, self.note, self.end = targets, note, targets.end[note]
        self.head, self.head_error = head, head_error
        self.down = head != "miss"
        self.deadline = self.end
        """Once this moment has passed, `expire` ends the hold."""

    def begin(self, now: int) -> Ending | None:
        """The head was pressed or missed."""
        return None if self.down else Ending("miss")

    def press(self, now: int) -> None:
        """The key went down again, and took no other note."""

    def release(self, now: int) -> Ending | None:
        """The key came up."""
        raise NotImplementedError

    def expire(self) -> Ending:
        """The deadline passed."""
        raise NotImplementedError


class Sustain(Hold):
    """The runner: keep the key down until the end is near. It may stay down for ever after."""

    def begin(self, now: int) -> Ending | None:
        # Wait a little past the end, so that an ordinary release has its error measured.
        self.deadline = self.end + self.targets.windows.late[self.targets.last_combo_grade]
        return super().begin(now)

    def release(self, now: int) -> Ending:
        windows, passing = self.targets.windows, self.targets.last_combo_grade
        if self.end - now <= windows.early[passing]:
            return Ending(windows.names[0], now - self.end)
        return Ending([*windows.names, "miss"][passing + 1], now - self.end)

    def expire(self) -> Ending:
        return Ending(self.targets.windows.names[0])


HOLDS: dict[str, type[Hold]] = {"sustain": Sustain, "as taps": Hold}

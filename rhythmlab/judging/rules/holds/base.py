"""What every way of counting a hold shares. Times are whole microseconds."""

from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:
    from rhythmlab.judging.targets import Lane


class Ending(NamedTuple):
    """A hold's last judgment, with the error that it reports, if any."""

    verdict: str
    error: int | None = None


class Hold:
    """Follows one hold from its head to its last judgment, which a method gives by returning it."""

    once: ClassVar[bool] = False
    """The head has no judgment of its own: the whole hold gives one."""
    verdicts: ClassVar[tuple[str, ...]] = ()
    """Verdicts that it gives besides the grades and "miss"."""

    def __init__(self, lane: "Lane", note: int, head: str, head_error: int | None) -> None:
        self.lane, self.windows, self.note = lane, lane.windows, note
        self.start, self.end, self.kind = lane.time[note], lane.end[note], lane.kind[note]
        self.head, self.head_error = head, head_error
        """The head's verdict, and its error unless nobody pressed it."""
        self.down = head != "miss"
        self.deadline = self.end
        """Once this moment has passed, `expire` ends the hold."""

    def begin(self) -> Ending | None:
        """The head was pressed or missed."""
        return None if self.down else Ending("miss", self.head_error if self.once else None)

    def press(self, now: int, took_a_note: bool) -> None:
        """The key went down again."""

    def release(self, now: int) -> Ending | None:
        """The key came up."""
        raise NotImplementedError

    def expire(self) -> Ending:
        """The deadline passed."""
        raise NotImplementedError

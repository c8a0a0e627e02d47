"""The player's side of a stage: what the notes travel toward, and what moves on a press."""

from abc import ABC, abstractmethod

from rhythmlab.engine import GameObject, Reaction
from rhythmlab.game.graphics.effects import Cross, Effect, Spark


class Avatar(GameObject, ABC):
    """The runner, a row of keys or a drum. All times here are loop times."""

    @abstractmethod
    def place(self, lane: int, progress: float) -> tuple[float, float]:
        """The point of a lane that lies this far along: 0 is off screen, and 1 is the target."""

    @abstractmethod
    def reaction(self, lane: int) -> Reaction:
        """The sound and the move of a press, which the browser plays before the kernel knows."""

    @abstractmethod
    def press(self, lane: int, time: float) -> None:
        """Start that same move."""

    @abstractmethod
    def release(self, lane: int, time: float) -> None:
        """Let the move finish."""

    def spark(self, lane: int, time: float, tag: str = "effect") -> Effect:
        """What a good hit leaves at the target."""
        return Spark(*self.place(lane, 1), time, tag)

    def mishaps(self, lane: int, time: float) -> list[Effect]:
        """What a miss leaves there."""
        return [Cross(*self.place(lane, 1), time)]

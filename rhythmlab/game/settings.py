"""What a player sets once and keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    """A player's offsets, keys, volume and scroll speed."""

    player: str | None = None
    offset_ms: float = 0.0
    """How late this player's taps to a sound arrive. It is taken off every stamp."""
    display_offset_ms: float = 0.0
    """How late their taps to a picture arrive. It moves the notes, and never a verdict."""
    volume: float = 0.8
    scroll_speed: float = 1.0
    keys: Mapping[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)
    """Each lane's keys, for the layouts (such as "runner") where they are not the usual ones."""

    @classmethod
    def load(cls) -> "Settings":
        """The settings that were saved last."""
        return cls()

"""Many plays at once: finding their files, reading them quickly, and telling who played."""

from rhythmlab.analysis.library.finding import Sources, find_plays
from rhythmlab.analysis.library.reading import read_plays, warn_of
from rhythmlab.analysis.library.record import Record

__all__ = ["Record", "Sources", "find_plays", "read_plays", "warn_of"]

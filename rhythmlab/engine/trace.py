"""A record of every call and event, for inspectors and tests."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Entry(NamedTuple):
    """One thing that the engine did."""

    frame: int
    phase: str
    what: str
    """update, final_update, draw; enter, stay, exit; posted, applied; created,
    deletion_requested, dead, freed; scene."""
    subject: object
    other: object = None


class Trace:
    """Hand one to a `Loop` to keep what it does in `entries`."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.frame = 0
        self.current_phase = "setup"

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """File what happens inside under `name`."""
        self.current_phase = name
        yield
        self.end_of_phase()

    def end_of_phase(self) -> None:
        """Override this to look at the scene between phases."""

    def record(self, what: str, subject: object, other: object = None) -> None:
        """Keep one entry."""
        self.entries.append(Entry(self.frame, self.current_phase, what, subject, other))


class NoTrace(Trace):
    """Keeps nothing, and so keeps no freed object alive."""

    def record(self, what: str, subject: object, other: object = None) -> None:
        pass

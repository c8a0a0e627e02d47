"""The error that every kind of bad input raises."""

from os import PathLike


class RhythmLabError(Exception):
    """Bad input. The message names the place, the cause and the cure.

    >>> print(RhythmLabError("'hop' is not a type. Write jump.", file="song.csv", line=3))
    song.csv, line 3: 'hop' is not a type. Write jump.
    """

    def __init__(
        self, message: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        line = None if self.line is None else f"line {self.line}"
        place = ", ".join(str(part) for part in (self.file, line) if part is not None)
        return f"{place}: {self.message}" if place else self.message

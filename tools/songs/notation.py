"""The notation of a line of music, which also says where the obstacles fall.

`|` ends a measure, and the steps of a measure share it equally. Spaces mean nothing.

    C5 F#4 Bb3   a pitch                     x   the whole chord, or a drum hit
    1 3 5 7 8    that degree of the chord    +   the same, softly
    -            the sound goes on           .   silence

A sound may carry an obstacle: `^` jump, `v` slide, `>` strike, `o` Ball or `*` Dart.
A `_` after that makes it a hold, for as long as the sound lasts.
"""

import re
from dataclasses import dataclass

OBSTACLES = {
    "^": ("jump", ""),
    "v": ("slide", ""),
    ">": ("strike", ""),
    "o": ("jump", "Ball"),
    "*": ("strike", "Dart"),
}
"""The type and the kind of note that each mark stands for."""

_STEP = re.compile(r"([A-G][#b]?\d|[13578x+.-])([\^v>o*]?)(_?)")
_CHORDS = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
}


@dataclass
class Step:
    """One sound of a line. Its place and length are in measures."""

    start: float
    length: float
    symbol: str
    obstacle: str
    held: bool


def read_line(line: str, measures: int) -> list[Step]:
    """The sounds of a line, which repeats until it fills `measures`.

    >>> [(step.start, step.length, step.obstacle) for step in read_line("C5^ - . E5", 1)]
    [(0.0, 0.5, '^'), (0.75, 0.25, '')]
    """
    bars = line.split("|")
    if measures % len(bars):
        raise ValueError(f"{len(bars)} measures do not go into {measures}: {line}")
    steps: list[Step] = []
    for number, bar in enumerate(bars * (measures // len(bars))):
        found = _STEP.findall(bar)
        if _STEP.sub("", bar).strip() or len(found) not in (1, 2, 3, 4, 6, 8, 12, 16):
            raise ValueError(f"a wrong sign, or a wrong number of steps, in: {bar}")
        for i, (symbol, obstacle, held) in enumerate(found):
            if symbol == "-":
                steps[-1].length += 1 / len(found)
            elif symbol != ".":
                start = number + i / len(found)
                steps.append(Step(start, 1 / len(found), symbol, obstacle, bool(held)))
    return steps


def pitches(symbol: str, chord: str, lowest: int) -> list[int]:
    """The MIDI pitches of a step. A chord's notes lie in the octave above `lowest`.

    >>> pitches("A4", "C", 60), pitches("5", "Dm", 36), pitches("x", "F", 60)
    ([69], [45], [65, 69, 60])
    """
    if symbol[0].isupper():
        note, octave = _split(symbol)
        return [note + 12 * (int(octave) + 1)]
    root, quality = _split(chord)
    intervals = _CHORDS[quality]
    if symbol.isdigit():
        degrees = dict(zip("1357", intervals, strict=False))
        return [lowest + (root - lowest) % 12 + degrees.get(symbol, 12)]
    return [lowest + (root + interval - lowest) % 12 for interval in intervals]


def mirrored(line: str) -> str:
    """The same tune with its jumps and slides exchanged, so that a repeat plays differently."""
    return line.translate(str.maketrans("^v", "v^"))


def _split(name: str) -> tuple[int, str]:
    """The semitones above C of the note that starts `name`, and the rest of it."""
    accidental = {"#": 1, "b": -1}.get(name[1:2], 0)
    return "C.D.EF.G.A.B".index(name[0]) + accidental, name[1 + abs(accidental) :]

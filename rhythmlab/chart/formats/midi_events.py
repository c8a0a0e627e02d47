"""The notes, tempos and metres in a Standard MIDI File.

Players pass over chunks and events that they do not know. mido refuses such files, and loses the
time before an unknown event, so the bytes are read here.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from rhythmlab.chart.source import ChartFile

NOTE_OFF, NOTE_ON, PROGRAM, PRESSURE = 0x80, 0x90, 0xC0, 0xD0
SYSTEM, ESCAPE, META = 0xF0, 0xF7, 0xFF
END_OF_TRACK, TEMPO, METRE, KEY = 0x2F, 0x51, 0x58, 0x59
_SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}


@dataclass
class Piece:
    """All tracks together. Times are ticks."""

    division: int
    """Ticks in a beat or, if negative, the frame rate and the ticks in a frame."""
    notes: list[list[int]] = field(default_factory=list)
    """Each as [start, end, pitch, velocity, channel]."""
    tempo: dict[int, float] = field(default_factory=dict)
    metres: list[float] = field(default_factory=list)
    """The quarter notes in a measure, for each time signature."""


def read_piece(file: ChartFile) -> Piece:
    """The piece in a .mid file."""
    data = file.data
    at = data.find(b"MThd", 0, 256)  # RIFF and MacBinary put a header of their own first.
    cut_short = file.error("is cut short, or not MIDI. Get a new copy.")
    if at < 0 or len(data) < at + 14:
        raise cut_short
    tracks_follow_each_other = data[at + 9] == 2
    tracks_left = int.from_bytes(data[at + 10 : at + 12])
    piece, tick = Piece(int.from_bytes(data[at + 12 : at + 14], signed=True)), 0
    at += 8 + int.from_bytes(data[at + 4 : at + 8])
    while tracks_left > 0 or data.startswith(b"MTrk", at):
        name, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8])
        body = data[at + 8 : at + 8 + size]
        if len(name) < 4 or (len(body) < size and not body.endswith(b"\xff\x2f\0")):
            raise cut_short
        at += 8 + size
        if name != b"MTrk":
            file.fault(f"the unknown chunk {name.decode('latin_1')!r} is passed over.")
            continue
        try:
            tick = _read_track(file, body, piece, tick if tracks_follow_each_other else 0)
        except IndexError:
            raise cut_short from None
        tracks_left -= 1
    return piece


def _read_track(file: ChartFile, data: bytes, piece: Piece, tick: int) -> int:
    """Add a track that starts at `tick` to `piece`, and give the tick at which it ends."""
    sounding: dict[tuple[int, int], deque[list[int]]] = defaultdict(deque)
    at = running = 0
    while at < len(data):
        delta, at = _variable_number(data, at)
        tick, status = tick + delta, data[at]
        if status < 0x80:  # Running status: the event has the same type as the one before.
            status = running
        else:
            at += 1
        kind, channel = status & 0xF0, status & 0x0F
        if not status:
            raise file.error("has an event of no type. Export it again.")
        if kind in (NOTE_ON, NOTE_OFF):
            pitch, velocity = min(data[at], 127), min(data[at + 1], 127)
            if kind == NOTE_ON and velocity:
                piece.notes.append([tick, tick, pitch, velocity, channel])
                sounding[channel, pitch].append(piece.notes[-1])
            elif held := sounding[channel, pitch]:
                held.popleft()[1] = tick
        if kind != SYSTEM:
            running, at = status, at + (1 if kind in (PROGRAM, PRESSURE) else 2)
        elif status == META:
            meta_type = data[at]
            if meta_type == END_OF_TRACK:
                break
            size, at = _variable_number(data, at + 1)
            _read_meta(file, meta_type, data[at : at + size], piece, tick)
            at += size
        elif status in (SYSTEM, ESCAPE):
            at = sum(_variable_number(data, at))
        else:
            at += _SYSTEM_DATA_BYTES.get(status, 0)
    for held in sounding.values():
        for note in held:
            note[1] = tick
    return tick


def _read_meta(file: ChartFile, meta_type: int, data: bytes, piece: Piece, tick: int) -> None:
    if meta_type == TEMPO:
        if len(data) >= 3 and (microseconds := int.from_bytes(data[:3])):
            piece.tempo[tick] = 60e6 / microseconds
        else:
            file.fault(f"the impossible tempo at tick {tick} is passed over.")
    elif meta_type == METRE and len(data) >= 2:
        piece.metres.append(4 * data[0] / 2 ** data[1])
    elif meta_type == KEY and (len(data) != 2 or 7 < data[0] < 256 - 7 or data[1] > 1):
        file.fault(f"the impossible key signature at tick {tick} is passed over.")


def _variable_number(data: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes with seven bits each, and where the next thing starts."""
    number = 0
    for end in range(at + 1, at + 5):
        number = number << 7 | data[end - 1] & 0x7F
        if data[end - 1] < 0x80:
            return number, end
    raise IndexError

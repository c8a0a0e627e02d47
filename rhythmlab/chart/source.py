"""What a reader is handed: one chart file, with a way to the sounds beside it."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rhythmlab.chart.columns import Lanes, NoteError
from rhythmlab.chart.covers import find_cover
from rhythmlab.chart.model import AudioFile, Chart
from rhythmlab.chart.music_data import checked_tempo
from rhythmlab.chart.overlaps import without_overlaps
from rhythmlab.chart.places import Archive, Disk
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.reading import CODE_PAGES, decode

MAX_NOTES = 1_000_000
MAX_CHANGES = 500_000
MAX_CHARTS = 1000
MAX_HOURS = 48
MAIN_BPM = (0.99, 10_001)
"""The tempo that a song spends most of its time in lies between these."""
AUDIO_SUFFIXES = (".ogg", ".wav", ".mp3", ".flac", ".oga", ".opus", ".m4a", ".aac", ".aiff")
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


KeySound = tuple[float, str, float]
"""When it starts in seconds, the name of its file, and its volume, where 1 is as recorded."""


class OverLimit(RhythmLabError):
    """The file as a whole holds too much."""


@dataclass
class ChartFile:
    """A chart file on disk or in an archive. A reader takes one and gives a list of charts."""

    path: Path
    data: bytes = field(repr=False)
    place: Disk = field(default_factory=Disk)
    encoding: str | None = None
    """The encoding that the user gave, if any."""
    code_pages: tuple[str, ...] = CODE_PAGES
    """What the format's game reads besides Unicode. A reader sets it before it uses `text`."""
    charts: list[Chart] = field(default_factory=list)
    """What its reader gave, once `read_all` has read it."""
    faults: list[RhythmLabError] = field(default_factory=list)
    """What is wrong with the file, for `rhythmlab check`."""
    losses: list[RhythmLabError] = field(default_factory=list)
    """The faults that cost a chart or a note which the author meant. Loading warns of these."""
    unread: list[str] = field(default_factory=list)
    """What the file holds and its charts do not, such as comments, for `rhythmlab convert`."""
    made: list[tuple[Chart, NDArray[np.int64]]] = field(default_factory=list)
    """Each chart made so far, with the line of each of its notes, or 0."""
    missing_music: str = ""
    """The name of the music that the file asks for, if it is not there."""
    _changes: int = 0

    @cached_property
    def text(self) -> str:
        r"""The file's text, with every line ending in \n."""
        return decode(self.data, self.path, self.code_pages, self.encoding)

    @cached_property
    def cover(self) -> AudioFile | None:
        """The song's picture. A reader of a binary format has never asked for the text."""
        return find_cover(self.place, self.path, vars(self).get("text", ""))

    def error(self, message: str, line: int | None = None) -> RhythmLabError:
        """An error to raise, which names this file. Line 0 is no line."""
        return RhythmLabError(message, self.path, int(line) if line else None)

    def cut_short(self) -> RhythmLabError:
        """An error to raise if the last line has no line break, and looks unfinished."""
        cure = "Get a new copy or, if the line is whole, end it with a line break."
        return self.error(f"is cut short in this line. {cure}", self.text.count("\n") + 1)

    def fault(self, message: str, line: int | None = None) -> None:
        """Record a mistake that the chart's own game passes over, as we do."""
        if len(self.faults) < 1000:
            self.faults.append(self.error(message, line))

    def loss(self, message: str, line: int | None = None) -> None:
        """Record a fault that loading must warn of."""
        self.fault(message, line)
        if len(self.losses) < 1000:
            self.losses.append(self.error(message, line))

    @contextmanager
    def one_chart(self, name: str, line: int | None = None) -> Iterator[None]:
        """Read one of several charts. An error inside costs only that chart."""
        try:
            yield
        except OverLimit:
            raise
        except RhythmLabError as error:
            self.loss(f"{error.message} The chart {name[:80]!r} is left out.", error.line or line)

    def number_or_none(self, text: str, what: str, line: int | None = None) -> float | None:
        """`text` as a finite number, or else a fault: the game passes over such a line."""
        with suppress(ValueError):
            number = float(text)
            if math.isfinite(number):
                return number
        self.fault(f"{what} is {text!r:.40}, and is passed over. Write a number there.", line)
        return None

    def number(self, value: Any, what: str, line: int | None = None) -> float:
        """`value` as a finite number. `what` names it in the error."""
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"{what} is {value!r:.40}. Write a number there.", line)
        return number

    def leading_number(self, text: str, what: str, line: int | None = None) -> float | None:
        """The number that `text` starts with, as games written in C read it. More is a fault."""
        start = _NUMBER.match(text)
        if start and start.end() < len(text):
            self.fault(f"{what} is {text!r:.40}. Remove what follows its number.", line)
        return self.number_or_none(start[0] if start else text, what, line)

    def tempo(self, value: Any, line: int | None = None) -> float:
        """`value` as a possible tempo, in BPM."""
        bpm = self.number(value, "the tempo", line)
        try:
            return checked_tempo(bpm)
        except RhythmLabError as error:
            raise self.error(error.message, line) from None

    def audio(self, name: str) -> AudioFile | None:
        """The sound `name` beside this file, in any letter case and any audio format."""
        *folders, leaf = name.strip().replace("\\", "/").split("/")
        if not leaf:
            return None
        stem = leaf.rpartition(".")[0] or leaf
        names = [leaf] if leaf.lower().endswith(AUDIO_SUFFIXES) else []
        names += [stem + suffix for suffix in AUDIO_SUFFIXES]
        found = self.place.find(self.path.parent, folders, names)
        if found is None:
            return None
        song = self.place.path if isinstance(self.place, Archive) else self.path
        return replace(self.place.audio(found), song=song.absolute())

    def music(self, name: str, line: int | None = None) -> AudioFile | None:
        """As `audio`, or else the sound with this file's own name. Having neither is a fault."""
        music = self.audio(name) or self.audio(self.path.name)
        if music is None and name.strip():
            self.missing_music = name.strip()
            self.fault(f"the music {name[:80]!r} is missing. Put it beside the chart.", line)
        return music

    def sounds(self, named: Iterable[KeySound]) -> tuple[tuple[float, AudioFile], ...]:
        """Key sounds by time. Those that are missing are one fault."""
        find = cache(self.audio)

        @cache
        def at_volume(name: str, volume: float) -> AudioFile | None:
            audio = find(name)
            return audio and replace(audio, volume=min(max(volume, 0.0), 1.0))

        timed = sorted(sound for sound in named if sound[1] and abs(sound[0]) < 1e9)
        if missing := sorted({name for _, name, _ in timed if not find(name)}):
            self.fault(
                f"{len(missing)} key sounds are missing, such as {missing[0][:80]!r}. "
                "Put them beside the chart."
            )
        found = ((time, at_volume(name, volume)) for time, name, volume in timed)
        return tuple((time, audio) for time, audio in found if audio)

    def limit(self, notes: int | np.integer, charts: int = 0) -> None:
        """Refuse too many more notes or charts, before the memory for them is spent."""
        if notes + sum(len(chart) for chart, _ in self.made) > MAX_NOTES:
            raise OverLimit(f"has more than {MAX_NOTES:,} notes, the limit. Split it.", self.path)
        if len(self.made) + charts > MAX_CHARTS:
            raise OverLimit(f"has more than {MAX_CHARTS:,} charts, the limit. Split it.", self.path)

    def count_changes(self, count: int) -> None:
        """Add to the file's changes of tempo and speed, and refuse too many."""
        self._changes += count
        if self._changes > MAX_CHANGES:
            raise OverLimit(f"has over {MAX_CHANGES:,} timing changes. Remove some.", self.path)

    def chart(
        self,
        time: Sequence[float] | NDArray[Any],
        lane: Lanes = 0,
        end: ArrayLike = np.nan,
        line: ArrayLike = 0,
        **details: Any,
    ) -> Chart:
        """As `Chart.from_notes`, within our limits and made playable. Errors name a `line`."""
        self.limit(len(time), charts=1)
        lines = np.broadcast_to(line, len(time)).astype(np.int64)
        details["title"] = details.get("title") or self.path.stem
        details["cover"] = self.cover
        try:
            chart = Chart.from_notes(time, lane, end, **details)
        except NoteError as error:
            if not lines[error.index]:
                raise self.error(error.message) from None
            raise self.error(error.message.partition(": ")[2], lines[error.index]) from None
        lines = lines[np.lexsort((np.broadcast_to(lane, len(time)), np.asarray(time)))]
        duration = chart.duration
        bpm = chart.music_data.main_bpm(duration)
        # Some charts jump from note to note at a huge tempo, and pass their time in stops.
        is_paused = 2 * sum(seconds for _, seconds in chart.music_data.stops) > duration
        if bpm < MAIN_BPM[0] or (bpm > MAIN_BPM[1] and not is_paused):
            raise self.error(f"the song's tempo is {bpm:g} BPM. Write one from 1 to 10,000.")
        if max(duration, -chart.time[0] if len(chart) else 0) > MAX_HOURS * 3600:
            row = np.fmax(np.abs(chart.time), chart.end).argmax()
            raise self.error(
                f"a note is over {MAX_HOURS} hours from the start. Check its time and the tempo.",
                lines[row],
            )
        chart, rows, changes = without_overlaps(chart)
        report = self.loss if chart.meta.get("format") == "rhythmlab" else self.fault
        for note, change in changes:
            report(change, lines[note])
        self.made.append((chart, lines[rows]))
        return chart

"""A sound as the bytes of a file, which is how it travels to the browser."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import Self

import numpy as np
import soundfile
from numpy.typing import ArrayLike, NDArray

from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path, read_bytes

Samples = NDArray[np.float32]
"""Between -1 and 1: one row per instant, with a column per channel unless it is mono."""

LONGEST = 3600.0
"""The longest sound that is made or decoded, in seconds."""

MAX_BYTES = 512 * 2**20

_BLOCK = 1 << 16  # Much longer writes overflow the Vorbis encoder's stack.
_UNKNOWN_LENGTH = 1 << 62  # What the header of an ogg file with no last page claims.


@dataclass(frozen=True, eq=False)
class Sound:
    """An ogg, mp3, flac or wav file in memory.

    >>> Sound.from_samples("rest", np.zeros(4000), 8000)
    Sound(name='rest', duration=0.5)
    """

    name: str
    data: bytes = field(repr=False)
    duration: float
    """In seconds."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """The sound in an ogg, mp3, flac or wav file."""
        file = as_path(path)
        return cls.from_bytes(file.name, read_bytes(file, MAX_BYTES))

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        """The sound in a file's bytes. Only the header is read, if it gives the length."""
        with _opened(name, data) as file:
            frames = file.frames
            if frames >= _UNKNOWN_LENGTH:
                frames = sum(len(block) for block in _blocks(file))
            if not frames:
                raise RhythmLabError("holds no sound. Save or download it again.", file=name)
            return cls(name, data, frames / file.samplerate)

    @classmethod
    def from_samples(cls, name: str, samples: ArrayLike, rate: int, quality: float = 0.3) -> Self:
        """Encode samples: as wav if they are few, else as Vorbis of a `quality` from 0 to 1."""
        wave = np.asarray(samples, dtype=np.float32)
        if wave.size <= 16_000:
            data = _encode(wave, rate, format="WAV")
        else:
            data = _encode(wave, rate, format="OGG", compression_level=1 - quality)
        return cls(name, data, len(wave) / rate)

    def samples(self) -> tuple[Samples, int]:
        """The decoded samples, and how many of them make a second."""
        refuse_too_long(self.name, self.duration)
        with _opened(self.name, self.data) as file:
            return np.concatenate(list(_blocks(file))), file.samplerate

    def as_wav(self) -> "Sound":
        """The same sound as 16-bit wav: ten times the size, but every browser can play it."""
        wave, rate = self.samples()
        return Sound(self.name, _encode(wave, rate, format="WAV"), len(wave) / rate)


def refuse_too_long(name: str, seconds: float) -> None:
    """Stop before a sound fills the memory."""
    if not seconds <= LONGEST:
        raise RhythmLabError(
            f"would last {seconds / 60:.0f} minutes, and the limit is {LONGEST / 60:.0f}. "
            "Shorten the song, or check that its times are in seconds.",
            file=name,
        )


@contextmanager
def _opened(name: str, data: bytes) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            yield file
    except soundfile.SoundFileError as error:
        raise RhythmLabError(
            "is not a sound file that can be read. Save it as ogg, mp3 or wav.", file=name
        ) from error


def _blocks(file: soundfile.SoundFile) -> Iterator[Samples]:
    """Read to the real end, which comes sooner than the header says in a file cut short."""
    # An mp3 is read in one go: soundfile seeks after each read, which upsets its decoder.
    size = file.frames + 1 if file.format == "MP3" else _BLOCK
    while True:
        block = file.read(size, dtype="float32")
        yield block
        if len(block) < size:
            return


def _encode(wave: Samples, rate: int, **options: str | float) -> bytes:
    data = io.BytesIO()
    channels = 1 if wave.ndim == 1 else wave.shape[1]
    with soundfile.SoundFile(data, "w", rate, channels, **options) as file:
        for start in range(0, len(wave), _BLOCK):
            file.write(wave[start : start + _BLOCK].clip(-1, 1))
    return data.getvalue()

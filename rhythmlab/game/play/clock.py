"""The clock of one play. It starts the music, and converts between loop time and song time."""

from typing import NamedTuple

from rhythmlab.chart import Chart
from rhythmlab.engine import Frame
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song
from rhythmlab.judging.rules.presets import resolve

BEFORE_THE_START = -3600.0
"""The loop time that stands for the first frame until the clock starts. It is long past."""


class Timeline(NamedTuple):
    """The loop's clock only goes forward. A retry or a seek makes a new timeline instead.

    >>> half_speed = Timeline(origin=10.0, rate=0.5)
    >>> half_speed.song_time(14.0), half_speed.loop_time(2.0)
    (2.0, 14.0)
    """

    origin: float
    """The loop time at which the audio starts."""
    rate: float = 1.0

    def song_time(self, loop_time: float) -> float:
        return (loop_time - self.origin) * self.rate

    def loop_time(self, song_time: float) -> float:
        return self.origin + song_time / self.rate


class SongClock:
    """Loop time counts from when the loop began. Song time counts from the start of the audio."""

    def __init__(
        self, song: Song | Chart, settings: Settings | None = None, start: float = 0.0
    ) -> None:
        """The first frame will be at song time `start`."""
        song = song if isinstance(song, Song) else Song(song)
        self.song, self.settings, self.start_time = song, settings or Settings(), start
        self.is_running = False
        self.timeline = Timeline(BEFORE_THE_START - start / song.rate, song.rate)
        # If the player's sound is later than their screen, the picture waits for it.
        self._picture_delay = (self.settings.offset_ms - self.settings.display_offset_ms) / 1000
        # A replay's stroke is shown when its player meant it: at its stamp, less their offset.
        replay = song.replay
        self._stroke_delay = self._picture_delay - replay.offset_ms / 1000 if replay else 0.0
        self.offset_ms = (replay or self.settings).offset_ms
        """What the judge takes off each stamp."""
        self.offset_s = self.offset_ms / 1000 * song.rate
        """The same in song time."""
        self.reach = self.offset_s + resolve(song.rules, song.chart).reach_ms / 1000 * song.rate
        """Song seconds after a note until the last stamp that can count for it."""
        has_ended_early = replay and replay.ended_at is not None
        self._last_stamp = song.end if has_ended_early else song.end + self.reach

    def start(self, frame: Frame) -> None:
        """Tie song time to this frame, and schedule the music to match."""
        rate = self.song.rate
        self.is_running = True
        self.timeline = Timeline(round(frame.now - self.start_time / rate, 6), rate)
        sync = self.sync_ms / 1000
        music = self.song.playback
        heard_from = max(self.start_time + sync, music.start)
        at = self.loop_time(heard_from - sync)
        skipped = (heard_from - music.start) / rate * music.speed
        frame.speaker.stop()
        frame.speaker.play(music.sound, at, skipped, music.speed, self.settings.volume)

    def is_past_the_song(self, frame: Frame) -> bool:
        """Whether no press can count any more."""
        if not self.is_running:
            raise RhythmLabError("A mode's `update` must call super().update(frame).")
        return self.watermark(frame) >= self._last_stamp

    def song_time(self, loop_time: float) -> float:
        return self.timeline.song_time(loop_time)

    def loop_time(self, song_time: float) -> float:
        return self.timeline.loop_time(song_time)

    def picture_time(self, frame: Frame) -> float:
        """The song time that this frame's picture shows."""
        return self.song_time(frame.now - self._picture_delay)

    def watermark(self, frame: Frame) -> float:
        """The stamp up to which every stroke is known. It is late only if a mode heard it late."""
        if self.song.replay and not self.song.replay.heard:
            return self.song_time(frame.now - self._stroke_delay)
        return self.song_time(frame.watermark)

    def shown_at(self, stamp: float) -> float:
        """The loop time at which a stroke with this stamp is shown."""
        return self.loop_time(stamp) + self._stroke_delay

    @property
    def sync_ms(self) -> float:
        """How much sooner the music starts: a replay's value, the player's own, or the song's."""
        song = self.song
        if song.watch and song.watch.sync_ms:
            return song.watch.sync_ms
        return song.sync_ms_in(self.settings)

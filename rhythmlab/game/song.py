"""What is about to be played, and how: the same for the first try and for every retry."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np

from rhythmlab.audio import Sound, backing_track, mix, tone_track
from rhythmlab.chart import Chart
from rhythmlab.chart.model import require_chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.notes.scroll import beat_times
from rhythmlab.game.settings import Settings
from rhythmlab.game.stages.choosing import stage_named
from rhythmlab.game.stages.stage import Stage
from rhythmlab.judging import Bot, Replay, Rules, simulate
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.targets import check_timing

MAX_BACKING_BEATS = 20_000


@dataclass(frozen=True)
class Song:
    """A chart with its rules, its stage and its music.

    >>> Song(Chart.from_notes([1, 2], lane=[0, 6]), stage="runner").chart.lane.tolist()
    [0, 2]
    """

    chart: Chart
    """The chart that is really played: it is folded if it does not fit the stage."""
    rules: Rules | str | None = None
    """None stands for the chart's own."""
    rate: float = 1.0
    stage: str | type[Stage] | None = None
    """A Stage subclass, or "runner", "lanes" or "drum". None stands for the chart's own."""
    section: tuple[float, float] | None = None
    """Practise only the notes from `start` until before `end`, in seconds."""
    loop: bool = False
    """Start the section again whenever it ends."""
    autoplay: bool = False
    """Watch a perfect, simulated play."""
    watch: Replay | None = None
    """Watch this play, under its own rules, rate, section and offset."""

    def __post_init__(self) -> None:
        require_chart(self.chart)
        if not isinstance(self.rate, Real):
            raise RhythmLabError(f"A rate is a number such as 0.75, not {self.rate!r:.40}.")
        check_timing(0, self.rate)
        # The class is frozen, so its own tidying has to go round `__setattr__`.
        if self.section is not None:
            vars(self)["section"] = _checked_section(self.section, self.chart)
        if self.watch is not None:
            vars(self).update(self._as_watched(self.watch))
        vars(self)["chart"] = self.stage_kind.fit(self.chart)
        resolve(self.rules, self.chart)
        if self.loop and self.section is None:
            raise RhythmLabError("A loop needs a section to repeat. Add section=(30, 45).")

    @property
    def stage_kind(self) -> type[Stage]:
        """The class of the stage that shows it."""
        return stage_named(self.chart.stage if self.stage is None else self.stage)

    @property
    def is_own_play(self) -> bool:
        """Whether the person at the keys is the one who plays."""
        return self.watch is None and not self.autoplay

    @cached_property
    def replay(self) -> Replay | None:
        """The play that is shown, or None where the keys play."""
        if not self.autoplay:
            return self.watch
        notes = self.chart.section(*self.section) if self.section else self.chart
        perfect = simulate(notes, Bot(sd_ms=0), rules=self.rules, rate=self.rate)
        return replace(perfect, chart=self.chart, section=self.section)

    @cached_property
    def caption(self) -> str:
        """How this differs from an ordinary play, in words for the screen."""
        words = []
        if self.autoplay:
            words.append("Autoplay")
        elif self.watch is not None:
            who = f" by {self.watch.player[:24]}" if self.watch.player else ""
            words.append(("Simulated replay" if self.watch.simulated else "Replay") + who)
        if self.section is not None:
            start, end = max(self.section[0], 0), min(self.section[1], self.chart.duration)
            words.append(f"Practice {clock_text(start)}–{clock_text(end)}")
        if self.rate != 1:
            words.append(f"{self.rate:.3g}×")
        return " · ".join(words)

    @cached_property
    def music(self) -> Sound:
        """The chart's audio with its key sounds, or its tones, or else a backing track."""
        chart = self.chart
        music = Sound.from_bytes(chart.music.name, chart.music.read()) if chart.music else None
        if music or chart.sounds:
            return mix(music, [(time, file.name, file.read) for time, file in chart.sounds])
        if chart.tones:
            return tone_track(chart.tones)
        beats = beat_times(chart)[:MAX_BACKING_BEATS]
        return backing_track(beats, chart.music_data.beats_per_measure, chart.time, chart.lane)

    @cached_property
    def rows(self) -> range:
        """The chart's rows that are played."""
        return range(*np.searchsorted(self.chart.time, self.section or (-math.inf, math.inf)))

    @property
    def start(self) -> float:
        """The song time at which the play begins."""
        return max(self.section[0], 0.0) if self.section else 0.0

    @cached_property
    def last_note(self) -> float:
        """The song time at which the last note, hold or mine is due."""
        played = slice(self.rows.start, self.rows.stop)
        last = np.fmax(self.chart.time[played], self.chart.end[played]).max(initial=self.start)
        if self.section is None:
            last = max(last, self.chart.mines[-1][0]) if self.chart.mines else last
        return float(last)

    @property
    def end(self) -> float:
        """The song time at which the play is over."""
        return self.last_note + (0.5 if self.loop else 1.5) * self.rate

    @cached_property
    def count_in(self) -> tuple[float, ...]:
        """The song times of "3", "2", "1" and "go": on the beat, and well before the first note."""
        first_beat = self.chart.music_data.first_beat
        return self.count_in_to(first_beat if 0 < first_beat - self.start < 1 else self.start)

    def count_in_to(self, time: float) -> tuple[float, ...]:
        """A count-in whose "go" is at `time`, or as much sooner as the first note needs."""
        tempo = self.chart.music_data
        first_note = float(self.chart.time[self.rows.start]) if self.rows else math.inf
        go = min(time, first_note - self.rate)
        on_the_beat = tempo.time_at(math.floor(tempo.beat_at(go) + 1e-6))
        go = on_the_beat if 0 <= go - on_the_beat < 1 else go
        # Halve or double the beat until it is a comfortable pace to count at.
        beat = 60 / tempo.bpm_at(go)
        step = beat / 2 ** round(math.log2(beat / self.rate / 0.5))
        return tuple(go - n * step for n in (3, 2, 1, 0))

    def _as_watched(self, replay: Replay) -> dict[str, object]:
        """The options that a replay settles. Its own chart may be folded, and have no audio."""
        if not isinstance(replay, Replay):
            raise RhythmLabError(
                f"watch needs a Replay, not a {type(replay).__name__}. "
                "Pass result.replay, or open a file with load_replay."
            )
        chart, own = self.chart, replay.chart
        clashes = {
            "autoplay": self.autoplay,
            "rules": self.rules is not None and resolve(self.rules, own) != replay.rules,
            "rate": self.rate not in (1, replay.rate),
            "section": self.section not in (None, replay.section),
        }
        for option in (option for option, clash in clashes.items() if clash):
            raise RhythmLabError(f"A replay is watched as it was played. Leave out {option}.")
        if not np.isin(own.time.round(4), chart.time.round(4)).all():
            raise RhythmLabError(
                f"This is a replay of {own.title!r}, and {chart.title!r} has other notes. "
                "Give it the chart that it was played on, or replay.chart."
            )
        stage = stage_named(own.stage if self.stage is None else self.stage)
        if stage.fit(own) is not own:
            raise RhythmLabError(
                f"A replay cannot be folded, and this one was played on {own.lanes} lanes of "
                f"the stage {own.stage!r}. Watch it there, on at most "
                f"{stage_named(own.stage).most_lanes} lanes."
            )
        if own is not chart and (chart.music or chart.sounds):
            own = replace(own, music=chart.music, sounds=chart.sounds)
        return {"chart": own, "rules": replay.rules, "rate": replay.rate, "section": replay.section}


def stage_for(song: Song, settings: Settings | None = None) -> Stage:
    """The stage that shows a song, with a player's keys and scroll speed."""
    stage = song.stage_kind(song.chart, settings or Settings(), resolve(song.rules, song.chart))
    if len(stage.usual_keys) < song.chart.lanes:
        raise RhythmLabError(
            f"{type(stage).__name__} has usual_keys for {len(stage.usual_keys)} lanes, and the "
            f"chart has {song.chart.lanes}. Add keys, or set most_lanes so that it is folded."
        )
    return stage


def _checked_section(section: tuple[float, float], chart: Chart) -> tuple[float, float]:
    try:
        start, end = (math.nan if isinstance(time, str) else float(time) for time in section)
    except (TypeError, ValueError):
        start = end = math.nan
    if not start < end:
        raise RhythmLabError(
            f"A section is (start, end) in seconds, such as (30, 45), not {section!r:.60}."
        )
    if not ((chart.time >= start) & (chart.time < end)).any():
        span = f"from {chart.time[0]:.1f} to {chart.time[-1]:.1f} s" if len(chart) else "nowhere"
        raise RhythmLabError(
            f"{chart.title!r} has no note from {start:g} to {end:g} s. Its notes lie {span}."
        )
    return start, end

"""Practice: a section on a loop, another rate, autoplay, and the last play to watch."""

import math
from typing import TYPE_CHECKING

from ipywidgets import Checkbox, FloatRangeSlider, FloatSlider

from rhythmlab.game import Song
from rhythmlab.judging import Replay
from rhythmlab.widget.app.panels.library import Pick, with_music
from rhythmlab.widget.app.panels.panel import Panel, row
from rhythmlab.widget.app.panels.plays import as_file, last_saved_play
from rhythmlab.widget.app.transfer import Download

if TYPE_CHECKING:
    from rhythmlab.widget.app.panels.drawer import Drawer


class PracticePanel(Panel):
    """Its controls start as the song on the screen has them."""

    def __init__(self, drawer: "Drawer") -> None:
        super().__init__(drawer)
        song = drawer.song
        first = min(math.floor(song.chart.time.min(initial=0)), 0)
        self._whole = (first, math.floor(song.chart.duration) + 1)
        self.section = FloatRangeSlider(
            value=song.section or self._whole,
            min=self._whole[0],
            max=self._whole[1],
            readout_format=".1f",
            description="Section (s)",
            continuous_update=False,
        )
        self.rate = FloatSlider(
            song.rate,
            min=min(0.25, song.rate),
            max=max(1.5, song.rate),
            step=0.05,
            readout_format=".0%",
            description="Speed",
            continuous_update=False,
        )
        self.loop = Checkbox(song.loop, description="Loop", indent=False)
        self.autoplay = Checkbox(song.autoplay, description="Autoplay", indent=False)
        self.children = [
            self.section,
            self.rate,
            row(self.loop, self.autoplay),
            row(
                self.button("Practise", self._practise, is_main=True),
                self.button("Play normally", self._start),
                self.button("Watch my last play", self._watch),
                Download("Download my last play", lambda: as_file([self._last_play()])),
            ),
            self.message,
        ]

    def _practise(self) -> None:
        is_whole = self.section.value == self._whole and not self.loop.value
        section = None if is_whole else self.section.value
        self._start(round(self.rate.value, 4), section, self.loop.value, self.autoplay.value)

    def _start(
        self,
        rate: float = 1.0,
        section: tuple[float, float] | None = None,
        loop: bool = False,
        autoplay: bool = False,
    ) -> None:
        song = self.drawer.song
        self.drawer.show_song(
            Song(song.chart, song.rules, rate, song.stage, section, loop, autoplay)
        )
        self.drawer.back_to_game()

    def _watch(self) -> None:
        replay, song = with_music(self._last_play()), self.drawer.song
        if replay.chart is song.chart:
            self.drawer.show_song(Song(song.chart, stage=song.stage, watch=replay))
        else:
            self.drawer.show_song(Song(replay.chart, watch=replay), Pick.of(replay.chart))
        self.drawer.back_to_game()

    def _last_play(self) -> Replay:
        result = self.drawer.game.result
        return last_saved_play() if result is None else result.replay

"""The dashboard: move a slider, and the same presses go through the judge again."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.card import groups_table, result_card
from rhythmlab.analysis.coach.coach import Coach
from rhythmlab.analysis.labels import name_of_note
from rhythmlab.analysis.notes import is_break
from rhythmlab.analysis.play import analyse
from rhythmlab.analysis.rejudging import what_if
from rhythmlab.app.explore.coach_panel import CoachPanel
from rhythmlab.app.explore.play_area import PlayArea
from rhythmlab.app.explore.roll_view import RollView
from rhythmlab.judging import RULE_NAMES, Result
from rhythmlab.judging.rules.presets import AIMED_RULE_NAMES
from rhythmlab.ui import Panel, row, slider

MOST_NOTES_WHILE_DRAGGING = 5000
"""A longer play is judged when the slider is let go, so that no queue of moves builds up."""
TABS = ("What if", "Where I lose points", "Practise", "Piano roll", "Figures")
FIGURES = {
    "Errors along the song": "errors_over_time",
    "Spread along the song": "spread_over_time",
    "Lost accuracy, by cause": "losses",
    "Key-down times": "key_down",
    "Accuracy against offset": "offset_curve",
    "Accuracy against window width": "window_curve",
    "Accuracy against frame rate": "frame_rate_curve",
    "Phase of every press": "phases",
    "Autocorrelation": "autocorrelation",
    "Phase correction": "phase_correction",
    "Density": "density",
}
AIM_FIGURES = {"Each miss": "miss", "Where presses land": "aim"}
WATCHED_BEFORE_S = 2.0


class Dashboard(Panel):
    """What `explore` gives. The card, tables, roll and figures all show `result`."""

    def __init__(self, play: Play) -> None:
        self.analysis = self._shown = analyse(play)
        super().__init__("explore")
        self.card = widgets.HTML(result_card(self.analysis))
        self.area = PlayArea(self)
        self.roll, self._practice = RollView(self, self.area), widgets.VBox()
        self.coach: CoachPanel | None = None
        self._figures = AIM_FIGURES | FIGURES if self.result.rules.aims else FIGURES
        self.by = widgets.Dropdown(options=BY, description="Split by")
        self.figure = widgets.Dropdown(options=list(self._figures), description="Figure")
        self.groups, self.picture = widgets.HTML(), widgets.Image(format="png")
        self.picture.layout.display = "none"  # With no value yet, it would show as broken.
        self.miss = widgets.Dropdown(description="Miss")
        self.watch = self.button("Watch it", self._watch_miss)
        self._misses = row(self.miss, self.watch)
        self._list_misses()
        tables, figures = (
            widgets.VBox([row(self.by), self.groups]),
            widgets.VBox([row(self.figure), self._misses, self.picture]),
        )
        tabs = [self._what_if_tab(), tables, self._practice, self.roll, figures]
        self.tabs = widgets.Tab(tabs, titles=TABS)
        self.tabs.observe(lambda _: self.attempt(self._fill_open_tab), "selected_index")
        for control in (self.by, self.figure, self.miss):
            self.on_change(control, lambda _: self._fill_open_tab())
        # The card changes its height with the what-if, so the sliders stand above it.
        self.fill(self.tabs, self.message, self.card, self.area)

    @property
    def result(self) -> Result:
        """The play under the controls' present conditions."""
        return self._shown.result

    def _what_if_tab(self) -> Any:
        played, advice = self.analysis.result, self.analysis.offset
        now, best = played.offset_ms, advice.best_ms.value if advice.best_ms else 0
        live = {"continuous_update": len(played.replay.chart) <= MOST_NOTES_WHILE_DRAGGING}
        # Whole steps from `now`, or the page would move the slider to the nearest step.
        low, high = now + round(min(best - now, 0)) - 150, now + round(max(best - now, 0)) + 150
        self.offset = slider("Offset (ms)", now, low, high, readout_format="+.0f", **live)
        self.windows = slider("Windows ×", 1, 0.1, 2, 0.05, **live)
        rates = [(f"{rate} a second", rate) for rate in (10, 15, 20, 30, 60, 120, 144, 240)]
        self.frame_rate = widgets.SelectionSlider(
            options=[*rates, ("as played", 0)], value=0, description="Frames", **live
        )
        names = AIMED_RULE_NAMES if played.rules.aims else RULE_NAMES
        self.rules = widgets.Dropdown(
            options=[("as played", ""), *zip(names, names, strict=True)],
            description="Rules",
        )
        self._as_played = {self.offset: now, self.windows: 1, self.frame_rate: 0, self.rules: ""}
        for control in self._as_played:
            self.on_change(control, lambda _: self._judge_again())
        try_it = partial(setattr, self.offset, "value", advice.suggested_ms)
        self.suggested = self.button("Try the suggested offset", try_it)
        self.keep = self.button(f"Keep {now:+g} ms in my settings", self._keep_offset)
        self.reset = self.button("As played", self._reset)
        self.suggested.disabled = not advice.change_needed
        # A bot's offset, or one for another game, says nothing about this computer.
        is_from_here = played.replay.source == "rhythmlab" and not played.replay.simulated
        self.keep.disabled = not is_from_here
        return widgets.VBox(
            [*map(row, self._as_played), row(self.suggested, self.keep, self.reset)]
        )

    def _judge_again(self) -> str:
        played = self.analysis
        # The page works a slider's value out from its position, so 0 may come back as 3e-14.
        offset_ms, scale = round(self.offset.value, 6), round(self.windows.value, 6)
        self.keep.description = f"Keep {offset_ms:+g} ms in my settings"
        is_same_judging = offset_ms == round(played.result.offset_ms, 6) and scale == 1
        if is_same_judging and not self.frame_rate.value and not self.rules.value:
            self._shown, self.card.value = played, result_card(played)
            self._list_misses()
            return ""
        changed = what_if(
            played,
            offset_ms=offset_ms,
            window_scale=scale,
            frame_rate=self.frame_rate.value or None,
            rules=self.rules.value or None,
        )
        self._shown = analyse(changed)
        self._list_misses()
        # The advice stays that of the real play, which also keeps the sliders from jumping.
        self.card.value = result_card(self._shown, advice_from=played)
        return (
            f"What if: {changed.accuracy:.2%}. As played: {played.result.accuracy:.2%}. "
            "The card, the tables, the piano roll and the figures show the what-if."
        )

    def _reset(self) -> None:
        for control, value in self._as_played.items():
            control.value = value

    def _keep_offset(self) -> str:
        from rhythmlab.game import Settings

        # A device's own offset was taken off the stamps already, so it stays as it is.
        offset_ms = round(self.offset.value, 6)
        Settings.change(offset_ms=offset_ms)
        return f"Your offset is now {offset_ms:+g} ms. It applies from your next play."

    def _list_misses(self) -> None:
        """Not while a figure is drawn: a new list changes the choice, which draws it again."""
        if self.result.rules.aims:
            rows = is_break(self.result).nonzero()[0].tolist()
            self.miss.options = [(name_of_note(self.result, row), row) for row in rows]
            self.miss.index = 0 if rows else None

    def _fill_open_tab(self) -> None:
        """Each tab is made only when it is looked at."""
        tab = TABS[self.tabs.selected_index]
        if tab == "Where I lose points":
            self.groups.value = groups_table(self._shown, self.by.value)
        elif tab == "Practise" and self.coach is None:
            self.coach = CoachPanel(Coach.of(self.analysis), self, self.area)
            self._practice.children = [self.coach]
        elif tab == "Piano roll":
            self.roll.show(self._shown)
        elif tab == "Figures":
            self._draw_figure()

    def _draw_figure(self) -> None:
        from rhythmlab.analysis import plots
        from rhythmlab.analysis.plots.style import figure_of

        name = self._figures[self.figure.value]
        draw = partial(getattr(plots, name), self._shown)
        has_misses = name == "miss" and bool(self.miss.options)
        self._misses.layout.display = None if has_misses else "none"
        if has_misses:
            draw = partial(draw, self.result.columns["note"][self.miss.value])
        width, height = (6, 4.2) if self.figure.value in AIM_FIGURES else (8, 3.6)
        self.picture.value = figure_of(draw, width, height).png(dpi=130)
        self.picture.layout.display, self.picture.layout.width = None, f"{100 * width}px"

    def _watch_miss(self) -> None:
        lost_at = self.result.columns["lost_at"][self.miss.value]
        self.area.watch(self.result, lost_at - WATCHED_BEFORE_S)


def explore(play: Play | Coach) -> Dashboard | CoachPanel:
    """A dashboard for a play: what-if sliders, a piano roll, the coach, tables and figures.

    For a coach, it is the coach's page with its buttons.
    """
    return CoachPanel(play) if isinstance(play, Coach) else Dashboard(play)

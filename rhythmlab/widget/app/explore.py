"""The dashboard: move a slider, and the same presses go through the judge again."""

from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.play import analyse
from rhythmlab.analysis.rejudging import what_if
from rhythmlab.analysis.report.card import groups_table, result_card
from rhythmlab.chart.music_data import clock_text
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import RULE_NAMES
from rhythmlab.widget.app.output import CellOutput, close_all

PRACTICE_RATE = 0.8
MOST_NOTES_WHILE_DRAGGING = 5000
"""A longer play is judged when the slider is let go, so that no queue of moves builds up."""
FIGURES = {
    "Errors along the song": "errors_over_time",
    "Spread along the song": "spread_over_time",
    "Lost accuracy, by cause": "losses",
    "Accuracy against offset": "offset_curve",
    "Accuracy against window width": "window_curve",
    "Accuracy against frame rate": "frame_rate_curve",
    "Phase of every press": "phases",
    "Autocorrelation": "autocorrelation",
    "Phase correction": "phase_correction",
    "Density": "density",
}


class Dashboard(CellOutput):
    """What `explore` gives. `result` is the play under the controls' present conditions."""

    def __init__(self, play: Play) -> None:
        self.analysis = analyse(play)
        self.result = self.analysis.result
        self.card = widgets.HTML(result_card(self.analysis))
        self.tabs = widgets.Tab(
            [self._what_if_tab(), self._groups_tab(), self._practice_tab(), self._figures_tab()],
            titles=["What if", "Where I lose points", "Practise", "Figures"],
            layout={"max_width": "854px"},
        )
        self.tabs.observe(self._fill_open_tab, "selected_index")
        super().__init__([self.card, self.tabs], "rhythmlab-explore")

    def _what_if_tab(self) -> Any:
        played, advice = self.analysis.result, self.analysis.offset
        now, best = played.offset_ms, advice.best_ms.value if advice.best_ms else 0
        common = {
            "continuous_update": len(played.replay.chart) <= MOST_NOTES_WHILE_DRAGGING,
            "layout": {"width": "95%", "max_width": "560px"},
        }
        low, high = round(min(now, best)) - 150, round(max(now, best)) + 150
        self.offset = widgets.FloatSlider(
            now,
            min=low,
            max=high,
            step=1,
            readout_format="+.0f",
            description="Offset (ms)",
            **common,
        )
        self.windows = widgets.FloatSlider(
            1, min=0.1, max=2, step=0.05, description="Windows ×", **common
        )
        rates = [(f"{rate} a second", rate) for rate in (10, 15, 20, 30, 60, 120, 144, 240)]
        self.frame_rate = widgets.SelectionSlider(
            options=[*rates, ("as played", 0)], value=0, description="Frames", **common
        )
        self.rules = widgets.Dropdown(
            options=[("as played", ""), *zip(RULE_NAMES, RULE_NAMES, strict=True)],
            description="Rules",
        )
        self._as_played = {self.offset: now, self.windows: 1, self.frame_rate: 0, self.rules: ""}
        for control in self._as_played:
            control.observe(self._judge_again, "value")
        self.suggested = widgets.Button(
            description="Try the suggested offset",
            disabled=not advice.change_needed,
            layout={"width": "auto"},
        )
        self.suggested.on_click(lambda _: setattr(self.offset, "value", advice.suggested_ms))
        self.reset = widgets.Button(description="As played")
        self.reset.on_click(self._reset)
        self.change = widgets.Label(layout={"margin": "2px 12px"})
        return widgets.VBox(
            [*self._as_played, widgets.HBox([self.suggested, self.reset, self.change])]
        )

    def _judge_again(self, _: object = None) -> None:
        played = self.analysis.result
        if all(control.value == value for control, value in self._as_played.items()):
            self.result, self.card.value, self.change.value = played, result_card(self.analysis), ""
            return
        self.result = what_if(
            played,
            offset_ms=self.offset.value,
            window_scale=self.windows.value,
            frame_rate=self.frame_rate.value or None,
            rules=self.rules.value or None,
        )
        # The advice stays that of the real play, which also keeps the sliders from jumping.
        self.card.value = result_card(self.result, advice_from=self.analysis)
        self.change.value = (
            f"What if: {self.result.accuracy:.2%}. As played: {played.accuracy:.2%}."
        )

    def _reset(self, _: object) -> None:
        for control, value in self._as_played.items():
            control.value = value

    def _groups_tab(self) -> Any:
        self.by = widgets.Dropdown(options=BY, description="Split by")
        self.groups = widgets.HTML()
        self.by.observe(self._fill_open_tab, "value")
        return widgets.VBox([self.by, self.groups])

    def _figures_tab(self) -> Any:
        self.figure = widgets.Dropdown(options=list(FIGURES), description="Figure")
        self.picture = widgets.Image(format="png", layout={"max_width": "800px"})
        self.figure.observe(self._fill_open_tab, "value")
        return widgets.VBox([self.figure, self.picture])

    def _fill_open_tab(self, _: object) -> None:
        """Tables and figures show the real play, and are made only when they are looked at."""
        if self.tabs.selected_index == 1:
            self.groups.value = groups_table(self.analysis, self.by.value)
        elif self.tabs.selected_index == 3:
            from rhythmlab.analysis import plots
            from rhythmlab.analysis.plots.style import sheet_of

            draw = partial(getattr(plots, FIGURES[self.figure.value]), self.analysis)
            self.picture.value = sheet_of(draw, 8, 3.6).png()

    def _practice_tab(self) -> Any:
        self.practise, self.stage, rows = [], widgets.VBox(), []
        for bar in self.analysis.worst_bars().to_dict("records"):
            button = widgets.Button(
                description=f"Practise bar {bar['bar']}", icon="play", layout={"width": "170px"}
            )
            button.on_click(partial(self._start_practice, (bar["start_s"], bar["end_s"])))
            about = (
                f"at {clock_text(bar['start_s'])}: cost {bar['lost']:.2%}, missed {bar['misses']}"
            )
            self.practise.append(button)
            rows.append(widgets.HBox([button, widgets.Label(about)]))
        return widgets.VBox([*(rows or [widgets.Label("No bar needs practice.")]), self.stage])

    def _start_practice(self, section: tuple[float, float], _: object) -> None:
        from rhythmlab.widget import play

        for old in self.stage.children:
            close_all(old)
        chart, rules = self.analysis.result.replay.chart, self.analysis.result.rules
        try:
            game = play(chart, rules=rules, section=section, rate=PRACTICE_RATE, loop=True)
        except RhythmLabError as error:  # Raised from a click, it would reach only Jupyter's log.
            game = widgets.HTML(escape(str(error)))
        self.stage.children = [game]


def explore(play: Play) -> Dashboard:
    """A dashboard for a result: what-if sliders, where the points went, and bars to practise."""
    return Dashboard(play)

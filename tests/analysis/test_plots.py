import warnings
from functools import partial

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import rhythmlab as rl
from rhythmlab.analysis.plots.style import StandaloneFigure, figure_of
from tests.analysis.plays import AWKWARD, played, pressed, song, thin_plays

ON_A_PLAY = [
    *("histogram", "errors_over_time", "spread_over_time", "losses", "worst_bars", "breakdown"),
    *("offset_curve", "window_curve", "frame_rate_curve", "density"),
    *("phases", "autocorrelation", "phase_correction", "asynchronies"),
    *("piano_roll", "key_down", "skills", "skill_over_time"),
]


@pytest.fixture(autouse=True)
def no_warnings_and_no_leaks():
    """A missing glyph is a warning, so this also finds empty boxes."""
    settings, figures = dict(matplotlib.rcParams), plt.get_fignums()
    with warnings.catch_warnings(action="error"):
        yield
    assert dict(matplotlib.rcParams) == settings
    assert plt.get_fignums() == figures


@pytest.mark.parametrize("name", ON_A_PLAY)
def test_each_plot_draws_on_the_axes_it_is_given(name):
    figure = StandaloneFigure()
    ax = figure.add_subplot()
    result = played(song(title=AWKWARD), bias_ms=20, miss_rate=0.05)
    assert getattr(rl.plots, name)(result, ax=ax) is ax
    assert ax.has_data()
    assert ax.get_xlabel()
    assert figure.png().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", thin_plays())
def test_thin_plays_draw_without_a_fault(name):
    analysis, figure = rl.analyse(thin_plays()[name]), StandaloneFigure()
    for plot, ax in zip(ON_A_PLAY, figure.subplots(len(ON_A_PLAY)), strict=True):
        getattr(rl.plots, plot)(analysis, ax=ax)
        assert np.isfinite(ax.axis()).all()
        assert not any("nan" in text.get_text() for text in ax.texts)


def test_the_histogram_is_the_results_own_and_misses_get_no_error():
    result = played(miss_rate=0.1)
    left, right = rl.plots.report(result).axes
    (steps,) = [patch for patch in left.patches if hasattr(patch, "get_data")]
    assert steps.get_data().values.tolist() == result.histogram()[1].tolist()
    assert "early" in left.get_xlabel()
    assert "late" in right.get_ylabel()
    lines = {line.get_label(): line.get_ydata() for line in right.lines}
    assert len(lines["press"]) == 400 - result.counts["miss"]
    assert set(lines["miss (no error)"]) == {min(lines["miss (no error)"])}
    assert lines["miss (no error)"][0] < lines["press"].min()


def test_one_wild_hit_does_not_rescale_the_error_axis():
    chart = song(100)
    errors = np.random.default_rng(0).normal(0, 0.012, 100)
    plays = [
        pressed(chart, np.c_[chart.time + errors + wild, chart.lane])
        for wild in (0, 0.14 * (np.arange(100) == 50))
    ]
    calm, wild = (figure_of(partial(rl.plots.errors_over_time, play)).axes[0] for play in plays)
    assert wild.get_ylim() == pytest.approx(calm.get_ylim())
    assert any(text.get_text().startswith("off the scale") for text in wild.legend_.get_texts())


def test_the_piano_roll_draws_each_press_on_its_note():
    chart = rl.Chart.from_notes([1.0, 2.0, 3.0], [0, 1, 2], end=[np.nan, 2.5, np.nan])
    result = pressed(chart, [(1.07, 0, 1.15), (2.05, 1, 2.55), (2.3, 0, 2.4)], offset_ms=50)
    ax = rl.plots.piano_roll(result, 0, 4, ax=StandaloneFigure().add_subplot())
    drawn = {artist.get_label(): artist for artist in [*ax.collections, *ax.lines]}
    assert [line[0, 0] for line in drawn["top grade"].get_segments()] == [1, 2]
    assert [line[0, 0] for line in drawn["missed"].get_segments()] == [3]
    assert drawn["key down"].get_xdata() == pytest.approx([1.02, 2])
    assert drawn["no grade"].get_xdata() == pytest.approx([2.25])
    assert not rl.plots.piano_roll(chart, ax=StandaloneFigure().add_subplot()).lines
    assert rl.analyse(result).key_down_ms == {0: pytest.approx([80])}
    top, bottom = rl.plots.side_by_side(result, played(chart), 0, 4).axes
    assert top.get_xlim() == bottom.get_xlim() == (0, 4)


def test_the_plots_of_a_player_half_a_gap_late():
    chart = rl.Chart.from_notes(1 + np.arange(100) * 0.125)
    late = rl.analyse(played(chart, "runner", bias_ms=70, sd_ms=3))
    phases, curve, bars = StandaloneFigure().subplots(3)
    rl.plots.phases(late, ax=phases)
    assert phases.get_ylim()[0] <= phases.patches[0].get_xy()[:, 1].min()
    (rival,) = rl.plots.offset_curve(late, ax=curve).collections[0].get_segments()
    assert rival[0, 0] == pytest.approx(-55, abs=2)
    assert "offset set right" in rl.plots.worst_bars(late, ax=bars).texts[0].get_text()
    assert not len(bars.get_xticks())


def test_the_report_shows_itself_without_pyplot():
    shown, _ = DisplayFormatter().format(rl.plots.report(played(song(title=AWKWARD))))
    assert set(shown) == {"text/plain", "image/png"}


def test_without_axes_a_plot_makes_its_own():
    figure = rl.plots.histogram(played()).figure
    assert figure.number in plt.get_fignums()
    plt.close(figure)


def test_names_stay_text_in_the_plots_of_many_plays():
    names = [AWKWARD, "_hidden", "$5 or $6 \\x"]
    plays = [played(song(40, title=name), details={"player": name}) for name in names]
    for plot in (rl.plots.group, rl.plots.progress, partial(rl.plots.student, player=AWKWARD)):
        figure_of(partial(plot, plays)).png()
    group = figure_of(partial(rl.plots.group, plays)).axes[0]
    assert "_hidden" in [label.get_text() for label in group.get_yticklabels()]
    assert "simulated" in group.get_title()
    for plot in (rl.plots.progress, partial(rl.plots.survival, life=rl.Life())):
        legend = figure_of(partial(plot, plays)).axes[0].get_legend()
        assert any("_hidden" in text.get_text() for text in legend.get_texts())
    students = rl.plots.students(plays)
    students.png()
    assert len(students.axes) == 3


def test_the_plots_of_a_crowd_a_playtest_and_perturbations():
    plays = [played(song(60), seed=n, details={"player": str(n)}) for n in range(3)]
    onsets = np.arange(30) * 0.5 + (np.arange(30) >= 15) * 0.05
    trials = [rl.Taps(onsets, onsets + np.sin(n + onsets**2) / 100) for n in range(3)]
    labels = {
        "you": partial(rl.plots.crowd, plays, plays[0]),
        "great (−30 to +30 ms)": partial(rl.plots.grades, plays, plays[0].rules),
        "phase shift +50 ms (n = 3)": partial(rl.plots.response, trials),
    }
    for label, draw in labels.items():
        assert label in [text.get_text() for text in figure_of(draw).axes[0].legend_.get_texts()]


def test_the_plots_of_taps_bots_pairs_and_nothing():
    onsets = np.arange(20) * 0.5
    taps = rl.Taps(onsets, np.arange(40) * 0.5 + 0.01, title=AWKWARD)
    drawn = [
        partial(rl.plots.asynchronies, taps),
        partial(rl.plots.continuation, taps),
        partial(rl.plots.phases, taps),
        partial(rl.plots.bot_scores, song(20), played()),
        partial(rl.plots.comparison, played(), thin_plays()["no presses"]),
    ]
    for draw in drawn:
        figure = figure_of(draw)
        figure.png()
        assert figure.axes[0].has_data()
    for draw in (rl.plots.progress, partial(rl.plots.group, [])):
        assert figure_of(draw).axes[0].texts[0].get_text().startswith("No ")
    assert rl.plots.students([]).get_suptitle() == "No hits"


def test_a_figure_that_rounds_to_zero_has_no_minus_sign():
    times = np.arange(1, 81) * 0.5
    errors = np.tile([0.01, -0.01], 40) * np.linspace(1, 0.99, 80) - 0.00002
    replay = rl.Replay.from_presses(rl.Chart.from_notes(times), [(t, 0) for t in times + errors])
    result = rl.judge(replay)
    ax = rl.plots.spread_over_time(result, ax=StandaloneFigure().add_subplot())
    (label,) = ax.get_legend().get_texts()
    assert "+0 (" in label.get_text() and "-0 " not in label.get_text()
    assert "+0.0 ms" in result._repr_html_() and "-0.0" not in result._repr_html_()

import pytest
from ipywidgets.widgets.widget import _instances

import rhythmlab as rl
from rhythmlab import course
from rhythmlab.course import editor, inspectors
from tests.app.using import run, start

CHART = rl.Chart.from_notes([1.0, 2.0])
MAKERS = {
    "game": lambda: rl.play(CHART),
    "metronome": rl.metronome,
    "dashboard": lambda: rl.explore(rl.simulate(CHART)),
    "stepper": lambda: inspectors.stepper(rl.Scene()),
    "editor": lambda: editor.edit(CHART),
    "hand-in": course.hand_in,
}


def replace(widget):
    """The page shows it, and then its cell is run again."""
    for views in (1, 0):
        widget.set_state({"_view_count": views})


def run_the_cell(make, times):
    for _ in range(times):
        replace(make())


@pytest.mark.slow
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_running_a_cell_again_and_again_leaves_no_more_widgets(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_the_cell(make, 5)
    before = len(_instances)
    run_the_cell(make, 3)
    assert len(_instances) == before


def test_what_is_in_view_or_not_yet_shown_or_unsaved_stays_open(home):
    home.write_text("a file in the folder's place")
    back_in_view, not_yet_shown, unsaved, old = (rl.play(CHART) for _ in range(4))
    run(start(unsaved), [(2.0, "Space")])
    edited = editor.edit(CHART)
    edited.document.change(CHART.section(0, 1.5))
    board = rl.explore(rl.simulate(CHART))
    board.area.start(CHART)
    run(start(board.area.game), [(2.0, "Space")])
    for widget in (back_in_view, unsaved, edited, board, old):
        replace(widget)
    back_in_view.set_state({"_view_count": 1})
    run_the_cell(rl.metronome, 4)
    assert all(widget.comm for widget in (back_in_view, not_yet_shown, unsaved, edited, board))
    assert old.comm is None

import matplotlib.pyplot as plt
import pytest

import rhythmlab as rl
from rhythmlab.widget.app.explore import FIGURES
from tests.analysis.plays import played, song, thin_plays


def test_the_controls_judge_again_and_reset():
    result = played(bias_ms=30)
    board = rl.explore(result)
    board.suggested.click()
    assert board.result.accuracy == rl.suggest_offset(result).accuracy
    board.windows.value, board.frame_rate.value, board.rules.value = 0.5, 30, "itg"
    conditions = {"window_scale": 0.5, "frame_rate": 30, "rules": "itg"}
    expected = rl.what_if(result, offset_ms=board.offset.value, **conditions)
    assert board.result.counts == expected.counts
    assert f"{expected.accuracy:.2%}" in board.card.value
    assert "What if" in board.card.value
    board.reset.click()
    assert board.result is result
    assert board.card.value == result._repr_html_()


def test_tables_and_figures_are_made_when_looked_at_and_without_pyplot():
    board, figures = rl.explore(played(song(60))), plt.get_fignums()
    assert not board.groups.value
    board.tabs.selected_index, board.by.value = 1, "hand"
    assert "left hand" in board.groups.value
    board.tabs.selected_index, pictures = 3, set()
    for board.figure.value in FIGURES:
        pictures.add(bytes(board.picture.value))
    assert len(pictures) == len(FIGURES)
    assert plt.get_fignums() == figures


def test_a_click_practises_the_bar_and_closes_the_last_game():
    result = played(miss_rate=0.1)
    board, bars = rl.explore(result), rl.analyse(result).worst_bars()
    board.practise[0].click()
    (first,) = board.stage.children
    board.practise[1].click()
    (second,) = board.stage.children
    assert first.comm is None
    practised = second.drawer.song
    assert practised.section == (bars.start_s[1], bars.end_s[1])
    assert (practised.rate, practised.loop, practised.rules) == (0.8, True, result.rules)
    board.close()
    assert second.comm is None


@pytest.mark.parametrize("name", thin_plays())
def test_thin_plays_can_be_explored(name):
    board = rl.explore(thin_plays()[name])
    board.offset.value, board.tabs.selected_index = 20, 1
    assert board.result.offset_ms == 20
    assert board.suggested.disabled

import pytest

import rhythmlab as rl

CHART = rl.Chart.from_notes([1.0])


def test_a_name_that_starts_with_a_tilde_is_only_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CHART.save("~song.csv")
    play = rl.simulate(rl.load_chart("~song.csv")).save("~play.json")
    assert rl.save_report(play, "~report.csv").is_file()
    assert len(rl.load_taps(rl.Taps([1, 2], [1, 2]).save("~taps.csv")).taps) == 2


@pytest.mark.parametrize("use", [rl.load_taps, rl.load_replay, CHART.save, rl.Texture.load])
@pytest.mark.parametrize("name", [None, "", 3])
def test_what_is_no_path_is_refused(use, name):
    with pytest.raises(rl.RhythmLabError, match="is not a path"):
        use(name)

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

import rhythmlab as rl
from tests.widget.using import control, download, run, start, words

TAPS = [(1.48 + 0.5 * beat, "Pointer") for beat in range(8)]


def test_a_trial_gives_raw_taps_and_a_file_that_loads_as_the_same():
    rl.Settings.change(offset_ms=-20)
    before = set(_instances)
    task = rl.metronome(bpm=120, paced=4, silent=4)
    assert task.taps is None
    run(start(task), [*TAPS, (5.48, "Pointer")])
    for taps in (task.taps, rl.load_taps(task.saved_as)):
        assert np.allclose(taps.asynchronies_ms, [-20] * 4)
        assert np.allclose(taps.continuation_ms, [500] * 3)
    run(start(task), TAPS[:5])
    task.close()
    assert [len(trial.taps) for trial in task.trials] == [8, 5]
    assert len(list(task.saved_as.parent.iterdir())) == 2
    assert set(_instances) <= before


def test_a_trial_that_cannot_be_saved_can_be_downloaded(home, tmp_path):
    home.write_text("a file in the folder's place")
    task = rl.metronome(paced=4, silent=4)
    assert "cannot be saved" in words(run(start(task), TAPS))
    name, data = download(control(task, "Download the taps"))
    (tmp_path / name).write_bytes(data)
    assert len(rl.load_taps(tmp_path / name).taps) == 8


@pytest.mark.parametrize(
    "options", [{"bpm": 0}, {"bpm": "fast"}, {"paced": 2.5}, {"silent": 10**9}, {"offset_ms": "x"}]
)
def test_an_impossible_task_is_refused(options):
    with pytest.raises(rl.RhythmLabError):
        rl.metronome(**options)

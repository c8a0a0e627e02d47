"""The pacer on simulated displays."""

import numpy as np
import pytest

from tests.widget.node import run_js

ASK = """({ refreshes, cost }) => {
  const [pacer, asked] = [new Pacer(), []];
  pacer.start(0, true);
  for (const moment of refreshes) {
    pacer.refresh(moment);
    const [first, step, count] = pacer.due(moment / 1000, moment) ?? [0, 0, 0];
    for (let i = 0; i < count; i++) asked.push(first + i * step);
    if (count) pacer.answered(0.15, cost);
  }
  return asked.filter((time) => time > 5);
}"""


@pytest.mark.parametrize(
    ("hz", "cost_ms", "stride"),
    [(59.94, 0.5, 1), (120, 0.5, 1), (144, 0.5, 1), (144, 6, 2), (60, 25, 3)],
)
def test_frames_fall_on_the_displays_own_beat_as_often_as_the_kernel_can(hz, cost_ms, stride):
    refreshes = (np.arange(20 * hz) * 1000 / hz).round(1)
    shown = np.delete(refreshes, np.s_[::37])  # Now and then the browser skips one.
    asked = np.array(run_js("pacer.js", ASK, {"refreshes": shown.tolist(), "cost": cost_ms / 1000}))
    assert np.abs(asked * hz - np.round(asked * hz)).max() < 0.1
    assert set(np.diff(np.round(asked * hz))) == {stride}

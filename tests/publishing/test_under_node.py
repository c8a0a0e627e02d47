"""The trial on the page's own Python. `tests/browser/test_published.py` has more."""

import pytest

from rhythmlab.errors import RhythmLabError
from rhythmlab.publishing.trial import under_node
from rhythmlab.publishing.trial.afresh import Trial
from rhythmlab.publishing.trial.cells import Statement

ENDLESS_WITH_32_BITS = """import numpy as np
n = np.arange(2).sum()
while n < 2**31 - 1:
    n = n * 2"""


@pytest.mark.slow
def test_a_game_that_never_ends_on_pyodide_is_refused(monkeypatch):
    monkeypatch.setattr(under_node, "TIME_LIMIT_S", 1)
    with pytest.raises(RhythmLabError, match=r"(?s)still running after 1 s.*np\.int64"):
        under_node.try_on_pyodide(Trial({}, []), [Statement("game.py", ENDLESS_WITH_32_BITS)])

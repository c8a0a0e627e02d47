import pytest

from rhythmlab.publishing import game_files
from rhythmlab.publishing.trial import comparing


@pytest.fixture
def in_this_process(monkeypatch):
    """Games are tried as in a browser, with no new Python to wait for."""
    for module in (game_files, comparing):
        monkeypatch.setattr(module, "apart", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(game_files, "try_on_pyodide", lambda *_: None)
    earlier = game_files.open_games()
    yield
    for game in set(game_files.open_games()) - set(earlier):
        game.close()

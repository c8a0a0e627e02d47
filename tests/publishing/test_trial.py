"""Many honest ways to write a game. Its page is the same game, or there is no page."""

import os
import sys
from unittest.mock import patch

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import rhythmlab as rl
from rhythmlab.audio import click_track
from rhythmlab.errors import RhythmLabError
from rhythmlab.publishing import game_files
from rhythmlab.publishing.files import lay_out
from rhythmlab.publishing.prepared_song import live_song
from rhythmlab.publishing.trial import bot
from rhythmlab.publishing.trial.afresh import Trial
from rhythmlab.publishing.trial.cells import Statement

pytestmark = pytest.mark.slow

START = "import random\nimport matplotlib\nimport numpy as np\nimport rhythmlab as rl"
OTHER_ANSWER = "import math\ndef answer():\n    return 'LEAK'\nprint(answer())"
SHOW = """class Show(rl.Scene):
    def __init__(self, value):
        self.value = value
    def draw(self, canvas, frame):
        canvas.fill_text(str(self.value() if callable(self.value) else self.value), 9, 9)"""
FILES = {
    "cfg.py": b"N = 1",
    "lib/deep.py": b"N = 8",
    "levels/1.txt": b"one",
    "levels/2.txt": b"two",
    "sub/made.py": b"import rhythmlab as rl\nN = 4\ngame = rl.play(Show(N))\n",
    "marks.csv": b"LEAK",
}


@pytest.fixture
def notebook(tmp_path, monkeypatch, in_this_process):
    """Runs cells as a kernel does."""
    lay_out(FILES, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("RHYTHMLAB_HOME", str(tmp_path / "my-rhythmlab"))
    shell = InteractiveShell(config=Config(HistoryManager={"hist_file": ":memory:"}))

    def run(*cells):
        for cell in cells:
            shell.run_cell(cell, store_history=True)
        return shell

    yield run
    for name in ("cfg", "deep"):
        sys.modules.pop(name, None)


def published(shell):
    return game_files.game_of_notebook(shell.user_ns["game"], shell)


def shown_on(page):
    """All that the page's program draws in a bot's play."""
    outcome = Trial(page.files, []).run([Statement("page", page.code)], bot=True)
    assert not outcome.failed
    return "\n".join(text for key, text in outcome.facts.items() if key[0] == bot.PLAY)


def play(value):
    return f"game = rl.play(Show({value}))"


def test_the_page_has_all_that_changed_the_game_and_no_other_answer(notebook):
    cells = [
        "open('marks.csv').read()",
        "random.seed(1)",
        "drawn = random.randrange(999)",
        "times = [1, 2, 3]",
        "alias = times",
        "del alias[0]",
        "count = 1; oops",
        "count = 2\ndef add(k):\n    global count\n    count += k",
        "def bar(k):\n    add(k)",
        "bar(3)",
        "bar(3)",
        "import cfg",
        "cfg.N = 6",
        "import sys; sys.path.append('lib')",
        "import deep\nfrom pathlib import Path",
        "%%time\nlevel = (Path('levels') / f'{1}.txt').read_text()\nmatplotlib.__version__",
        "def game_over():\n    return 'seldom reached'",
        "scene = Show(0)",
        "game = rl.play(scene)",
        "scene.value = lambda: game_over() if count < 0 else "
        "(drawn, times, count, cfg.N, deep.N, level, math.floor(9.5))",
    ]
    page = published(notebook(START, OTHER_ANSWER, SHOW, *cells))
    assert "(137, [2, 3], 8, 6, 8, 'one', 9)" in shown_on(page) and "seldom reached" in page.code
    assert set(page.files) == {
        "__main__.py",
        "cfg.py",
        "lib/deep.py",
        "levels/1.txt",
        "levels/2.txt",
    }
    assert "LEAK" not in page.code and "matplotlib" not in page.code


def test_a_seed_and_changes_to_our_own_classes_go_too(notebook, monkeypatch):
    monkeypatch.setattr(rl.Scene, "mark", "", raising=False)
    monkeypatch.setattr(rl.Scene, "pause_screen", rl.Scene.pause_screen)
    cells = [
        "rl.Scene.mark = 'patched'",
        "random.seed(5)",
        "rl.Scene.pause_screen = lambda self: Show('resting')",
        play("lambda: (rl.Scene.mark, random.random())"),
    ]
    page = published(notebook(START, OTHER_ANSWER, SHOW, *cells))
    assert "patched" in shown_on(page) and "seed(5)" in page.code and "resting" in page.code
    assert "LEAK" not in page.code


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["%run -i sub/made.py"], "N = 4"),
        (
            ["import time\nbegan, side = time.time(), random.choice('ab')", play("(began, side)")],
            "began",
        ),
        (["import tempfile", play("lambda: tempfile.TemporaryFile().write(b'a')")], "tempfile"),
        (["bpm = 100", "bpm = 90", "game = rl.metronome(bpm, paced=2, silent=0)"], "bpm = 90"),
        (["from os import listdir", play("sorted(listdir('levels'))")], "listdir"),
    ],
    ids=["%run", "chance and the time of day", "a temporary file", "a metronome", "a menu"],
)
def test_other_honest_games_are_published(notebook, cells, kept):
    assert kept in published(notebook(START, SHOW, *cells)).code


def test_a_study_is_published_without_being_played_first(notebook, monkeypatch):
    trials = "trials = [{'task': lambda: Show(1), 'level': 'easy'}]"
    shell = notebook(START, SHOW, OTHER_ANSWER, trials, "mine = rl.Study(trials, name='Our study')")
    monkeypatch.setattr(game_files, "get_ipython", lambda: shell)
    page = rl.publish(shell.user_ns["mine"]).game
    assert page.title == "Our study" and "['1', 9, 9]" in shown_on(page) and "LEAK" not in page.code


def test_a_game_that_has_been_played_goes_as_it_began_and_trying_it_leaves_it_alone(notebook):
    counter = "score = 0\ndef more():\n    global score\n    score += STEP\n    return score"
    slider = "import ipywidgets\nslider = ipywidgets.IntSlider(2)"
    shell = notebook(START, SHOW, slider, "STEP = slider.value", counter, play("more"))
    loop = shell.user_ns["game"].screen.session.loop
    loop.change_scene(shell.user_ns["game"].first_scene)
    loop.step(1.0)
    assert "['2', 9, 9]" in shown_on(published(shell))
    assert shell.user_ns["score"] == 2
    shell.user_ns["STEP"] = shell.user_ns["slider"].value = 3
    with pytest.raises(RhythmLabError, match=r"(?s)STEP is 3 here, but 2 .*slider.value is 3"):
        published(shell)


def test_the_chart_and_its_music_come_from_the_live_game(notebook, tmp_path):
    times = np.arange(1.0, 17.0) / 2
    music = click_track(times + 0.03, duration=10)
    chart = rl.Chart.from_notes(
        times, kind="Comet", music=rl.AudioFile("a.ogg", lambda: music.data)
    )
    shell = notebook(START)
    shell.user_ns["chart"] = chart  # As the editor would give it.
    comet = "class Comet(rl.Note):\n    def draw(self, c, *_): c.fill_text('comet', 9, 9)"
    page = published(notebook(comet, OTHER_ANSWER, "game = rl.play(chart, rate=2, rules='itg')"))
    assert "comet" in shown_on(page) and "LEAK" not in page.code
    lay_out(page.files, tmp_path)
    song = live_song()
    assert (song.rate, song.rules, song.chart.identity) == (2, "itg", chart.identity)
    assert song.music.data == music.data and song.chart.meta["sync_ms"] == pytest.approx(30, abs=3)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            ["n = 1", "n = 2; oops", play("n")],
            r"(?s)game.value is 2 here, but 1 on the page.*\[4\]",
        ),
        (["n = len(matplotlib.__name__)", play("n")], r"in cell \[3\] fails: .*no matplotlib"),
        (["def f():\n    import pandas", play("[f]")], "imports pandas"),
        ([play("lambda: nope")], r"(?s)A bot.*cell \[3\], line 1.*NameError"),
        (
            ["%env SPEED=3", "import os", play("lambda: os.getenv('SPEED')")],
            "the bot's play at 0.00 s",
        ),
        (
            ["game = rl.play(rl.Study([{'task': rl.Scene, 'jitter': random.random()}]))"],
            "left to chance.*Give a seed",
        ),
    ],
    ids=["half a cell", "a package", "an import in play", "an error in play", "a magic", "a study"],
)
def test_a_page_that_would_differ_or_fail_is_refused_with_the_place(notebook, cells, message):
    with patch.dict(os.environ), pytest.raises(RhythmLabError, match=message):
        published(notebook(START, SHOW, *cells))


def test_trying_a_game_changes_none_of_the_authors_files(notebook, tmp_path, tmp_path_factory):
    log = tmp_path_factory.mktemp("elsewhere") / "log.txt"
    writes = [f"with open({name!r}, 'a') as f: f.write('!')" for name in (str(log), "levels/1.txt")]
    published(notebook(START, SHOW, *writes, play(1)))
    assert (log.read_text(), (tmp_path / "levels/1.txt").read_text()) == ("!", "one!")

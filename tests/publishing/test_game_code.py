"""Only the code that makes a game leaves a notebook."""

import pytest

from rhythmlab.errors import RhythmLabError
from rhythmlab.publishing.game_code import code_for_game


def published(*cells, **options):
    return code_for_game(["import rhythmlab as rl", *cells], **options).split()


def test_other_answers_plots_and_magics_stay_behind():
    code = code_for_game(
        [
            "import matplotlib.pyplot as plt\nimport rhythmlab as rl\n%time x = 1",
            "password = 'hunter2'\nthis is not Python",
            "rate = 0.5\nprint(rate)\nplt.plot([rate])",
            "game = rl.play('overclock', rate=rate)\ngame",
            "later = rl.play('first-steps')",
        ],
        "game",
    )
    assert code.split("\n\n") == [
        "import rhythmlab as rl",
        "rate = 0.5",
        "game = rl.play('overclock', rate=rate)\n",
    ]


def test_the_last_version_of_a_cell_that_was_run_twice_counts():
    words = published("speed = 1", "speed = 2", "speed += 3", "rl.play(rate=speed)")
    assert "1" not in words and {"2", "3"} <= set(words)


def test_a_function_gets_the_names_that_are_defined_after_it():
    words = published("def rate():\n    return SLOW", "SLOW = 0.25", "rl.play(rate=rate())")
    assert "0.25" in words


@pytest.mark.parametrize(
    "filling",
    [
        "scene.add(Ball())",
        "ball = scene.add(Ball())",
        "for n in range(3):\n    scene.add(Ball())",
        "def fill(place):\n    place.add(Ball())\nfill(scene)",
        "def fill():\n    scene.add(Ball())\nfill()",
        "scene.balls = [Ball() for n in range(3)]",
    ],
)
def test_what_changes_the_scene_goes_with_it(filling):
    cells = ["import rhythmlab as rl", "@staticmethod\ndef Ball():\n    return rl.GameObject()"]
    names = {}
    exec(code_for_game([*cells, "scene = rl.Scene()", filling, "g = rl.play(scene)"]), names)
    assert names["scene"].objects or names["scene"].balls
    names["g"].close()


def test_a_note_class_goes_if_a_string_or_a_chart_names_it():
    classes = "class Comet(rl.Note): pass\nclass Star(rl.Note): pass\nclass Old(rl.Note): pass"
    words = published(classes, "rl.play(rl.Chart.from_beats([4], kind='Comet'))", kinds=["Star"])
    assert [word for word in words if "Note" in word] == ["Comet(rl.Note):", "Star(rl.Note):"]


def test_a_variable_with_the_name_of_a_parameter_stays_behind():
    mode = "class Mine(rl.InGame):\n    def on_start(self, frame):\n        global plays\n"
    mode += "        plays += frame.number"
    words = published("frame = 'private'", "plays = 77", mode, "rl.play(mode=Mine)")
    assert "'private'" not in words and "77" in words


def test_a_notebook_with_no_game_is_refused():
    with pytest.raises(RhythmLabError, match="No cell makes a game"):
        published("x = 1")

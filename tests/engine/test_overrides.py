import pytest

import rhythmlab as rl


@pytest.mark.parametrize(
    ("base", "name", "method", "cure"),
    [
        (rl.Scene, "update", lambda self: None, "def update(self, frame):"),
        (rl.GameObject, "draw", lambda self, canvas: None, "def draw(self, canvas, frame):"),
        (rl.GameObject, "onCollisionEnter", lambda *_: None, "def on_collision_enter(self, other,"),
        (rl.InGame, "on_judgement", lambda *_: None, "def on_judgment(self, judgment, frame):"),
        (rl.Note, "draw", lambda self, canvas, frame: None, "def draw(self, canvas, now, player):"),
        (rl.Stage, "draw", lambda self, canvas: None, "def draw(self, canvas, now):"),
    ],
)
def test_a_callback_that_could_not_be_called_is_refused_with_its_header(base, name, method, cure):
    with pytest.raises(rl.RhythmLabError) as error:
        type("Mine", (base,), {name: method})
    assert f"Mine.{name}" in str(error.value) and cure in str(error.value)


def test_a_class_may_have_its_own_methods_and_name_its_parameters_freely():
    class Mine(rl.Scene):
        def update(self, f, steps=2):
            self.place = self.on_collision(steps)

        def on_collision(self, steps):
            return steps

    loop = rl.Loop(Mine())
    loop.step()
    assert loop.scene.place == 2

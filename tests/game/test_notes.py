import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rhythmlab as rl
from rhythmlab.game.stages.runner import obstacles
from tests.game.playing import run_until

ROWS = st.tuples(st.floats(0, 30), st.sampled_from([0, 0.3, 20]), st.sampled_from([0.5, 2, 4, 40]))


@given(st.lists(ROWS, min_size=1, max_size=20), st.floats(-5, 40))
def test_inside_screen_finds_what_asking_every_note_finds(rows, now):
    time, length, interval = np.array(rows).T
    tempo = rl.MusicData(100, tempo=((8, 240), (30, 60)))
    end = np.where(length, time + length, np.nan)
    notes = rl.InGame(rl.Chart.from_notes(time, 0, end, interval, music_data=tempo)).notes
    now += 1e-7  # On the very edge of the screen, rounding may go either way.
    assert notes.inside_screen(now) == [note for note in notes if not note.is_out_of_range(now)]


def test_a_long_chart_makes_only_the_notes_near_the_screen():
    made = []

    class Counted(obstacles.Amplifier):
        def __init__(self, *args):
            super().__init__(*args)
            made.append(self)

    end = np.full(20_000, np.nan)
    end[0] = 9_000
    notes = rl.InGame(rl.Chart.from_notes(np.arange(20_000) / 2, 0, end, kind="Counted")).notes
    assert len(notes.inside_screen(5_000.1)) == 7
    assert len(made) < 10


def test_each_kind_takes_a_path_of_its_own_and_arrives_on_time():
    kinds = [obstacles.Amplifier, obstacles.Drone, obstacles.Glitch, obstacles.Ball, obstacles.Dart]
    notes, player = [kind(10.0) for kind in kinds], rl.Player()

    def place(note, now):
        return note.position(now, player)[0], round(note.height(note.beats_left(now)), 6)

    assert len({place(note, 9.4) for note in notes}) == len(kinds)
    assert {place(note, 10.0) for note in notes} == {(player.place(0, 1)[0], 0)}


def test_a_learner_adds_a_kind_by_subclassing():
    drawn = []

    class Comet(rl.Note):
        def draw(self, canvas, now, player):
            drawn.append((self.avoid_type, self.position(now, player)[0]))

    run_until(rl.Loop(rl.InGame(rl.Chart.from_notes([1.0], "slide", kind="comet"))), 1, fps=2)
    assert drawn == [(rl.AvoidType.SLIDE, x) for x in (536, 384, 232)]


def test_a_kind_that_is_unknown_or_cannot_draw_is_explained():
    class Shy(rl.Note):
        pass

    with pytest.raises(rl.RhythmLabError, match=r"at 1 s .* Did you mean Dart\?"):
        rl.InGame(rl.Chart.from_notes([1.0], kind="Dartt"))
    with pytest.raises(rl.RhythmLabError, match="Shy needs a `def draw"):
        rl.InGame(rl.Chart.from_notes([1.0], kind="Shy"))


def test_a_learners_class_changes_their_own_charts_and_no_bundled_song():
    class Ball(rl.Note):
        def draw(self, canvas, now, player): ...

    assert type(rl.InGame(rl.Chart.from_notes([1.0], kind="Ball")).notes[0]) is Ball
    bundled = {type(note) for note in rl.InGame(rl.load_chart("mirror-ball")).notes}
    assert obstacles.Ball in bundled
    assert Ball not in bundled
    Ball.__name__ = "NoLongerBall"


def test_a_note_may_have_any_init_that_the_game_can_call():
    class Plain(obstacles.Obstacle):
        def __init__(self):
            self.mark = (self.time_pos, self.extra["x"])

    class Polite(obstacles.Obstacle):
        def __init__(self, colour="red"):
            super().__init__()
            self.mark = colour

    class Named(obstacles.Obstacle):
        def __init__(self, time_pos, **others):
            super().__init__(time_pos, **others)
            self.mark = time_pos

    class Needy(obstacles.Obstacle):
        def __init__(self, size): ...

    kinds = ["Plain", "Polite", "Named"]
    chart = rl.Chart.from_notes([1, 2, 3], 1, kind=kinds, extra={"x": [7, 8, 9]})
    made = [(note.time_pos, note.lane, note.mark) for note in rl.InGame(chart).notes]
    assert made == [(1, 1, (1, 7)), (2, 1, "red"), (3, 1, 3)]
    with pytest.raises(rl.RhythmLabError, match=r"no value for `size`\. Write `def __init__"):
        rl.InGame(rl.Chart.from_notes([1.0], kind="Needy"))


def test_of_two_classes_with_one_name_the_newer_is_used():
    older = type("Twin", (obstacles.Drone,), {})
    newer = type("Twin", (obstacles.Obstacle,), {})
    assert type(rl.InGame(rl.Chart.from_notes([1.0], kind="twin")).notes[0]) is newer is not older

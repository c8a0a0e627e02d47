"""Every check passes its solution, waits on an untouched cell, and explains the usual mistakes."""

import math
import signal
import sys
from decimal import Decimal
from fractions import Fraction
from statistics import NormalDist

import numpy as np
import pytest

from rhythmlab import course
from rhythmlab.course import exercise, time_limit
from rhythmlab.course.catalogue import bundled_exercises
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Settings
from rhythmlab.judging import Grade, Rules
from tests.course.answers import answer, cells_by_name
from tests.course.mistakes import MISTAKES, STILL_RIGHT
from tests.course.mutants import survivors
from tools.course import seeded

EXERCISES = bundled_exercises()
LONG_S = 10**6


def test_each_exercise_has_a_cell_under_its_number_and_the_first_thirty_keep_their_names():
    numbers = [f"{lesson}.{n}" for lesson in range(1, 11) for n in (1, 2, 3)]
    assert [EXERCISES[name].number for name in MISTAKES][:30] == numbers
    assert list(cells_by_name()) == list(EXERCISES)
    for name, (lesson, cell) in cells_by_name().items():
        assert f"### {EXERCISES[name].number} " in lesson.cells[lesson.cells.index(cell) - 1].text


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_with_no_library_but_numpy(name, monkeypatch):
    solution = answer(name)
    for library in ("pandas", "scipy", "matplotlib"):  # A published page has none of them.
        monkeypatch.setitem(sys.modules, library, None)
    feedback = course.check(solution)
    assert feedback, feedback


@pytest.mark.parametrize("name", EXERCISES)
def test_an_untouched_exercise_is_not_tried_yet(name):
    assert "not tried yet" in repr(course.check(answer(name, solved=False)))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "hint"),
    [(name, *mistake) for name, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_a_mistake_gets_its_case_and_its_hint(name, right, wrong, hint):
    outcome = course.check(answer(name, edit=(right, wrong))).outcome
    assert outcome.status == "wrong"
    assert outcome.case != name and outcome.expected and outcome.got != outcome.expected
    assert hint in outcome.hint, outcome


@pytest.mark.parametrize(
    ("name", "right", "other"),
    [
        (
            "bias_and_spread",
            "return np.mean(errors_ms), ",
            "return sum(errors_ms) / len(errors_ms), ",
        ),
        ("balance", "return report", "return {s: round(report[s], 2) for s in report}"),
        ("window_for", "w += 0.1", "w += 1"),
        ("frame_at", "t / switch_span + 1e-9", "round(t / switch_span, 6)"),
        ("tap_errors", "return errors", "return np.array(errors)"),
        (
            "Gem",
            "if frame.events.delete(self):",
            "if not self.is_doomed and frame.events.delete(self):",
        ),
        (
            "InputBuffer",
            "return sorted(due, key=lambda event: event.time)",
            "return tuple(sorted(due, key=lambda e: e.time))",
        ),
    ],
)
def test_another_right_answer_passes(name, right, other):
    assert course.check(answer(name, edit=(right, other)))


@pytest.mark.parametrize("kind", [Decimal, Fraction, np.float32, np.longdouble])
def test_any_kind_of_number_passes_if_it_is_right(kind):
    blend, frame_at, puck = answer("blend"), answer("frame_at"), answer("Puck")

    class Puck(puck):
        def update(self, frame):
            self.exact = (getattr(self, "exact", self.x) + self.speed * frame.dt) % 800
            self.x = kind(self.exact)

        def draw(self, canvas, frame):
            pass

    assert EXERCISES["Puck"].run(Puck).status == "passed"
    assert EXERCISES["blend"].run(lambda *given: kind(blend(*given))).status == "passed"
    for error in (0.001, math.inf, math.nan) if kind is not Fraction else (0.001,):
        assert not exercise.same(kind(205.04 + error), 205.04)
    assert "index a list" in EXERCISES["frame_at"].run(lambda *given: kind(frame_at(*given))).hint


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", MISTAKES)
def test_every_mutant_of_a_solution_fails_unless_it_is_still_right(name):
    right = STILL_RIGHT.get(name, [])
    assert [line for line in survivors(name) if not any(part in line for part in right)] == []


def test_a_mistake_that_no_chosen_case_foresees_fails_on_a_seeded_one():
    round_tempo = ("(beat - start) * 60 / bpm", "(beat - start) * 60 / (bpm // 10 * 10)")
    outcome = course.check(answer("seconds_at", edit=round_tempo)).outcome
    assert outcome.status == "wrong" and "passes the first cases" in outcome.hint


def test_every_exercise_with_seeded_inputs_has_them_recorded():
    recorded = {path.stem for path in seeded.SEEDED_CASES.iterdir()}
    assert recorded == {*seeded.FUNCTIONS, *seeded.CLASSES} <= set(EXERCISES)


def test_the_students_own_offset_does_not_fail_their_game():
    Settings.change(offset_ms=70)
    assert course.check(answer("MyGame"))


def test_an_error_is_shown_with_its_case_and_its_line():
    def blend(previous, current, saved, step):
        return previous + current / 0

    outcome = course.check(blend).outcome
    assert outcome.case == "blend(100, 200, 0.005, 0.02)"
    assert "ZeroDivisionError" in outcome.got and "current / 0" in outcome.got


def test_an_error_inside_a_library_is_traced_to_the_students_line():
    def make_rules(width_ms):
        return Rules("mine", [Grade("perfect", -width_ms, width_ms)])

    def window_for(bias_ms, sd_ms, share):
        return NormalDist(bias_ms, -sd_ms)

    assert "in make_rules: return Rules(" in course.check(make_rules).outcome.got
    assert "in window_for: return NormalDist(" in course.check(window_for).outcome.got


def test_an_answer_that_quits_is_only_wrong():
    def blend(*arguments):
        sys.exit()

    assert course.check(blend).outcome.status == "wrong"


@pytest.mark.parametrize("way", [time_limit._by_alarm, time_limit._by_tracing])
def test_an_endless_answer_is_stopped_with_no_thread(way, monkeypatch):
    def steps_due(saved, dt, step, most):
        """The time runs out here, however long this machine took to come so far."""
        if signal.getitimer(signal.ITIMER_REAL)[0] > LONG_S / 2:
            signal.setitimer(signal.ITIMER_REAL, 0.001)
        else:
            monkeypatch.setattr(time_limit, "monotonic", lambda: math.inf)
        while dt >= step:
            pass

    monkeypatch.setattr(exercise, "TIME_LIMIT_S", LONG_S)
    monkeypatch.setattr(exercise, "interrupted_after", way)
    monkeypatch.delattr("threading.Thread.start")
    assert "`while` loop" in course.check(steps_due).outcome.hint


def test_an_answer_that_changes_its_input_does_not_change_the_case():
    def visible(times, now, behind, ahead):
        if isinstance(times, list):
            found = [time for time in times if now - behind <= time <= now + ahead]
            times.clear()
            return found
        return answer("visible")(times, now, behind, ahead)

    assert course.check(visible)


def test_what_an_answer_gives_stays_text():
    def blend(*arguments):
        return "<img src=x>"

    assert "<img" not in course.check(blend)._repr_html_()


def test_checking_a_result_in_place_of_the_function_says_what_to_write():
    with pytest.raises(RhythmLabError, match="no brackets"):
        course.check((1.0, 2.0))

import gc
import weakref
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rhythmlab as rl
from tests.engine.actors import Actor, die, run, scene_of

HERE = rl.Box(0, 0, 10, 10)


def traced(loop, what):
    return [(entry.frame, entry.subject) for entry in loop.trace.entries if entry.what == what]


def test_a_deleted_object_lives_through_n_is_dead_in_n_plus_1_and_gone_in_n_plus_2():
    actor = Actor({1: die})
    loop = run(actor, frames=2)
    assert actor.is_dead
    assert loop.scene.objects == (actor,)
    loop.step()
    assert loop.scene.objects == ()
    loop.step()
    assert actor.calls("update") == actor.calls("draw") == [0, 1]
    assert actor.calls("final_update") == [0, 1, 2]


def test_a_created_object_is_first_updated_and_drawn_in_the_next_frame():
    child = Actor()
    run(Actor({0: lambda _, events: events.create(child, "effects")}), frames=2)
    assert child.log == [(1, "update"), (1, "final_update"), (1, "draw")]


def test_deleting_twice_frees_once_and_scores_once():
    answers = []
    coin = Actor()
    grab = {n: lambda _, events: answers.append(events.delete(coin)) for n in range(4)}
    loop = run(Actor(grab), Actor(grab), coin, frames=4)
    assert answers == [True] + [False] * 7
    assert traced(loop, "freed") == [(1, coin)]


def test_neighbours_deleted_in_one_frame_are_all_updated_and_all_freed():
    actors = [Actor({0: die}) for _ in range(5)]
    loop = run(*actors, frames=2)
    assert [actor.calls("update") for actor in actors] == [[0]] * 5
    assert loop.scene.objects == ()
    assert loop.events.dead == []


def test_nothing_in_the_engine_keeps_a_freed_object():
    actor = Actor({1: die}, HERE)
    loop = rl.Loop(scene_of(actor, Actor(box=HERE)))
    actor = weakref.ref(actor)
    for _ in range(3):
        loop.step()
    gc.collect()
    assert actor() is None


@pytest.mark.parametrize("order", [("create", "delete"), ("delete", "create")])
def test_an_object_created_and_deleted_in_one_frame_never_lives(order):
    child = Actor()
    script = {0: lambda _, events: [getattr(events, name)(child) for name in order]}
    loop = run(Actor(script), frames=3)
    assert child.log == [(1, "final_update")]
    assert child not in loop.scene.objects


@pytest.mark.parametrize("again", [1, 2])
def test_a_dead_object_can_be_created_again(again):
    bullet = Actor({0: die})
    loop = run(bullet, Actor({again: lambda _, events: events.create(bullet)}), frames=4)
    assert bullet.calls("update") == [0, *range(again + 1, 4)]
    assert loop.events.delete(bullet)


@pytest.mark.parametrize("change_first", [True, False])
def test_a_scene_change_leaves_nothing_stale_and_leaks_nothing(change_first):
    new, child, victim = rl.Scene(), Actor(), Actor(box=HERE)

    def leave(_, events):
        steps = [lambda: events.create(child), lambda: events.delete(victim)]
        steps.insert(0 if change_first else 2, lambda: events.change_scene(new))
        for step in steps:
            step()

    hero = Actor({1: leave}, HERE)
    loop = run(hero, victim, frames=1)
    old = loop.scene
    loop.step()
    assert loop.scene is new
    loop.step()
    assert new.objects == ()
    assert old.objects == (hero, child)
    assert hero.calls("exit") == victim.calls("exit") == [1]
    assert not loop.events.dead
    assert not old.collisions.contacts


def test_the_last_of_two_scene_changes_wins_and_the_first_never_runs():
    skipped, last = scene_of(Actor()), rl.Scene()
    script = {0: lambda _, events: [events.change_scene(one) for one in (skipped, last)]}
    assert run(Actor(script), frames=3).scene is last
    assert skipped.objects[0].log == []


def test_an_object_that_died_in_one_scene_leaves_the_other_that_shared_it():
    shared = Actor()
    other = scene_of(shared)
    script = {0: lambda _, events: (events.delete(shared), events.change_scene(other))}
    run(shared, Actor(script), frames=2)
    assert other.objects == ()


def test_an_object_that_died_can_join_a_new_scene():
    actor = Actor({0: die})
    assert run(actor, frames=2).scene.objects == ()
    actor.script = {}
    assert run(actor, frames=3).scene.objects == (actor,)


@dataclass
class Echo(rl.Event):
    heard: list

    def apply(self, scene, frame):
        self.heard.append(frame.number)
        frame.events.post(self)


def test_an_event_posted_while_the_queue_runs_waits_a_frame():
    heard = []
    run(Actor({0: lambda _, events: events.post(Echo(heard))}), frames=3)
    assert heard == [0, 1, 2]


class Boom(rl.Event):
    def apply(self, scene, frame):
        raise ZeroDivisionError


def test_an_exception_loses_no_other_event_and_repeats_none():
    before, after = Actor(), Actor()
    script = {0: lambda _, ev: (ev.create(before), ev.post(Boom()), ev.create(after))}
    loop = run(Actor(script), frames=0)
    with pytest.raises(ZeroDivisionError):
        loop.step()
    loop.step()
    assert traced(loop, "created") == [(0, before), (1, after)]


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        (lambda loop: loop.scene.add(Actor()), "frame.events.create"),
        (lambda loop: loop.scene.remove(Actor()), "frame.events.delete"),
        (lambda loop: loop.events.create(Actor), r"Write Actor\(\)"),
        (lambda loop: loop.events.change_scene("title"), r"class Mine\(rl.Scene\)"),
        (lambda loop: loop.frame.pressed("space"), "'Space'"),
        (lambda loop: loop.frame.speaker.play("boom.wav"), "Give a Sound"),
        (lambda loop: loop.frame.held("Up"), "Write 'ArrowUp'"),
        (lambda loop: loop.frame.pressed("A"), "Write 'KeyA'"),
        (lambda loop: loop.step(inputs="Space"), r"\[rl.Input"),
        (lambda loop: loop.step(inputs=["Space"]), r"\[rl.Input"),
        (lambda loop: loop.step(inputs=[rl.Input("Esc", True, 0)]), "Write 'Escape'"),
        (lambda loop: rl.AnimationTexture(rl.Assets()["logo"].texture, 10), r"\(10, 20\)"),
        (lambda loop: loop.step(now=-1), "only goes forward"),
    ],
)
def test_a_beginners_mistake_names_its_cure(mistake, cure):
    with pytest.raises(rl.RhythmLabError, match=cure):
        mistake(run(frames=1))


@given(
    st.lists(st.lists(st.tuples(st.sampled_from(["create", "delete", "move"]), st.integers(0, 4))))
)
def test_whatever_happens_each_contact_that_begins_ends_once(frames):
    actors = [Actor(box=HERE) for _ in range(5)]
    loop = run(frames=0)
    for requests in [*frames, [("delete", i) for i in range(5)], [], []]:
        for request, i in requests:
            if request == "move":
                actors[i].box = HERE._replace(x=15 - actors[i].box.x)
            else:
                getattr(loop.events, request)(actors[i])
        loop.step()
    assert loop.scene.objects == ()
    assert [len(a.calls("enter")) for a in actors] == [len(a.calls("exit")) for a in actors]

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

import rhythmlab as rl
from tests.engine.actors import Actor, die, run

HERE, THERE = rl.Box(0, 0, 10, 10), rl.Box(50, 0, 10, 10)


def contacts(actor):
    return [entry for entry in actor.log if entry[1] in ("enter", "stay", "exit")]


def move_to(box):
    return lambda actor, _: setattr(actor, "box", box)


def test_a_contact_that_ends_and_begins_again_is_told_to_both_sides():
    mover, wall = Actor({2: move_to(THERE), 3: move_to(HERE)}, HERE), Actor(box=HERE)
    run(mover, wall, frames=4)
    assert (
        contacts(mover) == contacts(wall) == [(0, "enter"), (1, "stay"), (2, "exit"), (3, "enter")]
    )


def test_a_doomed_object_still_collides_and_a_dead_one_pays_its_exit_once():
    doomed, wall = Actor({1: die}, HERE), Actor(box=HERE)
    latecomer = Actor({2: move_to(HERE)}, THERE)
    run(doomed, latecomer, frames=5)
    assert contacts(latecomer) == []
    doomed = Actor({1: die}, HERE)
    run(doomed, wall, frames=5)
    assert contacts(doomed) == contacts(wall) == [(0, "enter"), (1, "stay"), (2, "exit")]


def test_only_the_listed_pairs_of_groups_collide():
    scene = rl.Scene()
    hero, coin, other_coin, cloud = (
        scene.add(Actor(box=HERE), group) for group in ("hero", "coins", "coins", "sky")
    )
    scene.collide("coins", "hero")
    scene.collide("hero", "coins")
    rl.Loop(scene).step()
    assert [len(contacts(actor)) for actor in (hero, coin, other_coin, cloud)] == [2, 1, 1, 0]


@given(st.lists(st.builds(rl.Box, *[st.integers(0, 20)] * 4), max_size=12))
def test_the_sweep_finds_what_comparing_every_pair_finds(boxes):
    loop = run(*(Actor(box=box) for box in boxes), frames=1)
    expected = sum(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert len(loop.scene.collisions.contacts) == expected

from itertools import combinations

import pytest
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


def test_a_doomed_object_still_collides_and_a_dead_one_exits_once():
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


@given(
    st.lists(st.builds(rl.Box, *[st.integers(0, 60)] * 2, *[st.integers(0, 12)] * 2), min_size=30)
)
def test_the_search_finds_what_comparing_every_pair_finds(boxes):
    loop = run(*(Actor(box=box) for box in boxes), frames=1)
    expected = sum(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert len(loop.scene.collisions.contacts) == expected


@pytest.mark.parametrize(
    "place",
    [
        lambda i: rl.Box(0, 10 * i, 8, 8),
        lambda i: rl.Box(10 * i, 0, 8, 8),
        lambda i: rl.Box(10 * i, 10, 8, 8) if i % 2 else rl.Box(-10, 10 * i, 8, 8),
        lambda i: rl.Box(0, i, 5000, 0.5) if i % 2 else rl.Box(i, 3000, 0.5, 5000),
    ],
    ids=["column", "row", "corner", "stripes"],
)
def test_objects_that_do_not_touch_cost_a_few_comparisons_each(place, monkeypatch):
    compared, overlaps = [], rl.Box.overlaps
    monkeypatch.setattr(rl.Box, "overlaps", lambda *two: compared.append(1) or overlaps(*two))
    run(*(Actor(box=place(i)) for i in range(2000)), frames=1)
    assert len(compared) < 20 * 2000

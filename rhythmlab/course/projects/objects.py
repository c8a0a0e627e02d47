"""Notebooks 6 and 7: an object pool, and a state machine."""

from itertools import count
from typing import Any

from rhythmlab.course.exercise import case, exercise, expect


@exercise("6.4", "Pool")
def pool(answer: Any) -> None:
    limit = "Count the objects that are in use, and those that are given back too."
    twice = "`give_back` returns True only for an object that is in use."
    script: tuple[tuple[str, tuple[str, ...], object, str], ...] = (
        ("take", (), "a", "With nothing free, call `self.make()`, and return what it makes."),
        ("take", (), "b", "An object that is in use cannot be taken again."),
        ("give_back", ("b",), True, twice),
        ("give_back", ("b",), False, twice),
        ("give_back", ("z",), False, twice),
        ("take", (), "c", "An object that was given back is not free until `flush`."),
        ("take", (), None, limit),
        ("give_back", ("a",), True, twice),
        ("flush", (), None, ""),
        ("take", (), "b", "After `flush`, take the object that has been free longest."),
        ("give_back", ("c",), True, twice),
        ("flush", (), None, ""),
        ("take", (), "a", "`flush` adds to the free objects. It does not replace them."),
        ("take", (), "c", "`flush` must empty `self.given_back`, or it frees an object twice."),
        ("take", (), None, limit),
        ("give_back", ("a",), True, "A free object that is taken is in use again."),
    )
    numbers, written = count(), ["Pool(make, 3), where make() returns 'a', 'b', 'c' and so on"]
    with case(written[0]):
        objects = answer(lambda: chr(ord("a") + next(numbers)), 3)
    for name, values, wanted, hint in script:
        written.append(f"{name}({', '.join(map(repr, values))})")
        with case(", then ".join(written)):
            got = getattr(objects, name)(*values)
            if name != "flush":
                expect({"returns": got}, {"returns": wanted}, hint)


@exercise("7.4", "Hero")
def hero(answer: Any) -> None:
    table = "Look up this state and this event in the table."
    nothing = "This event does nothing in this state, and `self.since` stays the same."
    timed = "Set `self.since` at each change. The state ends when its time, or more, has passed."
    hit = 'A hit takes one life. Then the state is "hurt", or "out" with no life left.'
    cases: tuple[tuple[int, list[tuple[str, float]], str, int, str], ...] = (
        (3, [("jump", 4)], "jumping", 3, table),
        (3, [("slide", 4), ("", 9)], "sliding", 3, table),
        (3, [("slide", 4), ("stand", 5)], "running", 3, table),
        (3, [("slide", 4), ("jump", 5), ("", 5.375)], "jumping", 3, table),
        (3, [("stand", 4)], "running", 3, nothing),
        (3, [("jump", 4), ("slide", 4.25)], "jumping", 3, nothing),
        (3, [("jump", 4), ("", 4.5)], "running", 3, timed),
        (3, [("jump", 4), ("", 7)], "running", 3, timed),
        (3, [("jump", 4), ("jump", 4.25), ("", 4.5)], "running", 3, nothing),
        (3, [("jump", 4), ("slide", 4.75)], "sliding", 3, "Call `self.update(now)` first."),
        (3, [("hit", 4), ("", 4.875)], "hurt", 2, hit),
        (3, [("hit", 4), ("", 5)], "running", 2, timed),
        (3, [("jump", 4), ("hit", 4.25)], "hurt", 2, hit),
        (3, [("slide", 4), ("hit", 4.25)], "hurt", 2, hit),
        (3, [("hit", 4), ("hit", 4.5), ("jump", 4.75)], "hurt", 2, nothing),
        (2, [("hit", 4), ("hit", 6)], "out", 0, hit),
        (1, [("hit", 4), ("hit", 6), ("jump", 7), ("", 9)], "out", 0, 'Nothing ends "out".'),
    )
    for lives, calls, state, lives_left, hint in cases:
        written = [
            f"handle({event!r}, {now})" if event else f"update({now})" for event, now in calls
        ]
        with case(", then ".join([f"Hero({lives})", *written])):
            player = answer(lives)
            for event, now in calls:
                player.handle(event, now) if event else player.update(now)
            got = {"state": player.state, "lives": player.lives}
            expect(got, {"state": state, "lives": lives_left}, hint)

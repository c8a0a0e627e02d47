"""Which lines of a traceback are shown to a scene's author."""

from dataclasses import dataclass

import pytest

import rhythmlab as rl
from rhythmlab.link.tracebacks import describe


@dataclass(frozen=True)
class Place:
    x: int


def move_a_frozen_place():
    Place(1).x = 2


def change_a_frozen_bot():
    rl.Bot().sd_ms = 2


@pytest.mark.parametrize("mistake", [move_a_frozen_place, change_a_frozen_bot])
def test_the_methods_that_a_dataclass_writes_are_not_the_authors_lines(mistake):
    with pytest.raises(AttributeError) as raised:
        mistake()
    *_, place, line, message = describe(raised.value).splitlines()
    assert place.endswith(f"in {mistake.__name__}") and line.endswith(" = 2")
    assert "cannot assign to field" in message

"""The backdrop, from the sky to the rooftop. It stays dim, so that the notes stand out."""

from collections.abc import Iterator
from random import Random

from PIL.Image import Image

from tools.art.palette import DEEP, GLOW, JUMP, MINT, NIGHT, PAPER, VIOLET, blend, faint
from tools.art.pen import Path, Pen, box, oval
from tools.art.sparks import star

WIDTH = 800
NEAR = "#191536"


def sky() -> list[Image]:
    """Stars, thin clouds, and a striped sun going down behind the city."""
    pen, random = Pen(WIDTH, 450, oversize=2), Random(4)
    dusk = {0: NIGHT, 95: DEEP, 205: "#3d2a73", 290: "#70388a", 360: "#8a4290", 450: DEEP}
    pen.gradient(box(0, 0, WIDTH, 450), dusk)
    for n in range(150):
        spot = complex(random.uniform(0, WIDTH), 230 * random.random() ** 1.4)
        light = faint(PAPER, random.uniform(0.25, 0.8) * (1 - spot.imag / 280))
        if abs(spot - (560 + 185j)) > 112:
            pen.fill(star(spot, 4) if n % 17 == 0 else oval(spot, random.uniform(0.5, 1.1)), light)
    for radius in (176, 144, 118):
        pen.fill(oval(560 + 185j, radius), faint(GLOW, 0.04))
    with pen.inside(oval(560 + 185j, 98)):
        top = 86.0
        for n, bottom in enumerate([150, 170, 188, 205, 221, 236, 250, 263, 284]):
            sunset = {86: "#d47fa6", 160: "#a85099", 280: "#7c3c8c"}
            pen.gradient(box(450, top, 220, bottom - top), sunset)
            top = bottom + 2 + 0.8 * n
    for x, y, length in [(60, 128, 150), (395, 137, 115), (640, 110, 110), (235, 182, 120)]:
        cloud = blend(DEEP, VIOLET, y / 175 - 0.12)
        pen.fill(box(x, y, length, 8, 4), cloud)
        pen.fill(box(x + length * 0.22, y - 6, length * 0.45, 10, 5), cloud)
        pen.fill(box(x + length * 0.5, y + 6, length * 0.7, 5, 2.5), cloud)
    return [pen.picture()]


def city_far() -> list[Image]:
    """Two rows of towers in the haze."""
    pen = Pen(WIDTH, 190, oversize=2)
    for seed, colour, tallest in ((3, "#432d79", 150), (8, "#30235f", 128)):
        for x, width, random in _plots(seed, 26, 52):
            top = 190 - random.uniform(0.5, 1) * tallest
            _tower(pen, x, round(top), width - random.choice([0, 3, 8]), colour, random)
    pen.gradient(box(0, 90, WIDTH, 100), {90: faint(VIOLET, 0), 190: faint(VIOLET, 0.75)})
    return [pen.picture()]


def city_near() -> list[Image]:
    """Dark blocks with water tanks, aerials and signs."""
    return [_near()[0].picture()]


def city_lights() -> list[Image]:
    """The lit windows and signs of `city_near`, and nothing else."""
    return [_near()[1].picture()]


def ground() -> list[Image]:
    """A rooftop track with a lit edge."""
    pen = Pen(WIDTH, 90, oversize=2)
    pen.gradient(box(0, 0, WIDTH, 90), {18: DEEP, 60: NIGHT})
    pen.gradient(box(0, 0, WIDTH, 18), {0: blend(VIOLET, GLOW, 0.35), 7: VIOLET, 18: "#352768"})
    pen.fill(box(0, 18, WIDTH, 4), NIGHT)
    for x in range(0, WIDTH + 1, 100):
        pen.line([x + 4 + 2j, x - 4 + 18j], DEEP, 1.2)
        pen.fill(box(x - 0.75, 22, 1.5, 68), NIGHT)
        pen.fill(box(x + 38, 9, 24, 2, 1), faint(GLOW, 0.4))
        for rivet in (x + 8 + 29j, x + 92 + 29j):
            pen.fill(oval(rivet, 1.2), faint(VIOLET, 0.7))
    pen.fill(box(0, 0, WIDTH, 2.5), GLOW)
    pen.fill(box(0, 0, WIDTH, 0.8), blend(GLOW, PAPER, 0.65))
    return [pen.picture()]


def _plots(seed: int, narrowest: int, widest: int) -> Iterator[tuple[int, int, Random]]:
    """The left edge, width and dice of buildings that fill the width exactly, and so tile."""
    random, x = Random(seed), 0
    while x < WIDTH:
        room = WIDTH - x
        width = room if room <= widest else random.randint(narrowest, min(widest, room - narrowest))
        yield x, width, random
        x += width


def _tower(pen: Pen, x: int, top: int, width: int, colour: str, random: Random) -> None:
    pen.fill(box(x, top, width, 190), colour)
    middle, roof = x + width / 2, random.choice(["flat", "stepped", "spire", "slanted"])
    if roof == "slanted":
        pen.fill([complex(x, top), complex(x + width, top - 13), complex(x + width, top)], colour)
    elif roof != "flat":
        pen.fill(box(x + 5, top - 8, width - 10, 9), colour)
    if roof == "spire":
        pen.fill([middle - 3 + top * 1j, middle + (top - 36) * 1j, middle + 3 + top * 1j], colour)
    for y in range(top + 7, 170, 7):
        for column in range(x + 4, x + width - 5, 5):
            if random.random() < 0.16:
                pen.fill(box(column, y, 2, 2.5), blend(colour, GLOW, 0.22))


def _near() -> tuple[Pen, Pen]:
    walls, lights = Pen(WIDTH, 140, oversize=2), Pen(WIDTH, 140, oversize=2)
    for n, (x, plot, random) in enumerate(_plots(12, 48, 84)):
        width, top = (
            plot - random.choice([2, 2, 6, 10]),
            random.randint(*[(36, 52), (58, 84)][n % 2]),
        )
        wall = blend(NEAR, DEEP, random.uniform(0, 0.8))
        walls.fill(box(x, 104, plot, 36), NEAR)
        with walls.at(complex(x + 1, top)), lights.at(complex(x + 1, top)):
            if n % 4 == 0:
                with walls.at(width / 2), lights.at(width / 2):
                    _sign(walls, lights, n // 4)
            else:
                with walls.at(random.randint(14, width - 16)):
                    _roof_clutter(walls, wall, n % 4)
            walls.fill(box(0, 0, width, 140), wall)
            walls.fill(box(width - 5, 0, 5, 140), blend(wall, NIGHT, 0.6))
            walls.fill(box(-1, 0, width + 2, 2), blend(wall, VIOLET, 0.6))
            lamp, pane = random.choice([GLOW, "#a98cff", "#a98cff"]), random.choice([4, 4, 8])
            for y in range(10, 128 - top, 11):
                for column in range(7, width - 8 - pane, pane + 5):
                    window = box(column, y, pane, 5)
                    walls.fill(window, blend(wall, VIOLET, 0.22))
                    # Lights dim toward the street, where the obstacles pass in front of them.
                    if random.random() < 0.33:
                        lights.fill(window, faint(lamp, 0.72 - (top + y) / 210))
    return walls, lights


def _roof_clutter(pen: Pen, colour: str, kind: int) -> None:
    if kind == 1:  # a water tank
        pen.fill([-8 - 6j, -8 - 19j, -25j, 8 - 19j, 8 - 6j], colour)
        pen.line([-7, -6 - 6j, 7, 6 - 6j, -7], colour, 1.2)
    elif kind == 2:  # an aerial
        for rod in ([0, -27j], [-7 - 21j, 7 - 21j], [-5 - 16j, 5 - 16j]):
            pen.line(rod, colour, 1.3)
    else:  # a stairwell and a vent
        pen.fill(box(-11, -10, 16, 11), colour)
        pen.fill(box(8, -5, 6, 6), colour)


def _sign(walls: Pen, lights: Pen, kind: int) -> None:
    for x in (-11, 11):
        walls.line([x, x - 8j], NEAR, 1.6)
    walls.fill(box(-19, -29, 38, 23, 3), NEAR)
    wave: Path = [-13, -8, -5 - 6j, -1 + 6j, 3 - 4j, 6, 13]
    bars: list[Path] = [
        [x + 6j, complex(x, y)] for x, y in [(-11, 2), (-5.5, -5), (0, -1), (5.5, -6), (11, 1)]
    ]
    quavers: list[Path] = [
        [-3 + 4j, -3 - 5j, 7 - 7j, 7 + 2j],
        oval(-5.2 + 4.4j, 2.2),
        oval(4.8 + 2.4j, 2.2),
    ]
    strokes, colour = [(quavers, GLOW), ([wave], MINT), (bars, JUMP)][kind % 3]
    with walls.at(-17.5j), lights.at(-17.5j), lights.glowing(colour, 2.5, 0.9):
        for stroke in strokes:
            walls.line(stroke, blend(NEAR, colour, 0.25), 1.6)
            lights.line(stroke, faint(colour, 0.8), 1.6)

"""The player: a fox with headphones and a scarf, drawn over a jointed skeleton."""

import math
from dataclasses import dataclass
from typing import Literal

from tools.art.palette import GLOW, MINT, NIGHT, PAPER, blend, faint, shade, tint
from tools.art.pen import Path, Pen, oval, ribbon, rounded, turn

JACKET = "#8a72ff"
TROUSERS = "#5c4bc4"
GROUND = 108
LEG_BONE, ARM_BONE, SPINE = 13.0, 9.5, 19.0


@dataclass(frozen=True)
class Pose:
    """Where the joints are. Knees and elbows follow from the feet and hands."""

    hip: complex
    lean: float
    """Degrees forward of upright."""
    feet: tuple[complex, complex]
    """The near and the far ankle, in the frame. On the ground an ankle is at y = 103."""
    hands: tuple[complex, complex]
    """The near and the far hand, from the shoulder."""
    toes: tuple[float, float] = (0, 0)
    """Degrees by which each shoe points down."""
    nod: float = 0
    ears: float = 0
    """Degrees by which the ears are blown back."""
    wind: float = 190
    """The direction in which the scarf and the tail stream: 180 is straight behind."""
    flutter: float = 0
    """How far through its wave the scarf is, from 0 to 1."""
    face: Literal["keen", "happy", "fierce", "dizzy"] = "keen"
    reach: float = 1
    """How much the near arm and fist are stretched."""


def draw_fox(pen: Pen, pose: Pose) -> None:
    """Draw from the far side to the near side."""
    up = turn(pose.lean - 90)
    neck, shoulder = pose.hip + SPINE * up, pose.hip + (SPINE - 6) * up
    _tail(pen, pose)
    _scarf_ends(pen, neck, pose)
    _arm(pen, shoulder + 2, pose.hands[1], 1, shadow=0.35)
    _leg(pen, pose.hip + 1, pose.feet[1], pose.toes[1], shadow=0.35)
    _leg(pen, pose.hip - 1, pose.feet[0], pose.toes[0], shadow=0)
    with pen.at(pose.hip, pose.lean):
        _jacket(pen)
    with pen.at(neck, (pose.lean + pose.nod) / 2):
        pen.line(oval(0, 7.5, 3.2, 5, 175), GLOW, 5.5, edge=NIGHT)
    with pen.at(neck + 12.5 * turn((pose.lean + pose.nod) / 2 - 88), pose.nod):
        _head(pen, pose)
    _arm(pen, shoulder - 1 + 1j, pose.hands[0], pose.reach, shadow=0)


def _limb(root: complex, tip: complex, bone: float, bend: int) -> Path:
    """The root, middle joint and tip of two equal bones that reach as near to `tip` as they can."""
    direction, half = (tip - root) / abs(tip - root), min(abs(tip - root) / 2, bone)
    joint = root + direction * complex(half, bend * math.sqrt(bone**2 - half**2))
    return [root, joint, root + 2 * half * direction]


def _leg(pen: Pen, hip: complex, foot: complex, toe: float, shadow: float) -> None:
    lowest = max((point * turn(toe)).imag for point in (-5 + 4j, 10 + 4j))
    leg = _limb(hip, complex(foot.real, min(foot.imag, GROUND - 1 - lowest)), LEG_BONE, bend=-1)
    pen.line(leg, shade(TROUSERS, shadow * 1.3), 7, edge=NIGHT)
    shoe = rounded([-5 - 3j, 2 - 3.5j, 4.5 - 0.5j, 10 + 0.5j, 10 + 4j, 10 + 4j, -5 + 4j, -5 + 4j])
    with pen.at(leg[-1], toe):
        pen.fill(shoe, shade(PAPER, shadow), edge=NIGHT)
        pen.line([-4 + 3.1j, 9 + 3.1j], shade(MINT, shadow), 2)


def _arm(pen: Pen, shoulder: complex, hand: complex, reach: float, shadow: float) -> None:
    arm = _limb(shoulder, shoulder + hand, ARM_BONE * reach, bend=1)
    pen.line(arm, shade(tint(JACKET, 0.15), shadow * 1.3), 5.8, edge=NIGHT)
    pen.fill(oval(arm[-1], 3.6 * reach), shade(PAPER, shadow), edge=NIGHT)


def _jacket(pen: Pen) -> None:
    cloth = rounded([-7 - 21j, 7 - 21j, 9.5 - 8j, 9.5 + 2j, 7 + 2.5j, -7 + 2.5j, -10 + 2j, -9 - 8j])
    pen.fill(cloth, JACKET, edge=NIGHT)
    with pen.inside(cloth):
        pen.line([-9 - 20j, -10 + 2j], shade(JACKET), 7)
        pen.line([5 - 20j, 6.5 + 0j], PAPER, 1.2)
        pen.line([-10 + 1.4j, 10 + 1.4j], tint(JACKET, 0.6), 2.6)


def _streamer(root: complex, degrees: float, length: float, flutter: float, swing: float) -> Path:
    """A line down which a wave travels, growing as it goes."""
    steps = [i / 20 for i in range(21)]
    sway = [swing * s * math.sin(math.tau * (0.9 * s - flutter)) for s in steps]
    return [root + turn(degrees) * complex(length * s, y) for s, y in zip(steps, sway, strict=True)]


def _scarf_ends(pen: Pen, neck: complex, pose: Pose) -> None:
    for degrees, length, lag, colour in ((-14, 25, 0.3, shade(GLOW)), (2, 34, 0, GLOW)):
        spine = _streamer(neck - 4 + 1j, pose.wind + degrees, length, pose.flutter + lag, 3.5)
        pen.fill(ribbon(spine, [4, 6, 7]), colour, edge=NIGHT)
        pen.fill(ribbon(spine[16:19], [6.6, 6.8]), blend(colour, PAPER, 0.75))


def _tail(pen: Pen, pose: Pose) -> None:
    spine = _streamer(pose.hip - 5 - 1j, 95 + pose.wind / 2, 27, pose.flutter + 0.5, 2.6)
    fur = ribbon(spine, [3, 6.5, 10, 12, 12, 10, 6.5, 0])
    pen.fill(fur, PAPER, edge=NIGHT)
    with pen.inside(fur):
        pen.line([point + 6.5j for point in spine], shade(PAPER, 0.2), 7)
        pen.fill(oval(spine[-1], 9), MINT)


def _head(pen: Pen, pose: Pose) -> None:
    for root, degrees, shadow in ((7 - 8j, 14, 0.22), (-7 - 8j, -14, 0)):
        with pen.at(root, degrees - pose.ears):
            ear = rounded([-7 + 4j, -6 - 6j, -1 - 16j, 1 - 16j, 6 - 6j, 7 + 4j])
            pen.fill(ear, shade(PAPER, shadow), edge=NIGHT)
            pen.fill(rounded([-3 + 0j, -11j, 0.6 - 11j, 4 + 0j]), shade(GLOW, shadow))
    brow = [-16 - 2j, -13 - 12j, -15j, 13 - 12j, 16 - 2j]
    cheek = [-11 + 12j, -19 + 7j, -19 + 7j, -15 + 4j]
    skull = rounded([*brow, 17 + 1.5j, 23 + 3j, 20 + 9j, 6 + 14j, *cheek])
    pen.fill(skull, shade(PAPER, 0.18), edge=NIGHT)
    with pen.inside(skull):
        pen.fill(oval(5 - 4j, 20, 15.5), PAPER)
    _face(pen, pose.face)
    pen.line([-8 - 1j, -7 - 8j, -4.5 - 12j, -1 - 14.2j], shade(MINT, 0.2), 3, edge=NIGHT)
    pen.fill(oval(-8 + 1.5j, 6.2, 7.4), MINT, edge=NIGHT)
    pen.fill(oval(-8.6 + 1.5j, 3.6, 4.6), shade(MINT, 0.6))
    pen.fill(oval(-8.6 + 1.5j, 1.5, 2), PAPER)


def _face(pen: Pen, face: str) -> None:
    pen.fill(oval(2.5 + 5.5j, 3, 1.8), faint(GLOW, 0.6))
    pen.fill(oval(20.6 + 3.8j, 2.1, 1.7), NIGHT)
    for eye, side in ((4.6 - 1.2j, 1), (12.6 - 1.8j, -1)):
        if face == "happy":
            pen.line(oval(eye + 1j, 2.2, 2.6, 190, 350), NIGHT, 1.5)
        elif face == "dizzy":
            pen.line([eye - 2 * side - 2.4j, eye + 1.6 * side, eye - 2 * side + 2.4j], NIGHT, 1.5)
        else:
            pen.fill(oval(eye, 2.1 + 0.25 * side, 3.6), NIGHT)
            pen.fill(oval(eye + 0.6 - 1.4j, 0.95), PAPER)
        if face == "fierce":
            brow = [eye - 2.6 * side - 4.4j, eye + 2.4 * side - 2.2j]
            pen.line([point - 1.3j for point in brow], PAPER, 2.2)
            pen.line(brow, NIGHT, 1.3)
    if face in ("fierce", "dizzy"):
        pen.fill(oval(11.5 + 7.4j, 2.6, 2.1), NIGHT)
        pen.fill(oval(11.2 + 8.4j, 1.6, 0.9), GLOW)
    else:
        pen.line(oval(12 + 5.4j, 3.6, 2.6, 35, 160), NIGHT, 1.1)

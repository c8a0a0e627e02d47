"""Student's t distribution, in pure Python, so that a card needs no SciPy."""

import math
from functools import cache

NEARLY_NORMAL = 1000
"""More degrees of freedom than this change no figure that we show."""


def t_tail(t: float, dof: int) -> float:
    """The chance that Student's t lies further from 0 than `t`, on either side.

    >>> round(t_tail(2.228, 10), 3)
    0.05
    """
    dof = min(dof, NEARLY_NORMAL)
    angle = math.atan(abs(t) / math.sqrt(dof))
    is_odd = dof % 2
    # For whole degrees of freedom, the area inside is a finite series in cos(angle).
    term, total = math.cos(angle) if is_odd else 1.0, 0.0
    for k in range(is_odd + 1, dof, 2):
        total += term
        term *= math.cos(angle) ** 2 * k / (k + 1)
    inside = math.sin(angle) * total
    return max(1 - (2 / math.pi * (angle + inside) if is_odd else inside), 0.0)


@cache
def t_95(dof: int) -> float:
    """How many standard errors a 95% interval reaches to each side.

    >>> round(t_95(10), 3)
    2.228
    """
    low, high = 1.9, 13.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if t_tail(middle, dof) > 0.05 else (low, middle)
    return low

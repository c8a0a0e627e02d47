"""Etterna's scoring curve."""

import math


def wife3(error_ms: float, scale: float = 1.0) -> float:
    """Etterna's points for one press: 2 at best, and -5.5 at worst.

    >>> round(wife3(45), 4), round(wife3(90), 4)
    (1.5745, -1.1957)
    """
    distance, zero, spread = abs(error_ms), 65 * math.pow(scale, 0.75), 22.7 * math.pow(scale, 0.75)
    if distance <= 5 * scale:
        return 2.0
    if distance <= zero:
        return 2 * math.erf((zero - distance) / spread)
    if distance <= 180 * scale:
        return -5.5 * (distance - zero) / (180 * scale - zero)
    return -5.5

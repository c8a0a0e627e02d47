"""Whether some of a play's notes differ from the rest by more than noise."""

import math

import numpy as np
from numpy.typing import NDArray

from rhythmlab.judging.uncertainty import Estimate, Floats, slow_waves, wave_count

FEWEST = 8


def against_the_rest(values: Floats, inside: NDArray[np.bool_]) -> Estimate | None:
    """The mean of the values `inside` a group, less that of the others. None if either are few."""
    n_inside = int(inside.sum())
    n_outside = len(values) - n_inside
    if min(n_inside, n_outside) < FEWEST:
        return None
    mean_inside, mean_outside = values[inside].mean(), values[~inside].mean()
    weight = np.where(inside, 1 / n_inside, -1 / n_outside)
    influence = weight * (values - np.where(inside, mean_inside, mean_outside))
    # The waves' clock runs fast where the weight is, so that a group which fills only one
    # passage of the song is still crossed by every wave.
    share = weight**2 / (weight @ weight)
    count = wave_count(1 / (share @ share))
    swings = influence @ slow_waves(np.cumsum(share) - share / 2, count)
    return Estimate.around(mean_inside - mean_outside, math.sqrt(swings @ swings / count), count)


def beyond_noise(difference: Estimate, tries: int = 1) -> bool:
    """Whether a difference is real, with a 5% risk of a false alarm shared among all `tries`."""
    if 0 in difference:
        return False
    if tries == 1 or difference.se == 0:
        return True
    from scipy.special import stdtr

    return bool(2 * stdtr(difference.dof, -abs(difference.value) / difference.se) < 0.05 / tries)

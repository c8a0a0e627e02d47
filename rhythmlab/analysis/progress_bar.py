"""A progress bar that shows only once the work has proved long."""

from collections.abc import Collection, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Collection[Item], unit: str) -> Iterable[Item]:
    """The items, counted on standard error after the first two seconds."""
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", delay=2, leave=False, mininterval=0.5)

"""A progress bar that shows only once the work has proved long."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

DELAY_S = 1.0


def with_progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """The items, counted on standard error after the first second."""
    total = len(items) if isinstance(items, Sized) else total
    start, rest = monotonic(), iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if done != total and monotonic() - start > DELAY_S:
            with suppress(ImportError):  # A web page may not have loaded it.
                from tqdm import tqdm

                rest = iter(tqdm(rest, total=total, initial=done, unit=f" {unit}", leave=False))
            yield from rest
            return

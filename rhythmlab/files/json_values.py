"""Any value as one that JSON can hold."""

import math
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

_ADDRESS = re.compile(r" at 0x\w+")
"""Where an object lies in memory, which differs from run to run."""


def plain(value: Any) -> Any:
    """A value as JSON can hold it. NaN is None, and what is unknown is its name or its text."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if is_dataclass(value) and not isinstance(value, type):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    is_plain = value is None or isinstance(value, str | int)
    return value if is_plain else getattr(value, "__name__", _ADDRESS.sub("", str(value)))

"""A list from which one row is chosen: a song, a difficulty or a play."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import traitlets

from rhythmlab.app.panels.game_panel import picture_address
from rhythmlab.ui import PageWidget, Panel, file_beside
from rhythmlab.ui.page import Requests


class Row(NamedTuple):
    """Three plain texts, and a picture."""

    title: str
    detail: str = ""
    badge: str = ""
    cover: bytes = b""


class ChoiceList(PageWidget):
    """`on_choose(index)` follows the user's choice, and `on_enter()` an Enter or a double click."""

    _esm = file_beside(__file__, "choice_list.js")
    label = traitlets.Unicode().tag(sync=True)
    has_search = traitlets.Bool().tag(sync=True)
    shown: Any = traitlets.Dict({"rows": [], "covers": []}).tag(sync=True)
    """The rows, each with the number of its cover: many rows may share one."""
    value = traitlets.Int(-1).tag(sync=True)
    """The index of the chosen row, or -1 if a search hides them all."""

    def __init__(
        self,
        panel: Panel,
        label: str,
        on_choose: Callable[[int], object],
        on_enter: Callable[[], object],
        has_search: bool = False,
    ) -> None:
        self.rows: list[Row] = []

        def choose(index: int) -> None:
            if index != self.value:
                self.value = index
                panel.attempt(lambda: on_choose(index))

        requests: Requests = {"enter": on_enter, "choose": choose}
        super().__init__(panel, requests, label=label, has_search=has_search)

    def fill(self, rows: Iterable[Row], chosen: int) -> None:
        """Replace the rows, without a call of `on_choose`."""
        self.rows = list(rows)
        covers = list(dict.fromkeys(row.cover for row in self.rows))
        with self.hold_sync():
            self.value = chosen
            self.shown = {
                "rows": [(*row[:3], covers.index(row.cover)) for row in self.rows],
                "covers": [picture_address(one) if one else "" for one in covers],
            }

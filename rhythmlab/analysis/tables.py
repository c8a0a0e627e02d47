"""A DataFrame that shows a note above itself: what it covers, or why it is empty."""

from html import escape

import pandas as pd


class NotedTable(pd.DataFrame):
    """Anything that is computed from it is a plain DataFrame."""

    @property
    def note(self) -> str:
        """The sentence above the table."""
        return str(self.attrs["note"])

    def __repr__(self) -> str:
        return self.note if self.empty else f"{self.note}\n{pd.DataFrame(self)!r}"

    def _repr_html_(self) -> str:
        table = "" if self.empty else pd.DataFrame(self)._repr_html_()  # type: ignore[operator]
        return f'<p class="tex2jax_ignore mathjax_ignore">{escape(self.note)}</p>{table}'


def with_note(table: pd.DataFrame, note: str) -> NotedTable:
    """The same table, shown under `note`."""
    noted = NotedTable(table)
    noted.attrs["note"] = note
    return noted

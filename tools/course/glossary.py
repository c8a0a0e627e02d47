"""The manual's glossary as a notebook, and the lessons' links to it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

SOURCE = Path(__file__).parents[2] / "docs" / "glossary.md"
NAME = "glossary.ipynb"


def glossary_notebook() -> Any:
    """One cell for each section."""
    v4: Any = nbformat.v4
    sections = re.split(r"\n(?=## )", SOURCE.read_text("utf-8"))
    cells = [v4.new_markdown_cell(text.strip(), id=f"part-{n}") for n, text in enumerate(sections)]
    return v4.new_notebook(cells=cells)


def with_glossary_links(text: str) -> str:
    """`[[term]]` and `[[other words|term]]` become links. An unknown term raises KeyError.

    >>> with_glossary_links("Use [[delta time]].")
    'Use [**delta time**](glossary.ipynb#Delta-time).'
    """

    def link(found: re.Match[str]) -> str:
        words, _, term = found[1].partition("|")
        return f"[**{words}**]({NAME}#{_anchors()[(term or words).lower()]})"

    return re.sub(r"\[\[([A-Za-z][A-Za-z |-]*)\]\]", link, text)


@cache
def _anchors() -> dict[str, str]:
    terms = re.findall(r"^### (.+)", SOURCE.read_text("utf-8"), re.MULTILINE)
    return {term.lower(): term.replace(" ", "-") for term in terms}

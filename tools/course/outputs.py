"""Which outputs a notebook stores, so that it reads well with no kernel."""

from base64 import b64decode, b64encode
from io import BytesIO
from itertools import pairwise
from typing import Any

import nbformat
from PIL import Image

from tools.course.lesson import Lesson

WIDGET = "application/vnd.jupyter.widget-view+json"
COLOURS = 256
"""A plot with this many looks the same as the original, in a third of the bytes."""


def with_outputs(lesson: Lesson, ran: Any, solved: bool) -> Any:
    """The student's or the solved notebook, with the figures and the text from a run of it."""
    notebook = lesson.notebook(solved)
    outputs = {cell.id: cell.get("outputs", []) for cell in ran.cells}
    stored = {cell.id: cell for cell in notebook.cells}
    for cell, following in pairwise(lesson.cells):
        is_answer = solved and (cell.kind == "exercise" or "if course.solved" in cell.text)
        if cell.kind in ("", "shows") or (is_answer and cell.kind != "claims"):
            description = following.text if following.kind == "[markdown] figure" else ""
            description = description or ("The figure from this answer." if is_answer else "")
            stored[cell.id].outputs = _worth_storing(outputs[cell.id], description)
    return notebook


def _worth_storing(outputs: list[Any], description: str) -> list[Any]:
    """Printed text, then tables and pictures. A widget means nothing without its kernel."""
    new_output: Any = nbformat.v4.new_output
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    kept = [new_output("stream", name="stdout", text=printed)] if printed else []
    for data in (output.data for output in outputs if "data" in output):
        if "image/png" in data:
            if not description:
                raise ValueError("A figure needs a `# %% [markdown] figure` cell after it.")
            words = " ".join(description.split())
            picture = {"image/png": _smaller(data["image/png"]), "text/plain": words}
            kept.append(new_output("display_data", picture, metadata={"image/png": {"alt": words}}))
        elif WIDGET not in data:
            kept.append(new_output("display_data", data))
    return kept


def _smaller(png: str) -> str:
    image, file = Image.open(BytesIO(b64decode(png))).convert("RGB"), BytesIO()
    method = Image.Quantize.MEDIANCUT  # The quicker octree makes pale bands white.
    image.quantize(COLOURS, method).save(file, "PNG", optimize=True)
    return b64encode(file.getvalue()).decode()

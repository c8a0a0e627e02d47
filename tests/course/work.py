"""Small notebooks and hand-ins, as students would leave them."""

import nbformat

from rhythmlab.course.hand_ins.archive import HandIn

BLEND = "def blend(old, new, saved, step):\n    return old + (new - old) * saved / step"
NOTE_X = "def note_x(time, now, approach):\n    return 200 + 600 * (time - now) / approach"


def notebook(*code):
    cells = [nbformat.v4.new_code_cell(text) for text in code]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()


def hand_in(student, *notebooks):
    """The bytes of a hand-in whose notebooks are 1.ipynb, 2.ipynb and so on."""
    files = {f"work/{number}.ipynb": data for number, data in enumerate(notebooks, 1)}
    return HandIn(student, "2027-01-03T12:00:00+00:00", files).to_bytes()

"""The exercises' cells, run as a student would have them: untouched, solved, or with a mistake."""

import ast
from functools import cache

from tools.course.lesson import lessons


@cache
def cells_by_name():
    """Each exercise's lesson and cell."""
    return {
        cell.id.removeprefix("exercise-"): (lesson, cell)
        for lesson in lessons()
        for cell in lesson.cells
        if cell.kind == "exercise"
    }


def names_before(name):
    """What comes before an exercise's cell: only imports and earlier solutions."""
    lesson, cell = cells_by_name()[name]
    tree = ast.parse(lesson.path.read_text("utf-8"))
    code = [
        ast.unparse(node) for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    earlier = lesson.cells[: lesson.cells.index(cell)]
    code += [one.source(solved=True) for one in earlier if one.kind == "exercise"]
    names = {}
    exec("\n".join(code).replace("course.check(", "("), names)
    return names


def answer(name, solved=True, edit=("", "")):
    """What an exercise's cell defines."""
    source, names = cells_by_name()[name][1].source(solved), names_before(name)
    assert edit[0] in source
    exec(source.replace(*edit).replace("course.check(", "("), names)
    return names[name]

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


def answer(name, solved=True, edit=("", "")):
    """What an exercise's cell defines. Only imports and earlier solutions come before it."""
    lesson, cell = cells_by_name()[name]
    tree = ast.parse(lesson.path.read_text("utf-8"))
    code = [
        ast.unparse(node) for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    earlier = lesson.cells[: lesson.cells.index(cell)]
    code += [one.source(solved=True) for one in earlier if one.kind == "exercise"]
    assert edit[0] in cell.source(solved)
    code.append(cell.source(solved).replace(*edit))
    names = {}
    exec("\n".join(code).replace("course.check(", "("), names)
    return names[name]

"""Finds the code that makes one game among a notebook's cells, and leaves the rest out."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from rhythmlab.course.statements import statements_of
from rhythmlab.errors import RhythmLabError

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Statement(NamedTuple):
    """One statement at the top level of a cell."""

    node: ast.stmt
    text: str


def statements(cells: Iterable[str]) -> list[Statement]:
    """The statements of every cell that is valid Python."""
    found = []
    for cell in cells:
        with suppress(SyntaxError, ValueError):
            code = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
            for node in ast.parse(code).body:
                decorators = getattr(node, "decorator_list", ())
                text = [f"@{ast.unparse(one)}" for one in decorators]
                text.append(ast.get_source_segment(code, node) or "")
                found.append(Statement(node, "\n".join(text)))
    return found


def code_for_game(cells: Iterable[str], name: str | None = None, kinds: Iterable[str] = ()) -> str:
    r"""A program that makes the game in the variable `name`, or else the cells' last game.

    `kinds` are names that the game may use without writing them, such as a chart's note classes.

    >>> cells = ["import rhythmlab as rl", "marks = 3", "song = 'overclock'", "rl.play(song)"]
    >>> code_for_game(cells).split("\n\n")
    ['import rhythmlab as rl', "song = 'overclock'", 'rl.play(song)\n']
    """
    every = statements(cells)
    makers = [
        index
        for index, (node, _) in enumerate(every)
        if (name in _assigned(node) if name else _calls_play(node))
    ]
    if not makers:
        raise RhythmLabError("No cell makes a game. End with a cell such as `game = rl.play(...)`.")
    every = every[: makers[-1] + 1]
    kept = {makers[-1]}
    wanted = [(used, makers[-1]) for used in (*_used(every[-1].node), *kinds)]
    asked = set(wanted)
    while wanted:
        for index in _statements_that_set(*wanted.pop(), every):
            kept.add(index)
            node = every[index].node
            # A function's body reads its names when it is called, which may be at the very end.
            new = {(used, index) for used in _used(node, bodies=False)}
            new |= {(used, len(every)) for used in _used(node) if isinstance(node, _SCOPES)}
            wanted += new - asked
            asked |= new
    kept |= {i for i, (node, _) in enumerate(every) if "*" in _assigned(node)}
    return "\n\n".join(every[index].text for index in sorted(kept)) + "\n"


def texts_in(code: str) -> Iterator[str]:
    """Each string that is written in the code."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def imports_in(code: str) -> Iterator[str]:
    """The full name of each module that the code may import."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _statements_that_set(name: str, before: int, every: Sequence[Statement]) -> Iterator[int]:
    """The last statement before `before` that assigns `name`, and those that change it since."""
    changes: list[int] = []
    for index in reversed(range(before)):
        node = every[index].node
        if name in _assigned(node):
            yield index
            if isinstance(node, ast.Import | ast.ImportFrom):
                return  # `rl.play(...)` does not change `rl`.
            yield from changes
            changes = []
            if not hasattr(node, "orelse"):  # After an `if` or a loop, the old value may remain.
                return
        elif name in _changed(node, every[:index]):
            changes.append(index)


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run at once: not those inside a function or a class."""
    yield node
    if not isinstance(node, (*_SCOPES, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _assigned(node: ast.stmt) -> set[str]:
    names = set()
    for part in _top_level(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.add(part.id)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(part.name)
    return names


def _changed(node: ast.stmt, earlier: Sequence[Statement]) -> set[str]:
    """Names whose objects it may change: `scene.add(x)`, `scene.lives = 3`, or `fill(scene)`."""
    names = set()
    for part in _top_level(node):
        call = part.value if isinstance(part, ast.Expr | ast.Assign) else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            names.add(_root(call.func))
        elif isinstance(part, ast.Expr) and isinstance(call, ast.Call):
            for function, _ in earlier:  # One of the user's own, and not `print`.
                if isinstance(function, ast.FunctionDef) and function.name == _root(call.func):
                    names |= _used(function) | _used(part)
        elif isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            names.add(_root(part))
    return names


def _used(node: ast.AST, bodies: bool = True) -> set[str]:
    """The names that it reads. A string counts too, since a chart names its notes' classes."""
    parts = ast.walk(node) if bodies or isinstance(node, ast.ClassDef) else _top_level(node)
    names = set()
    for part in parts:
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.AugAssign):
            names.add(_root(part.target))
        elif isinstance(part, ast.Constant) and str(part.value)[:1].isupper():
            names.add(str(part.value))
        elif part is not node and isinstance(part, (ast.comprehension, ast.Lambda)):
            names |= _used(part)
    if isinstance(node, ast.FunctionDef | ast.ClassDef):  # Its own variables are not the cells'.
        (whole,) = statements_of(ast.unparse(node))
        return {name for name in names if name in whole.uses | whole.sets or name[:1].isupper()}
    return names


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _calls_play(node: ast.stmt) -> bool:
    calls = (part.func for part in _top_level(node) if isinstance(part, ast.Call))
    return any(ast.unparse(call) in ("rl.play", "rhythmlab.play", "play") for call in calls)

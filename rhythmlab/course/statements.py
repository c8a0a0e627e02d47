"""Which statements of a notebook an answer depends on, going by the names that they use."""

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_CHECKED = re.compile(r"\bcheck\(\s*(\w+)\s*\)")
_SETS_ANY_NAME = re.compile(
    r"from \S+ import \*|get_ipython\(\)\.run_\w+_magic\('(time|capture|run)'|exec\("
)


@dataclass(frozen=True)
class Statement:
    """One top-level statement, or a whole cell that is not valid Python."""

    text: str
    sets: frozenset[str]
    """The global names that it assigns, or whose attributes or items it assigns. "*" is any."""
    uses: frozenset[str]
    is_definition: bool
    """Whether it is a `def`, a `class` or an `import`."""

    @property
    def checks(self) -> list[str]:
        """The answers that it gives to `course.check`."""
        return [] if self.is_definition else _CHECKED.findall(self.text)

    @property
    def is_only_a_check(self) -> bool:
        return re.fullmatch(r"course\.check\(\w+\)", self.text) is not None


def defined_in(cell: str) -> set[str]:
    """The top-level functions and classes that a cell defines, even if it has a syntax error."""
    return set(_DEFINED.findall(cell))


def checked_in(cell: str) -> set[str]:
    """The answers that a cell gives to `course.check`."""
    return set(_CHECKED.findall(cell))


@lru_cache(maxsize=2000)
def statements_of(cell: str) -> list[Statement]:
    r"""A cell's statements. IPython's own syntax, such as `%time`, becomes Python.

    >>> [(*one.sets, *one.uses) for one in statements_of("import math\ndef f(x): return math.e")]
    [('math',), ('f', 'math')]
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            code = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
            return [_statement(node) for node in ast.parse(code).body]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            words = frozenset(re.findall(r"\w+", cell))
            return [Statement(cell, frozenset(defined_in(cell)), words, is_definition=False)]


def needed_for(names: Collection[str], statements: Sequence[Statement]) -> set[Statement]:
    """The statements that set these names, and those that set what they use, and so on."""
    setters: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.sets:
            setters.setdefault(name, []).append(statement)
    needed, waiting = set(), [*names, "*"]
    while waiting:
        for statement in setters.pop(waiting.pop(), ()):
            if statement.uses & {"eval", "exec", "globals"}:  # It may use any name.
                return set(statements)
            needed.add(statement)
            waiting += statement.uses
    return needed


def _statement(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    table = symtable.symtable(text, "cell", "exec")
    sets = {one.get_name() for one in table.get_symbols() if one.is_assigned() or one.is_imported()}
    sets |= {name for one in ast.walk(node) if isinstance(one, ast.Global) for name in one.names}
    if _SETS_ANY_NAME.match(text):
        sets.add("*")
    is_definition = isinstance(node, (*_DEFINITIONS, ast.Import, ast.ImportFrom))
    if not is_definition:
        sets |= set(_changed_objects(node))
    return Statement(text, frozenset(sets), frozenset(_globals_used(table)), is_definition)


def _changed_objects(statement: ast.stmt) -> Iterator[str]:
    """`Puck` in `Puck.speed = 3`, and `table` in `table[0] = 1`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            base = node.value
            while isinstance(base, ast.Attribute | ast.Subscript):
                base = base.value
            if isinstance(base, ast.Name):
                yield base.id


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_type() != "function"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_used(child)

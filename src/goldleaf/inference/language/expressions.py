"""Expressions over a table's columns, in the syntax of pandas' `query`."""

import ast
import keyword
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.errors import AnalysisError, TableError, nearest
from goldleaf.tables import column_choices, find_column

MAX_LENGTH = 20_000
QUOTED = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`)""")
FUNCTIONS: dict[str, Any] = {
    name: getattr(np, name) for name in ("log", "log1p", "log2", "log10", "exp", "sqrt", "abs")
}
FUNCTIONS |= {"np": np, "I": lambda value: value}
_BUILT_INS = {"int": int, "float": float, "str": str}
_NOT_COLUMNS = {"np", "contr", "Treatment", "Sum", "int", "float", "str"}


@dataclass(frozen=True)
class Expression:
    text: str
    columns: dict[str, str]
    """Each name as it is written, with the column that it means."""
    bare: str | None = None
    """The column, if the expression is nothing else."""
    compared: dict[str, list[object]] = field(default_factory=dict)
    """The columns whose exact values matter, with the labels that they are tested for."""
    code: CodeType | None = None
    identifiers: dict[str, str] = field(default_factory=dict)
    special: bool = False
    """Whether it calls a function that only a formula knows, such as C() or a spline."""
    untested: frozenset[str] = frozenset()
    """The columns whose own values it uses, and not only within a comparison, `and` or `or`."""

    def handles_missing(self, name: str) -> bool:
        written = (re.escape(key) for key, column in self.columns.items() if column == name)
        return any(re.search(rf"{key}`?\.(isna|notna|isnull|notnull|fillna)\(", self.text) for key in written)

    def evaluate(self, columns: Mapping[str, pd.Series]) -> pd.Series:
        if self.code is None:
            return columns[str(self.bare)]
        names = {identifier: columns[name] for identifier, name in self.identifiers.items()}
        try:
            with np.errstate(all="ignore"):
                value = eval(
                    self.code,
                    {"__builtins__": {**_BUILT_INS, "_as_number": _as_number, "_as_truth": _as_truth}, **FUNCTIONS},
                    names,
                )
            return pd.Series(value, index=next(iter(names.values())).index)
        except Exception as error:
            raise AnalysisError(f"`{self.text}` cannot be computed ({error}); check its columns' types.") from None


def outside_quotes(text: str, change: Callable[[str], str]) -> str:
    return "".join(part if at % 2 else change(part) for at, part in enumerate(QUOTED.split(text)))


def quote_names(text: str, names: Sequence[str]) -> str:
    """Put backticks around the columns whose names have spaces or signs in them, and straighten curly quotes."""
    if len(text) > MAX_LENGTH:
        raise AnalysisError(f"A target or condition may be up to {MAX_LENGTH:,} characters long.")
    text = outside_quotes(text, lambda part: part.translate(str.maketrans("“”‘’", "\"\"''")))
    odd = [name for name in names if not name.isidentifier() or keyword.iskeyword(name)]
    odd = [name for name in odd if any(map(str.isalpha, name)) and name not in ("and", "or", "not", "in")]
    for name in sorted((name for name in odd if name.lower() in text.lower()), key=len, reverse=True):
        alone = re.compile(rf"(?<![\w.]){re.escape(name)}(?!\w)", re.I)
        text = outside_quotes(text, lambda part, alone=alone: alone.sub(r"`\g<0>`", part))  # type: ignore[misc]
    return text.strip()


def resolve(written: str, names: Sequence[str]) -> str:
    found = find_column(names, written)
    if found is None:
        raise TableError(f'There is no column "{written}"; {column_choices(written, names)}')
    return found


def refuse_misspelt(parts: Sequence[str], names: Sequence[str]) -> None:
    """A misspelt name with a space in it does not even parse."""
    for part in (part.strip("` ") for part in parts):
        if " " in part and not re.search(r"[=<>`]", part) and nearest(part, names):
            resolve(part, names)


def parse_expression(text: str, names: Sequence[str]) -> Expression:
    if (column := find_column(names, text.strip("` "))) is not None:
        return Expression(column, {text.strip("` "): column}, bare=column, untested=frozenset([column]))
    text = quote_names(text, names)
    ticked = dict(enumerate(part[1:-1] for part in QUOTED.findall(text) if part[0] == "`"))
    source = text
    for at, name in ticked.items():
        source = source.replace(f"`{name}`", f" _ticked_{at} ")
    try:
        tree = ast.parse(
            outside_quotes(
                source, lambda part: part.replace("&", " and ").replace("|", " or ").replace("^", "**")
            ).strip(),
            mode="eval",
        )
    except (SyntaxError, RecursionError, MemoryError, ValueError):
        refuse_misspelt([text], names)
        cure = "write == to compare" if re.search(r"(?<![=!<>])=(?!=)", source) else "check its spelling and brackets"
        raise AnalysisError(f'"{text}" is neither a column nor an expression; {cure}.') from None

    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.Attribute) and node.attr.startswith("_") for node in nodes):
        raise AnalysisError(f"`{text}` uses a private attribute, which an expression may not.")
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    functions = {node.id for node in nodes if isinstance(node, ast.Name) and id(node) in called}
    used = [node.id for node in nodes if isinstance(node, ast.Name) and id(node) not in called]
    written = {name: ticked[int(name[8:])] if name.startswith("_ticked_") else name for name in used}
    identifiers = {key: resolve(name, names) for key, name in written.items() if name not in _NOT_COLUMNS}
    if not identifiers:
        raise AnalysisError(f"`{text}` names no column; use one of the table's.")
    columns = {written[key]: column for key, column in identifiers.items()}
    untested = frozenset(identifiers[name] for name in _untested(tree) if name in identifiers)
    if isinstance(tree.body, ast.Name):
        return Expression(identifiers[tree.body.id], columns, bare=identifiers[tree.body.id], untested=untested)
    compared = _compared(nodes, identifiers)
    code = compile(ast.fix_missing_locations(_Elementwise().visit(tree)), "<expression>", "eval")
    special = bool(functions - {*FUNCTIONS, "int", "float"})
    return Expression(text, columns, None, compared, code, identifiers, special, untested)


def _untested(tree: ast.AST) -> Iterator[str]:
    open_nodes = [tree]
    while open_nodes:
        node = open_nodes.pop()
        is_test = isinstance(node, ast.Attribute) and node.attr in ("isin", "eq")
        if isinstance(node, ast.Name):
            yield node.id
        elif not (is_test or isinstance(node, ast.Compare | ast.BoolOp)):
            open_nodes += ast.iter_child_nodes(node)


def _compared(nodes: list[ast.AST], identifiers: dict[str, str]) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for node in nodes:
        sides: list[ast.expr] = []
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("isin", "eq"):
            sides = [node.func.value, *node.args]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "C":
            sides = node.args[:1]
        constants = [
            leaf.value for side in sides for leaf in getattr(side, "elts", [side]) if isinstance(leaf, ast.Constant)
        ]
        for side in sides:
            if isinstance(side, ast.Name) and side.id in identifiers:
                found.setdefault(identifiers[side.id], []).extend(constants)
    return found


class _Elementwise(ast.NodeTransformer):
    """Let `and`, `or`, `not`, `in` and `1 < x < 5` work on columns."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return _joined([_truth(self.visit(value)) for value in node.values], isinstance(node.op, ast.And))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return ast.BinOp(_counted(self.visit(node.left)), node.op, _counted(self.visit(node.right)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        operand = self.visit(node.operand)
        return (
            _numpy("logical_not", _truth(operand))
            if isinstance(node.op, ast.Not | ast.Invert)
            else ast.UnaryOp(node.op, _counted(operand))
        )

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        sides, tests = [self.visit(side) for side in [node.left, *node.comparators]], list[ast.expr]()
        for left, op, right in zip(sides, node.ops, sides[1:], strict=False):
            if isinstance(op, ast.In | ast.NotIn):
                test = ast.Call(ast.Attribute(left, "isin", ast.Load()), [right], [])
                tests.append(test if isinstance(op, ast.In) else _numpy("logical_not", test))
            else:
                tests.append(ast.Compare(left, [op], [right]))
        return _joined(tests, True)


def _counted(operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_as_number", ast.Load()), [operand], [])


def _as_number(value: Any) -> Any:
    """In arithmetic a test counts as 0 or 1. numpy would add two of them as "or"."""
    return value * 1 if getattr(getattr(value, "dtype", None), "kind", "") == "b" else value


def _truth(operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_as_truth", ast.Load()), [operand], [])


def _as_truth(value: Any) -> Any:
    """A question that was skipped was not answered yes. numpy would take its NaN as true."""
    return value.fillna(0) if isinstance(value, pd.Series) and value.dtype.kind == "f" else value


def _numpy(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name("np", ast.Load()), function, ast.Load()), list(arguments), [])


def _joined(tests: list[ast.expr], every: bool) -> ast.expr:
    return reduce(lambda left, right: _numpy("logical_and" if every else "logical_or", left, right), tests)

"""Filter questions: the `when` of a follow-up, as tests of the answers to earlier fields.

A codebook may come from anyone, so its text is parsed into these tests and never run as code.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from goldleaf.codebook.category import Category
from goldleaf.codebook.field import Field
from goldleaf.codebook.nested import Nested
from goldleaf.codebook.number import Number
from goldleaf.codebook.tags import Tags
from goldleaf.errors import CodebookError, listing
from goldleaf.tables import UNDECIDED, find_column, fold

MAX_LENGTH = 2000

_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda label, labels: label in labels,
    "has": operator.contains,
    "lacks": lambda tags, tag: tag not in tags,
}
_FORM = 'write it as in `relevant`, `topic == "tax"`, `topic in ["tax", "jobs"]` or `stars >= 4`, with and, or, not'


@dataclass(frozen=True)
class Test:
    """One field's answer against a number, a tag, or the labels that pass."""

    field: str
    relation: str
    operand: float | str | tuple[str, ...]


@dataclass(frozen=True)
class Joined:
    every: bool
    """Whether all the parts must hold, or any."""
    parts: tuple["Condition", ...]


Condition: TypeAlias = Test | Joined


class Mention(NamedTuple):
    """Where the text of a condition names a field, a tag or a label."""

    node: ast.expr
    field: str
    label: str | None
    is_operand: bool


def filters_of(condition: Condition) -> list[str]:
    """The fields that it tests."""
    if isinstance(condition, Test):
        return [condition.field]
    return list(dict.fromkeys(name for part in condition.parts for name in filters_of(part)))


def holds(condition: Condition, fields: Mapping[str, Field], values: Mapping[str, Any]) -> bool | None:
    """None if that turns on an answer that is missing or undecided. No test of a skipped question holds."""
    if isinstance(condition, Joined):
        results = [holds(part, fields, values) for part in condition.parts]
        decisive = not condition.every
        return decisive if decisive in results else None if None in results else condition.every
    field, value = fields[condition.field], values.get(condition.field)
    if value is None or value == UNDECIDED:
        return None
    if field.is_skipped(value):
        return False
    answer = field.typed(value) if condition.relation == "in" else value
    return _RELATIONS[condition.relation](answer, condition.operand)


class Parser:
    """Reads one `when`. `earlier` are the fields that come before its own."""

    def __init__(self, text: str, earlier: Mapping[str, Field]) -> None:
        if len(text) > MAX_LENGTH:
            raise CodebookError(f"is longer than {MAX_LENGTH:,} characters")
        self.text = " ".join(text.translate(str.maketrans("“”", '""')).splitlines())
        self.mentions: list[Mention] = []
        self._earlier = earlier
        # A name in backticks becomes an identifier of the same length, so that every position stays as it is.
        source = re.sub(r"`[^`]*`", lambda name: "_" * len(name[0].encode()), self.text)
        try:
            self.condition = self._read(ast.parse(source, mode="eval").body, wanted=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise CodebookError(f"cannot be read; {_FORM}, and a name with spaces in backticks") from None

    def _read(self, node: ast.expr, wanted: bool) -> Condition:
        """The condition that `node` is `wanted`. Negation goes down to the tests, by De Morgan's laws."""
        match node:
            case ast.BoolOp(op=op, values=parts):
                return Joined(isinstance(op, ast.And) == wanted, tuple(self._read(part, wanted) for part in parts))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._read(operand, not wanted)
            case ast.Name():
                return self._test(node, "==", None, wanted)
            case ast.Compare(ast.Name() as name, [ast.In() | ast.NotIn() as op], [ast.List(items) | ast.Tuple(items)]):
                listed = isinstance(op, ast.In) == wanted
                return Joined(not listed, tuple(self._test(name, "==", item, listed) for item in items))
            case ast.Compare(ast.Name() as name, [op], [operand]) if type(op) in _SIGNS:
                return self._test(name, _SIGNS[type(op)], operand, wanted)
        raise CodebookError(f"cannot be read; {_FORM}")

    def _test(self, name: ast.Name, sign: str, operand: ast.expr | None, wanted: bool) -> Test:
        sign = sign if wanted else _OPPOSITES[sign]
        written = "yes" if operand is None else self._written(operand)
        own, variable = self._variable(self._written(name))
        field = self._earlier[own]
        if operand is None and field.type not in ("boolean", "tags"):
            raise CodebookError(f"names {variable}, which is not a yes-or-no question; {_FORM}")
        if isinstance(field, Tags) and sign in ("==", "!=") and fold(written) in ("yes", "no", "1", "0"):
            tag = variable.removeprefix(f"{own}_")
            self.mentions.append(Mention(name, own, tag, is_operand=False))
            return Test(own, "has" if (fold(written) in ("yes", "1")) == (sign == "==") else "lacks", tag)
        if variable == own or variable == f"{own}_group":
            self.mentions.append(Mention(name, own, None, is_operand=False))
        if isinstance(field, Number) and re.fullmatch(r"-?\d+(\.\d+)?", written):
            return Test(own, sign, float(written))
        if not isinstance(field, Category) or (sign not in ("==", "!=") and field.level != "ordinal"):
            raise CodebookError(f"cannot test {variable} in that way; {_FORM}")
        if isinstance(field, Nested) and variable != own:
            return Test(own, "in", _within(field, sign, written))
        try:
            label = field.typed(field.parse(written))
        except CodebookError as error:
            raise CodebookError(f'tests {own} for "{written}", which {error}') from None
        if operand is not None:
            self.mentions.append(Mention(operand, own, label, is_operand=True))
        ranks = field.ranks()
        return Test(own, "in", tuple(other for other in ranks if _RELATIONS[sign](ranks[other], ranks[label])))

    def _written(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        return str(ast.get_source_segment(self.text, node)).strip("`")

    def _variable(self, written: str) -> tuple[str, str]:
        """The field that a name belongs to, and the name as the codebook spells it."""
        owners = {variable: own for own, field in self._earlier.items() for variable in field.variables(own, [])}
        variable = find_column(owners, written)
        if variable is None:
            cure = f"use {listing(owners)}" if owners else "put the filter question first"
            raise CodebookError(f'names "{written}", which is not asked before it; {cure}')
        return owners[variable], variable


def _within(field: Nested, sign: str, broad: str) -> tuple[str, ...]:
    """The narrow labels that are under a broad one, or with != those that are not."""
    known = dict.fromkeys(field.parents.values())
    if fold(broad) not in map(fold, known):
        raise CodebookError(f'tests for "{broad}", which is not one of {listing(known)}')
    return tuple(label for label, parent in field.parents.items() if _RELATIONS[sign](fold(parent), fold(broad)))

"""Questions that a filter skips on some rows.

Such a variable comes with a second labelled one, which says whether it applies, and holds any valid value where it does
not. Used as a value, it confines the estimate to the rows where it applies. In a test, a skipped row has no value, and
so equals nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from goldleaf.inference.language import Expression, parse_expression
from goldleaf.inference.question import Question
from goldleaf.inference.variables import Variable, used_as, variable
from goldleaf.tables import column


def used_as_values(question: Question, expressions: Sequence[Expression], by: Sequence[str]) -> list[str]:
    """The follow-ups that confine the estimate."""
    used = {*by, *(name for expression in expressions for name in expression.untested)}
    return [name for name in question.follow_ups if name in used]


def with_filters(
    frame: pd.DataFrame, question: Question, variables: Mapping[str, Variable], confining: Sequence[str]
) -> dict[str, Variable]:
    """The variables, followed by those that say where they apply."""
    found = dict(variables)
    for name, applies in question.follow_ups.items():
        if name not in variables:
            continue
        sources = [column(frame, source) for source in question.predicted[applies]]
        found[applies] = used_as(variable(frame[applies], sources, [], as_labels=False), linear=False, exact=True)
        if name not in confining:
            found[name] = replace(variables[name], applies=applies)
    return found


def confined(
    condition: Expression | None, question: Question, confining: Sequence[str], names: Sequence[str]
) -> Expression | None:
    """The condition on labels, if there is one, and that these follow-ups apply."""
    if not confining:
        return condition
    tests = [f"`{question.follow_ups[name]}` == 1" for name in confining]
    own = [] if condition is None else [f"({question.where})"]
    return parse_expression(" and ".join([*own, *dict.fromkeys(tests)]), names)

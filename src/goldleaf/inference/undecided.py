"""Reviewers mark a follow-up question "cannot decide" where it does not apply, if they have no other way to skip it.

Leaving those rows out would turn `topic == "tax" and stance == "anti"` from a share of all rows into one of tax rows.
A field that is undecided at random is another matter: to keep just the rows that it has no bearing on would overweight
them. So rows are kept only where the marks gather on such rows.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray
from goldleaf.errors import counted
from goldleaf.inference.mixture import certain
from goldleaf.inference.problem import Problem
from goldleaf.inference.variables import Variable
from goldleaf.tables import UNDECIDED

BEYOND_CHANCE = 2.5
"""Standard errors between the two rates of "cannot decide"."""
MOST_TRIED = 100
"""Values of a number."""


def with_moot_marks_lifted(problem: Problem, notes: list[str]) -> Problem:
    """A row that is kept gets the commonest value, since any value gives it the same part in the result."""
    for name, variable in problem.variables.items():
        if not variable.undecided.any() or not _only_tested(problem, name):
            continue
        rows = problem.design.rows
        others_decided = np.ones(len(rows), dtype=bool)
        for other in (other for other in problem.variables.values() if other is not variable):
            others_decided &= ~other.undecided[rows]
        moot, marked = _has_no_bearing(problem, variable), variable.undecided[rows]
        if not _gathers(marked[others_decided], moot[others_decided]):
            continue
        kept = rows[marked & moot & others_decided]
        gold, undecided = variable.gold.copy(), variable.undecided.copy()
        gold[kept] = pd.Series(gold).mode().iloc[0]
        undecided[kept] = False
        lifted = replace(variable, gold=gold, undecided=undecided)
        problem = replace(problem, variables=problem.variables | {name: lifted})
        notes.append(
            f'{name} is "{UNDECIDED}" on {counted(len(kept), "row")} where it makes no difference to the result, so '
            "they count."
        )
    return problem


def _only_tested(problem: Problem, name: str) -> bool:
    uses = [expression for expression in problem.target.expressions if name in expression.columns.values()]
    in_condition = problem.condition is not None and name in problem.condition.columns.values()
    as_value = name in problem.by or any(name in expression.untested for expression in uses)
    return (bool(uses) or in_condition) and not as_value


def _has_no_bearing(problem: Problem, variable: Variable) -> BoolArray:
    """For each gold row: whether every expression comes out the same, whatever this variable's value."""
    tried = variable.levels
    if tried is None:
        tried = np.unique(np.nanquantile(variable.gold, np.linspace(0, 1, MOST_TRIED), method="nearest"))
    given = {name: values[:, 0] for name, values in problem.gold.values.items()}
    rows = problem.design.rows
    same = np.ones(len(rows), dtype=bool)
    for expression in [*problem.target.expressions, *filter(None, [problem.condition])]:
        if variable.name not in expression.columns.values():
            continue
        results = []
        for value in tried:
            labelling = certain(rows, given | {variable.name: np.full(len(rows), value)})
            cells = {name: problem.stacked(name, labelling) for name in expression.columns.values()}
            results.append(np.asarray(expression.evaluate(cells)))
        same &= np.all([result == results[0] for result in results], axis=0)
    return same


def _gathers(marked: BoolArray, moot: BoolArray) -> bool:
    """Whether more of the moot rows are marked than of the others, by a z test of the two shares."""
    if moot.all() or not moot.any():
        return False
    share = marked.mean()
    std_error = np.sqrt(share * (1 - share) * (1 / moot.sum() + 1 / (~moot).sum()))
    return bool(marked[moot].mean() - marked[~moot].mean() > BEYOND_CHANCE * std_error)

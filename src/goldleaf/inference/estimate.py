"""Answer a question by each of the methods asked for."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.arrays import FloatArray
from goldleaf.errors import AnalysisError, choices, counted, listing
from goldleaf.inference.estimands import estimand_of
from goldleaf.inference.intervals import Intervals
from goldleaf.inference.methods import METHODS
from goldleaf.inference.mixture import Term, across
from goldleaf.inference.posing import pose
from goldleaf.inference.problem import Problem
from goldleaf.inference.question import Question
from goldleaf.inference.result import Estimate
from goldleaf.tables import UNDECIDED


def method_names(method: str | Sequence[str]) -> list[str]:
    """`method` is one name, several, or "all"."""
    names = [name.strip().lower() for name in map(str, method if isinstance(method, list | tuple) else [method])]
    for name in names or [""]:
        if name not in (*METHODS, "all"):
            raise AnalysisError(f'There is no method "{name}"; {choices(name, [*METHODS, "all"])}')
    return list(METHODS) if "all" in names else list(dict.fromkeys(names))


def estimate(frame: pd.DataFrame, question: Question, method: str | Sequence[str]) -> Estimate:
    """A method that fails is left out with a note, unless it is the first."""
    names, notes = method_names(method), list[str]()
    problem = pose(frame, question, notes)
    estimand = estimand_of(problem, notes)
    found = {}
    for name in names:
        try:
            found[name] = METHODS[name](problem, estimand)
        except AnalysisError as error:
            if name == names[0]:
                raise
            notes.append(f"No result by {name}. {error}")
    alone = found.get("gold")
    if "gold" not in names and names != ["llm"]:
        with suppress(AnalysisError):
            alone = METHODS["gold"](problem, estimand)

    rows = []
    for name, each in found.items():
        worth = _effective_size(problem, each, None if name == "llm" else alone)
        rows += _rows(name, estimand.terms, each, worth)
    scope = f"{counted(problem.size, 'row')}, {len(problem.design.rows):,} with gold"
    scope += f"; where {question.where}" if question.where else ""
    scope += f"; where {listing(problem.confining)} applies" if problem.confining else ""
    scope += f"; weighted by {question.weights}" if question.weights else ""
    scope += "; 95% intervals" + (" for this corpus" if problem.finite else "")
    notes += _undecided(problem) + _skipped(problem) + _several_stand_ins(problem, list(found))
    facts = _facts(problem, estimand.title) if problem.target.kind == "regression" and not problem.by else {}
    return Estimate(f"{estimand.title} ({scope})", rows, notes, len(problem.design.rows), facts)


def _facts(problem: Problem, title: str) -> dict[str, str]:
    question = problem.question
    facts = {
        "Outcome": problem.target.outcomes[0].text,
        "Model": "Marginal effects" if question.marginal else title.split()[0],
        "Fixed effects": ", ".join(problem.target.absorbed),
        "Clustered by": question.cluster,
        "Weights": question.weights,
        "Subset": " and ".join(filter(None, [question.where, *(f"{name} applies" for name in problem.confining)])),
        "Rows": f"{problem.size:,}",
        "Read by people": f"{len(problem.design.rows):,}",
    }
    return {name: value.replace("`", "") for name, value in facts.items() if value}


def _effective_size(problem: Problem, found: Intervals, alone: Intervals | None) -> FloatArray:
    """How many gold rows would give gold alone the same standard error."""
    if alone is None:
        return np.full(len(found.estimate), np.nan)
    count, floor = len(problem.design.rows), 1 / problem.size if problem.finite else 0
    with np.errstate(divide="ignore", invalid="ignore"):
        size = 1 / (floor + (1 / count - floor) * (found.std_error / alone.std_error) ** 2)
    return np.where(alone.std_error > 1e-9 * found.std_error, np.minimum(size, problem.size), np.nan)


def _rows(method: str, terms: list[Term], found: Intervals, worth: FloatArray) -> list[dict[str, Any]]:
    rows = []
    for at, term in enumerate(terms):
        point = found.estimate[at]
        ends = [point, min(found.low[at], point), max(found.high[at], point)]
        point, low, high = (float(end) for end in (np.clip(ends, 0, 1) if term.share else ends))
        error = np.nan if np.isnan(point) else float(found.std_error[at])
        row: dict[str, Any] = {"term": term.name, "estimate": point, "std_error": error, "ci_low": low, "ci_high": high}
        if any(each.tested for each in terms):
            row["p_value"] = float(found.p_value[at]) if term.tested else np.nan
        row |= {"method": method, "effective_n": float(worth[at])}
        rows.append(row if term.group is None else {**row, "group": term.group})
    return rows


def _undecided(problem: Problem) -> list[str]:
    undecided = across(problem.gold.weights) == 0
    if not undecided.any():
        return []
    rows = problem.design.rows
    share = np.average(
        undecided, weights=(1 if problem.weights is None else problem.weights[rows]) / problem.design.prob[rows]
    )
    fate = (
        "They stay in their groups with their predicted labels."
        if problem.target.groups
        else "The corrected estimates describe the rest."
    )
    return [
        f'Reviewers marked {counted(int(undecided.sum()), "row")} "{UNDECIDED}", or {share:.1%} of the corpus. {fate}'
    ]


def _skipped(problem: Problem) -> list[str]:
    tested = [name for name, variable in problem.variables.items() if variable.applies]
    return [f"Rows on which {listing(tested)} is skipped count here too, as having no answer to it."] if tested else []


def _several_stand_ins(problem: Problem, methods: list[str]) -> list[str]:
    several = [next(iter(each.stand_ins)) for each in problem.variables.values() if len(each.stand_ins) > 1]
    if not several or not {"llm", "ppi", "ppi++"} & set(methods):
        return []
    return [f"Of the several stand-ins, llm uses {' and '.join(several)}; ppi and ppi++ use their average."]

"""Deciding beforehand: how many labels, and which method."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from goldleaf.api.options import TableOptions, question_of
from goldleaf.api.progress import progress_bar
from goldleaf.api.study import Study
from goldleaf.errors import AnalysisError
from goldleaf.inference import planning, trials
from goldleaf.inference.estimate import method_names
from goldleaf.study.analysis.estimate import as_table
from goldleaf.study.store import open_store
from goldleaf.tables import Table, to_compared


def plan(
    pilot: Table | Study | None = None,
    target: str | None = None,
    *,
    predicted: Mapping[str, str | Sequence[str]] | None = None,
    term: str | None = None,
    accuracy: float | None = None,
    share: float = 0.5,
    rows: int | None = None,
    width: float | None = None,
    effect: float | None = None,
    power: float = 0.8,
    budget: float | None = None,
    gold_cost: float | None = None,
    model_cost: float | None = None,
    **options: Unpack[TableOptions],
) -> planning.Plan:
    """How many gold labels and model labels reach a goal, with the curve of diminishing returns.

    The model's worth comes from a `pilot` (a study, or a table as for `gl.estimate`), or from an assumed `accuracy`
    for a `share`. `rows` is the size of the corpus. The goal is an interval's full `width`; or `power` to tell an
    `effect` from zero; or the narrowest interval for a `budget`, at `gold_cost` and `model_cost` a label.
    """
    goal = planning.Goal(
        width=width, effect=effect, power=power, budget=budget, gold_cost=gold_cost, model_cost=model_cost
    )
    if (pilot is None) == (accuracy is None) or (pilot is None) != (target is None):
        raise AnalysisError("Give either a pilot (a study or a table) with a target, or an assumed --accuracy.")
    notes: list[str] = []
    if pilot is None or target is None:
        for name in (name for name, value in options.items() if value and name != "population"):
            raise AnalysisError(f"An assumed accuracy plans a plain share; {name}= needs a pilot.")
        finite = question_of("", None, options).population == "finite"
        return planning.plan(planning.assumed(share, float(accuracy or 0), rows, finite), goal, notes)
    if isinstance(pilot, str | os.PathLike) and Path(pilot).is_dir():
        pilot = Study(pilot)
    if isinstance(pilot, Study):
        with open_store(pilot.folder) as store:
            posed = as_table(store, question_of(target, None, options), None)
        frame, question, notes = posed.frame, posed.question, posed.notes
    else:
        question = question_of(target, predicted or {}, options)
        frame = to_compared(pilot, question.compared)
    return planning.plan(planning.from_pilot(frame, question, term, rows, notes), goal, notes)


def benchmark(
    table: Table,
    target: str,
    *,
    predicted: Mapping[str, str | Sequence[str]],
    method: str | Sequence[str] = "all",
    repeats: int = 100,
    progress: bool = True,
    **options: Unpack[TableOptions],
) -> trials.Trials:
    """Compare the methods on a table that has gold for every row (Audinet de Pieuchon et al. 2025).

    Experiment 1 varies the number of gold labels from 200 to all. Experiment 2 fixes it at 200, 1,000 and 5,000, and
    varies the number of rows. The paper's analysis is a formula of four features with `family="binomial"`.
    """
    question = question_of(target, predicted, options)
    frame = to_compared(table, question.compared)
    with progress_bar(progress, "Simulating", "samples") as update:
        return trials.trials(frame, question, method_names(method), repeats, update)

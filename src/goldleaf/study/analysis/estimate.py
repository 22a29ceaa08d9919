"""Estimates of a study, with the design filled in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from goldleaf import inference
from goldleaf.codebook import Field
from goldleaf.errors import StudyError, listing
from goldleaf.inference.estimate import method_names
from goldleaf.inference.language.expressions import resolve
from goldleaf.study.analysis.frame import (
    cells_of,
    counted_gold,
    put_design,
    put_run,
    steps_of,
    tie_notes,
    unsampled,
    without_skips,
)
from goldleaf.study.analysis.view import View
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run
from goldleaf.study.sample import leakage
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, find_column


@dataclass(frozen=True)
class Posed:
    """The columns that a question needs, and the question with every run, confidence and the design filled in."""

    frame: pd.DataFrame
    question: inference.Question
    runs: dict[str, list[Run]]
    """For each labelled variable, the main one first."""
    notes: list[str]


def estimate(
    store: Store, asked: inference.Question, method: str | Sequence[str], run: str | None
) -> inference.Estimate:
    posed, methods = as_table(store, asked, run), method_names(method)
    notes = posed.notes
    try:
        for name, used in posed.runs.items() if "llm" in methods else ():
            choice.require_fit(store, used, name)
    except StudyError as error:
        # Labels from other choices can still predict the gold, which is all that a correction asks of them.
        if methods[0] == "llm":
            raise
        methods.remove("llm")
        notes = [*notes, f"No result by llm. {error}"]
    result = inference.estimate(posed.frame, posed.question, methods)
    return replace(result, notes=[*result.notes, *notes])


def as_table(store: Store, asked: inference.Question, run: str | None) -> Posed:
    view = View(store)
    labelled, own = used_by(view, asked)
    chosen, notes = dict[str, list[Run]](), list[str]()
    for name in labelled:
        used, left_out = leakage.unspoilt(store, choice.in_use(store, name, run))
        main = choice.main_run(store, used)
        chosen[name] = [main, *(other for other in used if other is not main)]
        notes += left_out
    every_run = list({used.id: used for runs in chosen.values() for used in runs}.values())
    gold = counted_gold(view, labelled, every_run)
    if missing := unsampled(store, gold.sample):
        raise StudyError(f"None of {missing.rows} has been read, so nothing corrects their labels; {missing.cure}.")

    question = replace(asked, signals=())
    for name in labelled:
        question = put_stand_ins(view, question, name, chosen[name], gold.values[choice.field_of(store, name)])
    design = put_design(view, gold.sample)
    design["cluster"] = asked.cluster or design["cluster"]
    question = replace(question, signals=[*question.signals, *asked.signals], **design)
    known = [*store.codebook.variables, *_own_names(view)]
    own |= {resolve(name, known) for name in [*asked.signals, asked.weights, design["cluster"]] if name}
    own &= set(_own_names(view))
    frame = view.frame(lambda column: column.name in own).set_axis(pd.Index(view.units + 1))
    notes = [*gold.notes, *tie_notes(view.copies), *dict.fromkeys(notes), *choice.outdated_notes(store, every_run)]
    return Posed(frame, question, chosen, notes)


def put_stand_ins(
    view: View, question: inference.Question, name: str, used: Sequence[Run], gold: Sequence[Any] | None = None
) -> inference.Question:
    """Add a labelled variable's columns, and return the question that names them."""
    store, field = view.store, choice.field_of(view.store, name)
    kind, filler = store.codebook.fields[field], None
    if kind.when:
        filler = _commonest(kind, field, outputs.labels(store, used[0], field)[0] if gold is None else gold)
        question = _put_filter(view, question, name, used, gold)
    if gold is not None:
        view.added[name] = cells_of(store, name, without_skips(store, field, gold, filler))
    added = [put_run(view, run, name, filler) for run in used]
    steps = steps_of(store, name)
    return replace(
        question,
        predicted={**question.predicted, name: [stand_in for stand_in, _ in added]},
        signals=[*question.signals, *(signal for _, signals in added for signal in signals)],
        scales={**question.scales, name: steps} if steps else question.scales,
    )


def _commonest(kind: Field, field: str, values: Sequence[Any]) -> Any:
    """A follow-up's most usual answer, to hold the place of the skipped ones."""
    answers = [value for value in values if value not in (None, UNDECIDED) and not kind.is_skipped(value)]
    if not answers:
        raise StudyError(f"{field} applies to none of the labelled rows ({kind.when}); label more rows.")
    counts = Counter(map(repr, answers))
    return max(answers, key=lambda value: counts[repr(value)])


def _put_filter(
    view: View, question: inference.Question, name: str, used: Sequence[Run], gold: Sequence[Any] | None
) -> inference.Question:
    """Add whether a follow-up applies, by the gold and by each run. A field's variables share that."""
    store, field = view.store, choice.field_of(view.store, name)
    kind, predicted = store.codebook.fields[field], dict(question.predicted)
    shared = [applies for other, applies in question.follow_ups.items() if choice.field_of(store, other) == field]

    def indicator(values: Sequence[Any]) -> pd.Series:
        found = pd.Series([np.nan if value is None else float(not kind.is_skipped(value)) for value in values])
        undecided = pd.Series([value == UNDECIDED for value in values])
        return found.astype(object).mask(undecided, UNDECIDED) if undecided.any() else found

    applies = shared[0] if shared else view.claim(f"{field.replace('`', '')} applies")
    if not shared:
        by_run = {run.name: indicator(outputs.labels(store, run, field)[0]) for run in used}
        predicted[applies] = [view.put(f"{applies}_{run}", cells) for run, cells in by_run.items()]
        view.added |= {} if gold is None else {applies: indicator(gold)}
    return replace(question, predicted=predicted, follow_ups={**question.follow_ups, name: applies})


def used_by(view: View, asked: inference.Question) -> tuple[list[str], set[str]]:
    """The labelled variables that a question mentions, and the user's own columns."""
    variables = view.store.codebook.variables
    if (field := find_column(view.store.codebook.fields, asked.target)) and field not in variables:
        parts = [name for name in variables if variables[name] == field]
        raise StudyError(
            f'"{field}" is not one number or label; '
            + (f"use one of {listing(parts)}." if parts else "it has no estimate.")
        )
    used = inference.mentioned(asked, [*variables, *_own_names(view)])
    labelled = [name for name in used if name in variables]
    if not labelled:
        raise StudyError(f'"{asked.target}" uses no field ({listing(variables)}), so nothing needs correcting.')
    return labelled, set(used) - set(labelled)


def _own_names(view: View) -> list[str]:
    variables = view.store.codebook.variables
    return [column.name for column in view.own if not find_column(variables, column.name)]

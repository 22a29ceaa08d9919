"""What the user asked of a sample, as weights, strata and flags for the study's rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from goldleaf import inference
from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.errors import StudyError, choices, counted
from goldleaf.inference.columns import prepared
from goldleaf.inference.language.expressions import parse_expression, resolve
from goldleaf.inference.problem import as_floats
from goldleaf.labeling import PENDING
from goldleaf.sampling import Plan, Reading, doubt_weights
from goldleaf.study.analysis.estimate import put_stand_ins, used_by
from goldleaf.study.analysis.frame import cells_of, levels, without_skips
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.export.table import Export
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run, first_command
from goldleaf.study.store import Store
from goldleaf.tables import find_column, match_groups

WEIGHTS = ("equal", "uncertainty")
MAX_STRATA = 100


@dataclass(frozen=True)
class SampleSpec:
    """The options of `sample` that make a design."""

    weights: str = "equal"
    strata: tuple[str, ...] = ()
    clusters: bool = False
    flag: str | None = None
    aim: str | None = None
    """An estimate to serve."""
    family: str | None = None

    def stored(self) -> dict[str, Any]:
        return {name: list(value) if name == "strata" else value for name, value in vars(self).items() if value}

    @classmethod
    def of(cls, design: dict[str, Any]) -> "SampleSpec":
        given = {name: design[name] for name in cls.__dataclass_fields__ if name in design}
        return replace(cls(**given), strata=tuple(design.get("strata", ())))


def plan_of(store: Store, spec: SampleSpec, notes: list[str]) -> Plan:
    if spec.weights not in WEIGHTS:
        raise StudyError(f'Rows cannot be weighted by "{spec.weights}"; {choices(spec.weights, WEIGHTS)}')
    weights = _doubt(store) if spec.weights == "uncertainty" else np.ones(store.size)
    if spec.weights == "uncertainty" and not np.ptp(weights):
        notes.append(
            "The model is equally sure of every row, so the weights are equal; --votes or a second run would tell."
        )
    if spec.aim is not None:
        weights = weights * _leverage(store, spec.aim, spec.family)
    elif spec.family is not None:
        raise StudyError("--family belongs to the regression named with --aim.")
    strata, names = _strata(store, spec.strata) if spec.strata else (None, [])
    clusters = _clusters(store, strata) if spec.clusters else None
    return Plan(weights, strata, names, clusters, None if spec.flag is None else _flagged(store, spec.flag))


def _finished(store: Store, used: Sequence[Run]) -> list[Run]:
    done = [run for run in used if PENDING not in outputs.status_counts(store, run)]
    if not done:
        command = used[0].command(store) if used else first_command(store)
        raise StudyError(f"This design needs a model's label for every row; run `{command}` first.")
    return [run for run in done if not run.outdated] or done


def _main(store: Store, name: str) -> Run:
    return choice.main_run(store, _finished(store, choice.in_use(store, name)))


def _doubt(store: Store) -> FloatArray:
    """A row weighs as much as the question about it that is most in doubt."""
    weights, used, level_of = np.ones(store.size), _finished(store, choice.all_in_use(store)), levels(store)
    for field in store.codebook.fields:
        answers = []
        for run in (run for run in used if field in run.fields):
            values, confidence = outputs.labels(store, run, field)
            if np.isnan(confidence).all():
                confidence = outputs.stated(store, run, field, "stated_confidence")
            answers.append(
                (values, None if np.isnan(confidence).all() else confidence, run.settings.get("votes", 1) > 1)
            )
        for name in (name for name, own in store.codebook.variables.items() if own == field and answers):
            cells = [cells_of(store, name, without_skips(store, field, values)) for values, *_ in answers]
            if level_of[name] == "ordinal":
                cells = [each.cat.codes.where(each.notna()) if each.dtype == "category" else each for each in cells]
            readings = [Reading(own, sure, voted) for own, (_, sure, voted) in zip(cells, answers, strict=True)]
            weights = np.maximum(weights, doubt_weights(readings, level_of[name]))
    return weights


def _leverage(store: Store, target: str, family: str | None) -> FloatArray:
    view, question = View(store), inference.Question(target=target, predicted={}, family=family)
    labelled, own = used_by(view, question)
    for name in labelled:
        question = put_stand_ins(view, question, name, [_main(store, name)])
    return inference.leverage(view.frame(lambda column: column.name in own), replace(question, signals=()))


def _strata(store: Store, wanted: Sequence[str]) -> tuple[IntArray, list[str]]:
    """A field's name means the model's label for it."""
    own, parts = {each.name: each for each in columns.columns(store)}, []
    for written in wanted:
        if name := find_column(store.codebook.variables, written):
            run = _main(store, name)
            cells = cells_of(store, name, outputs.labels(store, run, choice.field_of(store, name))[0])
        else:
            name = resolve(written, [*own, *store.codebook.variables])
            cells = columns.read_column(store, own[name])
        labels = match_groups(cells.rename(name))
        parts.append(
            np.array([f"{name}={label}" for label in [*labels.names, "(empty)"]], dtype=object)[labels.codes[0]]
        )
    codes, names = pd.factorize(pd.Series(map(", ".join, zip(*parts, strict=True))), sort=True)
    if len(names) > MAX_STRATA:
        raise StudyError(f"That makes {len(names):,} strata, and the most is {MAX_STRATA}; use a coarser column.")
    return codes, list(names)


def _clusters(store: Store, strata: IntArray | None) -> IntArray:
    if (clusters := columns.clusters(store)) is None:
        raise StudyError("The study has no clusters to sample whole; it gets them from `goldleaf init --cluster COL`.")
    if strata is not None and (mixed := int((pd.Series(strata).groupby(clusters).nunique() > 1).sum())):
        raise StudyError(
            f"{counted(mixed, 'cluster')} would fall in several strata; stratify by something that a whole "
            f'"{columns.cluster_name(store)}" shares.'
        )
    return clusters


def _flagged(store: Store, test: str) -> BoolArray:
    """The test may use the user's columns and the runs', as `export` names them, and never gold."""
    known = Export(store, with_gold=False).columns
    expression = parse_expression(test, list(known))
    frame = pd.DataFrame(
        {name: pd.Series(known[name](range(store.size))).array for name in expression.columns.values()}
    )
    cells = {name: prepared(frame[name], [expression], [], grouping=False) for name in expression.columns.values()}
    truth = np.nan_to_num(as_floats(expression, expression.evaluate(cells)))
    if not np.isin(truth, (0, 1)).all():
        raise StudyError(f"--flag must be true or false for each row, and `{test}` is not.")
    return np.asarray(truth == 1)

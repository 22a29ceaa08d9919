"""From a table and a question to a problem: which rows, which labels, which design."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.errors import AnalysisError, counted, listing
from goldleaf.inference import follow_ups
from goldleaf.inference.columns import identifiers, prepared, refuse_words, respelt
from goldleaf.inference.estimands.groups import weighted
from goldleaf.inference.language import Expression, Target, parse_expression, parse_target
from goldleaf.inference.language.expressions import resolve
from goldleaf.inference.language.targets import GROUP_MEAN
from goldleaf.inference.mixture import across
from goldleaf.inference.problem import Problem, as_floats
from goldleaf.inference.question import Question
from goldleaf.inference.ties import tied_rows
from goldleaf.inference.undecided import with_moot_marks_lifted
from goldleaf.inference.variables import Variable, codes, note_failures, seen_in_gold, used_as, variable
from goldleaf.sampling import Design, check_probabilities, check_random, design_of
from goldleaf.tables import NOT_APPLICABLE, column, numbers

MIN_GOLD = 5
FEW_GROUPS = 30
"""Absorbed groups are the default clusters unless there are fewer than this."""


def mentioned(question: Question, names: Sequence[str]) -> list[str]:
    """The columns that the target, the groups and the condition use."""
    return _used(*_parsed(question, names))


def pose(frame: pd.DataFrame, question: Question, notes: list[str]) -> Problem:
    frame = frame.rename(columns=str)
    names = list(frame.columns)
    target, by, where = _parsed(question, names)
    used, expressions = _used(target, by, where), [*target.expressions, *filter(None, [where])]
    tested = {name: [x for each in expressions for x in each.compared.get(name, [])] for name in used}
    stand_ins = {resolve(name, names): sources for name, sources in question.predicted.items()}
    groups = target.groups
    if stand_ins.keys() & groups:
        raise AnalysisError(f"A labelled variable cannot be absorbed or group others; write C({listing(stand_ins)}).")
    if not stand_ins.keys() & used:
        raise AnalysisError(
            f'"{question.target}" uses no labelled variable ({listing(stand_ins)}), so there is nothing to correct; '
            "name its gold column in --predicted GOLD=COL."
        )

    variables = {}
    for name in filter(stand_ins.__contains__, used):
        sources = [column(frame, source) for source in stand_ins[name]]
        variables[name] = _variable(frame[name], sources, question, target, name in by, where, tested[name], notes)
    asked_about = list(variables)
    confining = follow_ups.used_as_values(question, expressions, by)
    variables = follow_ups.with_filters(frame, question, variables, confining)
    ties = None
    if question.same_row is not None:
        ties = tied_rows(frame[question.same_row], variables)
        first = ~frame[question.same_row].duplicated().to_numpy()
        frame = frame[first]
        variables = {name: made.take(first) for name, made in variables.items()}
    for name in asked_about:
        note_failures(variables[name], notes)

    columns = {}
    for name in (name for name in used if name not in stand_ins):
        uses = [each for each in expressions if name in each.columns.values()]
        if name in groups and name not in by and all(each.text.startswith(GROUP_MEAN) for each in uses):
            columns[name] = identifiers(frame[name])
        else:
            columns[name] = prepared(frame[name], uses, notes, grouping=name in by or name in groups)

    read = np.all([each.read for each in variables.values()], axis=0)
    if partly := int((np.any([each.read for each in variables.values()], axis=0) & ~read).sum()):
        notes.append(f"{counted(partly, 'row')} with gold for only some of {listing(variables)} count as unread.")
    _enough(read, "")
    cluster = question.cluster or _implied_cluster(target, columns, notes)
    design = _design(frame, read, question, cluster, variables, columns, groups)

    condition = where if where is not None and variables.keys() & where.columns.values() else None
    weights = None if question.weights is None else _weights(column(frame, question.weights))
    tolerant = [
        name
        for name in columns
        if name not in [*by, *groups]
        and all(each.handles_missing(name) for each in expressions if name in each.columns.values())
    ]
    kept = _kept_rows(columns, tolerant, weights, None if condition else where, len(frame), notes)
    signals = [column(frame, name).reset_index(drop=True) for name in question.signals]
    if leaked := [signal.name for signal in signals if signal.name in stand_ins]:
        raise AnalysisError(f'"{leaked[0]}" is a gold column and cannot be a signal; a signal is known for every row.')
    _enough(kept & read & ~np.any([each.undecided for each in variables.values()], axis=0), " among those kept")
    question = replace(question, cluster=cluster)
    condition = follow_ups.confined(condition, question, confining, names)
    problem = Problem(question, target, by, condition, variables, columns, signals, weights, design, ties, confining)
    if confining and (applicable := int((across(weighted(problem, problem.gold).weights) > 0).sum())) < MIN_GOLD:
        raise AnalysisError(
            f"{listing(confining)} applies to {counted(applicable, 'gold row')}, so no interval can be trusted; label "
            "more rows."
        )
    return with_moot_marks_lifted(problem.take(kept), notes)


def _parsed(question: Question, names: Sequence[str]) -> tuple[Target, list[str], Expression | None]:
    where = None if question.where is None else parse_expression(question.where, names)
    return parse_target(question.target, names), [resolve(name, names) for name in question.by], where


def _used(target: Target, by: list[str], where: Expression | None) -> list[str]:
    named = [name for each in [*target.expressions, *filter(None, [where])] for name in each.columns.values()]
    return list(dict.fromkeys([*named, *by, *target.absorbed]))


def _variable(
    gold: pd.Series,
    sources: list[pd.Series],
    question: Question,
    target: Target,
    grouping: bool,
    where: Expression | None,
    tested: list[object],
    notes: list[str],
) -> Variable:
    name = str(gold.name)
    if name in [source.name for source in sources]:
        raise AnalysisError(f'"{name}" cannot stand in for itself; name the model\'s column.')
    uses = [each for each in [*target.expressions, *filter(None, [where])] if name in each.columns.values()]
    alone = target.kind != "regression" and [each.bare for each in target.outcomes] == [name] and not question.quantile
    categorical = isinstance(gold.dtype, pd.CategoricalDtype)
    as_labels = (alone and (categorical or target.kind == "shares")) or (grouping and not uses)
    made = variable(
        gold, sources, notes, as_labels=as_labels or (categorical and any(isinstance(x, str) for x in tested))
    )
    if name in question.follow_ups and made.labels is not None and not made.ordered:
        tested = [label for label in tested if label != NOT_APPLICABLE]
    if made.labels is None:
        refuse_words(name, tested)
    else:
        made = replace(made, labels=respelt(name, made.labels, tested))
    if not alone and not grouping:
        made = seen_in_gold(made, tested)
    only_outcome = uses == target.outcomes[:1] and (uses[0].bare == name or target.kind == "ratio")
    exact = grouping or any(name in each.compared for each in uses)
    linear = only_outcome and not exact and target.kind != "correlation" and not question.quantile
    return used_as(made, linear=linear, exact=exact, scale=question.scales.get(name, ()) if tested else ())


def _enough(gold: BoolArray, among: str) -> None:
    if gold.sum() < MIN_GOLD:
        raise AnalysisError(
            f"With {counted(int(gold.sum()), 'gold row')}{among}, no interval can be trusted; label more rows."
        )


def _implied_cluster(target: Target, columns: dict[str, pd.Series], notes: list[str]) -> str | None:
    """Rows whose labels meet in a group's mean are not independent pieces of evidence."""
    sizes = {name: columns[name].nunique() for name in target.absorbed}
    name = target.averaged_over or max(
        (n for n in sizes if sizes[n] >= FEW_GROUPS), key=sizes.__getitem__, default=None
    )
    if name is not None:
        notes.append(f"Standard errors are clustered by {name}; cluster= chooses another column.")
    return name


def _design(
    frame: pd.DataFrame,
    read: BoolArray,
    question: Question,
    cluster: str | None,
    variables: dict[str, Variable],
    columns: dict[str, pd.Series],
    groups: list[str],
) -> Design:
    if cluster in groups and question.cluster is None:  # a row with no group is dropped later, and counted
        frame = frame.assign(**{cluster: pd.factorize(columns[str(cluster)])[0]})
    design = design_of(frame, read, prob=question.prob, strata=question.strata, cluster=cluster)
    if question.prob is not None:
        check_probabilities(design)
    if not design.stated and not read.all():
        classes = {}
        for each in variables.values():
            for source, values in each.stand_ins.items():
                classes[source] = _halves(values) if each.labels is None else (codes(values), each.labels)
        for name, cells in columns.items():
            if isinstance(cells.dtype, pd.CategoricalDtype) and name not in groups:
                classes[name] = (np.asarray(cells.cat.codes, dtype=np.intp), list(map(str, cells.cat.categories)))
            elif cells.dtype.kind in "biuf" and name not in groups:
                classes[name] = _halves(cells.to_numpy(dtype=float))
        check_random(design, classes)
    return design


def _halves(values: FloatArray) -> tuple[IntArray, list[str]]:
    missing = np.isnan(values)
    middle = float(values[~missing].mean() if 0 < missing.sum() < len(values) else values.mean())
    return np.subtract(values > middle, missing, dtype=np.int8), [f"at most {middle:.3g}", f"above {middle:.3g}"]


def _weights(cells: pd.Series) -> FloatArray:
    weights = numbers(cells)
    if (weights < 0).any():
        raise AnalysisError(
            f"Row {cells.index[int((weights < 0).argmax())]} has a negative weight; weights are 0 or more."
        )
    return weights


def _kept_rows(
    columns: dict[str, pd.Series],
    tolerant: list[str],
    weights: FloatArray | None,
    where: Expression | None,
    size: int,
    notes: list[str],
) -> BoolArray:
    kept = np.ones(size, dtype=bool)
    if where is not None:
        truth = as_floats(where, where.evaluate(columns))
        if not np.isin(truth[~np.isnan(truth)], (0, 1)).all():
            raise AnalysisError(f"where= must be true or false for each row, and `{where.text}` is not.")
        kept = truth == 1
    tested = where.columns.values() if where else ()
    gaps = {name: cells.isna().to_numpy() for name, cells in columns.items() if cells.hasnans and name not in tolerant}
    missing = {name: rows if name in tested else rows & kept for name, rows in gaps.items()}
    if weights is not None:
        missing["the weight"] = np.isnan(weights) & kept
        kept &= weights != 0
    if missing := {name: rows for name, rows in missing.items() if rows.any()}:
        dropped = np.any(list(missing.values()), axis=0)
        notes.append(f"{counted(int(dropped.sum()), 'row')} left out for a missing value in {listing(missing)}.")
        kept &= ~dropped
    return kept

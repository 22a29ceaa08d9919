"""Agreement within a study: among its reviewers, its runs, or one run's votes.

A reviewer's labels are those that they gave independently. A settlement is nobody's.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf import reliability
from goldleaf.arrays import IntArray
from goldleaf.errors import StudyError, choices, counted
from goldleaf.labeling import PENDING
from goldleaf.reliability.raters.replacing import FEWEST_ITEMS
from goldleaf.study.analysis.audit import chosen_name
from goldleaf.study.analysis.frame import cells_of, gold_for, levels, require_read, steps_of, without_skips
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.gold import Gold
from goldleaf.study.gold.independence import Answers, independent_answers
from goldleaf.study.gold.recall import rewording_notes
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run
from goldleaf.study.sample import leakage, progress
from goldleaf.study.store import Store
from goldleaf.tables import fold

AMONG = ("all", "people", "runs", "votes")


def agreement(
    store: Store,
    wanted: str | None,
    among: str = "all",
    run: str | None = None,
    epsilon: float = 0.1,
    interval: str = "dirichlet",
) -> reliability.Agreement:
    """With people and runs together, only the rows that people read count, and each run is tested against them."""
    if among not in AMONG:
        raise StudyError(f'There is no agreement among "{among}"; {choices(among, AMONG)}')
    name, notes = _one_label(store, wanted)
    field, view, gold = choice.field_of(store, name), View(store), gold_for(store, [name])
    labels: Answers = {}
    if among in ("all", "people"):
        _require_comparable(store, gold, field)
        labels, not_independent = independent_answers(gold, field)
        notes += not_independent
    used = _rating_runs(store, name, among, run)
    how = reliability.Scoring(
        level=levels(store)[name], order=steps_of(store, name), interval=interval, cluster=columns.cluster_name(store)
    )
    rows: IntArray = np.arange(store.size)
    if labels:
        used, left_out = leakage.unspoilt(store, used)
        notes += left_out + rewording_notes(store, gold, field)
        rows = np.array(sorted(labels))
        sample = progress.counting(store, gold, [field], leakage.shaping(store, used))
        if sample.counts.any():
            beyond_pilot = sample.counts & ~sample.pilot
            rows = rows[(beyond_pilot if used and beyond_pilot.any() else sample.counts)[rows]]
            how = replace(how, prob=view.put("prob", sample.prob))
        rows = np.setdiff1d(rows, leakage.examples(store, used))
    said = {version.name: outputs.labels(store, version, field)[0] for version in used}
    for version in used:
        rows = rows[np.array(outputs.statuses(store, version))[rows] != PENDING]
    kind = store.codebook.fields[field]
    if kind.when:
        notes.append(f"This is of the rows where {field} applies; agreement on whether it does is that of its filter.")
        for values in () if labels else said.values():
            rows = rows[[not kind.is_skipped(values[unit]) for unit in rows.tolist()]]

    ids = columns.id_column(store).name
    frame = view.frame(lambda column: column.name in (ids, how.cluster)).iloc[rows].set_index(ids, drop=False)

    def put(rater: str, values: Sequence[object]) -> str:
        rater = view.claim(rater)
        frame[rater] = cells_of(store, name, without_skips(store, field, values)).array
        return rater

    units = rows.tolist()
    reviewers = sorted({reviewer for given in labels.values() for reviewer in given}, key=fold)
    people = [put(reviewer, [labels[unit].get(reviewer) for unit in units]) for reviewer in reviewers]
    if among == "votes":
        said = {f"vote {at}": values for at, values in enumerate(_votes(store, used[0], field), 1)}
    models = [put(rater, [values[unit] for unit in units]) for rater, values in said.items()]
    if len(people) + len(models) < 2:
        raise StudyError(
            f'Agreement on "{name}" needs two raters. For a second reader, use '
            f"`{store.command('sample', '--double', '0.2')}`; "
            f"for a second run, `{store.command('label', '--name', 'second')}`."
        )
    shared = frame[people].notna().to_numpy(dtype=bool)
    testable = len(people) > 1 and shared[shared.sum(axis=1) > 1].sum(axis=0).max() >= FEWEST_ITEMS
    result = reliability.agreement(
        frame,
        [*people, *models],
        how,
        models=models if testable else [],
        failing=models * (among != "votes"),
        epsilon=epsilon,
    )
    return replace(result, title=f"{name}: {result.title}", notes=[*result.notes, *notes])


def _one_label(store: Store, wanted: str | None) -> tuple[str, list[str]]:
    """A rater's cell must hold one label or number."""
    name, notes = chosen_name(store, wanted)
    if levels(store)[name] not in ("tags", "spans"):
        return name, notes
    parts = [variable for variable, field in store.codebook.variables.items() if field == name]
    return parts[0], [f"This is {parts[0]}; --field chooses among {', '.join(parts)}."]


def _rating_runs(store: Store, name: str, among: str, run: str | None) -> list[Run]:
    if among == "people" or (among == "all" and run is None and not choice.candidates(store, name)):
        return []
    used = choice.in_use(store, name, run)
    if among == "all" and run is None:
        return [version for version in used if version.fits(choice.field_of(store, name), name)]
    choice.require_fit(store, used, name)
    return [choice.main_run(store, used)] if among == "votes" else used


def _require_comparable(store: Store, gold: Gold, field: str) -> None:
    """If an edit voided the answers with certain labels, the pairs that are left would agree too well or too badly."""
    require_read(store, gold, [field])
    twice = [readings for _, readings in gold.of_field(field) if len(readings.answers) > 1]
    broken = len(gold.broken_pairs(field))
    if broken and any(not answer.fresh for readings in twice for answer in readings.voters()):
        again = store.command("export", "queue.xlsx", "--queue", "--second")
        raise StudyError(
            f"Since the codebook changed, {counted(broken, 'row')} that two people had read for {field} have fewer "
            f"than two answers that count; have a second person read them again (`{again}`)."
        )


def _votes(store: Store, run: Run, field: str) -> list[list[object]]:
    """Each vote's value on every row."""
    if run.settings.get("votes", 1) < 2:
        raise StudyError(f"Run {run.name} has one vote for each row; label with --votes 5 to see how stable it is.")
    cast = outputs.details(store, run, field, "extra").get("votes", pd.Series([None] * store.size))
    # A run that stops early has later votes only where the first ones differed.
    count = run.settings["votes"] // 2 + 1 if run.settings.get("stop_early") else run.settings["votes"]
    return [[own[at] if isinstance(own, list) and at < len(own) else None for own in cast] for at in range(count)]

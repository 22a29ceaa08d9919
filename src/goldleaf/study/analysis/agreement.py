"""Agreement within a study: among its reviewers, its runs, or one run's votes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf import reliability
from goldleaf.errors import StudyError, choices
from goldleaf.labeling import PENDING
from goldleaf.reliability.raters.replacing import FEWEST_ITEMS
from goldleaf.sampling import counted_sample
from goldleaf.study.analysis import audit as auditing
from goldleaf.study.analysis import frame as gathering
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.store import Store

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
    name, notes = auditing.chosen_name(store, wanted)
    if auditing.levels(store)[name] in ("tags", "spans"):  # a rater's cell must hold one label or number
        parts = [each for each, field in store.codebook.variables.items() if field == name]
        name, notes = parts[0], [f"This is {parts[0]}; --field chooses among {', '.join(parts)}."]
    field, level, view = gathering.field_of(store, name), auditing.levels(store)[name], View(store)
    labels = gold.by_reviewer(store, field, [name]) if among in ("all", "people") else {}
    used = runs.runs_of(store, name, run) if among in ("runs", "votes") or (among == "all" and runs.runs(store)) else []

    used, left_out = head.unspoilt(store, used) if labels else (used, [])
    notes += left_out
    rows, how = np.arange(store.size), reliability.Scoring(level=level, interval=interval)
    if labels:
        found = counted_sample(view.strata, store.size, labels, head.shaping(store, used))
        rows = np.array(sorted(labels))
        if found.counts.any():
            rows = np.flatnonzero(found.counts & ~(found.pilot & bool(used) & (found.counts & ~found.pilot).any()))
            how = replace(how, prob=view.put("prob", found.prob))
        rows = np.setdiff1d(rows, runs.examples(store, used))
    for each in used:
        rows = rows[np.array(outputs.statuses(store, each))[rows] != PENDING]
    notes += gold.redefinition(store, field) if labels else []
    how = replace(how, cluster=columns.cluster_name(store))
    ids = columns.id_column(store).name
    frame = view.frame(lambda each: each.name in (ids, how.cluster)).iloc[rows].set_index(ids, drop=False)

    def put(rater: str, values: list[object]) -> str:
        rater = view.claim(rater)
        frame[rater] = gathering.cells_of(store, name, values).array
        return rater

    people = []
    for reviewer in dict.fromkeys(each for given in labels.values() for each in given):
        own = gold.checked(store, field, {unit: each[reviewer] for unit, each in labels.items() if reviewer in each})
        people.append(put(reviewer, [own.get(unit) for unit in rows.tolist()]))
    if among == "votes":
        models = [put(f"vote {at}", each) for at, each in enumerate(_votes(store, runs.default(used), field), 1)]
    else:
        models = [put(each.name, list(map(outputs.labels(store, each, field)[0].__getitem__, rows))) for each in used]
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


def _votes(store: Store, run: runs.Run, field: str) -> list[list[object]]:
    """Each vote's value on every row."""
    if run.settings.get("votes", 1) < 2:
        raise StudyError(f"Run {run.name} has one vote for each row; label with --votes 5 to see how stable it is.")
    cast = outputs.details(store, run, field, "extra").get("votes", pd.Series([None] * store.size))
    # A run that stops early has later votes only where the first ones differed.
    count = run.settings["votes"] // 2 + 1 if run.settings.get("stop_early") else run.settings["votes"]
    return [[each[at] if isinstance(each, list) and at < len(each) else None for each in cast] for at in range(count)]

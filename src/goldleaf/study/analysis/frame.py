"""The gold that counts, the runs and the design, as columns for an analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from goldleaf.errors import StudyError, counted
from goldleaf.sampling import Sample, counted_sample
from goldleaf.study.analysis.view import View, on_rows
from goldleaf.study.corpus import columns
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.sample import queues
from goldleaf.study.store import Store


def field_of(store: Store, name: str) -> str:
    """The field that a name is, or is a variable of."""
    return name if name in store.codebook.fields else store.codebook.variables[name]


def cells_of(store: Store, name: str, values: Sequence[Any]) -> Any:
    """A field's values as the column of that name: the field's own, or one of its variables'."""
    field = field_of(store, name)
    kind = store.codebook.fields[field]
    return kind.column(values) if name == field else kind.variables(field, values)[name]


def put_run(view: View, run: runs.Run, name: str) -> tuple[str, list[str]]:
    """Add a run's stand-in for a field or variable, and whatever it said of its own confidence, from 0 to 1 first."""
    field = field_of(view.store, name)
    values, confidence = outputs.labels(view.store, run, field)
    stand_in = view.put(f"{name}_{run.name}", cells_of(view.store, name, values))
    each = {"confidence": confidence, "stated_confidence": outputs.stated(view.store, run, field, "stated_confidence")}
    return stand_in, [
        view.put(f"{stand_in}_{kind}", cells) for kind, cells in each.items() if not np.isnan(cells).all()
    ]


def put_gold(view: View, names: list[str], used: Sequence[runs.Run]) -> tuple[Sample, list[str]]:
    """Add the gold that counts for all of these fields or variables, to go with these runs."""
    store = view.store
    fields = list(dict.fromkeys(field_of(store, name) for name in names))
    labels = {
        field: gold.checked(store, field, gold.standing(store, field, None if field in names else names))
        for field in fields
    }
    aside = head.shaping(store, used)
    found = counted_sample(view.strata, store.size, set.intersection(*map(set, labels.values())), aside)
    notes = queues.waiting_note(store, " and ".join(fields), found)
    if not found.counts.any():
        first = store.command("review") if view.strata else store.command("sample", "-n", "200")
        raise StudyError(
            notes[0] if notes else f"There is no gold for {' and '.join(fields)} yet; start with `{first}`."
        )
    for name in names:
        view.added[name] = cells_of(store, name, on_rows(labels[field_of(store, name)], found.counts))
    notes += [note for field in fields for note in gold.redefinition(store, field)]
    if trained := len(head.learnt(store, used)):
        if not (found.counts & ~found.pilot).any():
            raise StudyError(
                "All the gold may have trained this model, so none can score or correct it; read more rows, or use the "
                f"run that `{store.command('train')}` makes."
            )
        notes.append(
            f"{counted(trained, 'gold row')} may have trained the model, so they count in estimates for themselves "
            "alone, and not in audits."
        )
    if edited := head.after_edit(store, used):
        notes.append(
            f"The codebook was edited after the first {len(edited)} sampled rows could be seen as examples, so they "
            "are the pilot: they count in estimates for themselves alone, and not in audits."
        )
    return found, notes


def put_design(view: View, found: Sample) -> dict[str, Any]:
    several = len(view.strata) > 1 or found.pilot.any()
    strata = view.put("stratum", found.stratum) if several else None
    return {"prob": view.put("prob", found.prob), "strata": strata, "cluster": columns.cluster_name(view.store)}


def unsampled(view: View, found: Sample) -> tuple[str, str]:
    """Words for the rows that no gold stands for, and the command that cures it."""
    store, missing = view.store, found.prob == 0
    names = {found.stratum[unit] for unit in np.flatnonzero(missing)}
    later = all(name is None or name.startswith("added ") for name in names) and any(
        each.role == "random" for each in view.strata
    )
    where = (
        "added later" if later else "outside the pilot" if None in names else f'in the stratum "{min(map(str, names))}"'
    )
    unread = sum(each.target for each in view.strata) > found.counts.sum()
    wanted = int(found.counts.sum() * store.size / (store.size - missing.sum())) + 2 if later else 200
    sample = store.command("sample", "-n", str(max(wanted, found.counts.sum() + 20 * (not later))))
    cure = (
        f"go on with `{store.command('review')}`"
        if unread and None not in names
        else f"run `{sample}` and review the new rows"
    )
    return where, cure


def outdated(store: Store, used: Sequence[runs.Run]) -> list[str]:
    return [
        f"Run {run.name} was made under an earlier codebook; `{run.command(store)}` redoes it."
        for run in used
        if run.outdated
    ]

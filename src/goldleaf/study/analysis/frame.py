"""The gold that counts, the runs and the design, as columns for an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.codebook.condition import filters_of
from goldleaf.codebook.scale import Scale
from goldleaf.codebook.tags import Tags
from goldleaf.errors import StudyError, counted
from goldleaf.sampling import Sample, asked_of
from goldleaf.study.analysis.view import View, on_rows
from goldleaf.study.corpus import columns
from goldleaf.study.gold import Gold, gold_of
from goldleaf.study.gold.recall import rewording_notes
from goldleaf.study.runs import outputs
from goldleaf.study.runs.choice import field_of
from goldleaf.study.runs.run import Run
from goldleaf.study.sample import leakage, progress, queues
from goldleaf.study.store import Store
from goldleaf.study.unclaimed import unclaimed_notes
from goldleaf.tables import UNDECIDED


def levels(store: Store) -> dict[str, str]:
    """Each name that can be audited, with its level: the fields, labels first, and then their variables."""
    fields = store.codebook.fields
    own = {name: field.level for name, field in fields.items() if field.level}
    first = {name: level for name, level in own.items() if level in ("nominal", "ordinal")}
    parts = {name: fields[field].variable_level for name, field in store.codebook.variables.items() if name != field}
    return first | own | parts


def steps_of(store: Store, name: str) -> list[int] | None:
    """A numbered scale's steps. The column of any other field has its labels as categories."""
    field = store.codebook.fields.get(name)
    return sorted(field.ranks().values()) if isinstance(field, Scale) and field.numbered else None


def cells_of(store: Store, name: str, values: Sequence[Any]) -> pd.Series:
    """A field's values as the column of that name: the field's own, or one of its variables'."""
    field = field_of(store, name)
    kind = store.codebook.fields[field]
    return kind.column(values) if name == field else kind.variable(field, name, values)


def without_skips(store: Store, field: str, values: Sequence[Any], instead: Any = None) -> Sequence[Any]:
    kind = store.codebook.fields[field]
    return [instead if kind.is_skipped(value) else value for value in values] if kind.when else values


def put_run(view: View, run: Run, name: str, if_skipped: Any = None) -> tuple[str, list[str]]:
    """Add a run's stand-in for a field or variable, and whatever it said of its own confidence, from 0 to 1 first."""
    store, field = view.store, field_of(view.store, name)
    values, confidence = outputs.labels(store, run, field)
    stand_in = view.put(f"{name}_{run.name}", cells_of(store, name, without_skips(store, field, values, if_skipped)))
    signals = {"confidence": confidence, "stated_confidence": outputs.stated(store, run, field, "stated_confidence")}
    known = {kind: cells for kind, cells in signals.items() if not np.isnan(cells).all()}
    return stand_in, [view.put(f"{stand_in}_{kind}", cells) for kind, cells in known.items()]


@dataclass(frozen=True)
class CountedGold:
    sample: Sample
    values: dict[str, list[Any]]
    """For each field, its gold on each of the view's rows, or None."""
    notes: list[str]


def tie_notes(units: IntArray) -> list[str]:
    """`units` are those of a view's copies that a result rests on."""
    count = len(np.unique(units))
    return [f"Reviewers are tied on {counted(count, 'row')}, whose labels share the row's weight."] * bool(count)


def counted_gold(view: View, names: Sequence[str], used: Sequence[Run]) -> CountedGold:
    """The gold that counts for all of these fields or variables, to go with these runs. Ties add rows to the view."""
    store = view.store
    fields = list(dict.fromkeys(field_of(store, name) for name in names))
    gold = gold_for(store, names)
    require_read(store, gold, fields)
    sample = progress.counting(store, gold, fields, leakage.shaping(store, used))
    notes = progress.waiting_notes(store, " and ".join(fields), sample)
    if not sample.counts.any():
        first = store.command("review") if queues.strata(store) else store.command("sample", "-n", "200")
        missing = f"There is no gold for {' and '.join(fields)} yet; start with `{first}`."
        raise StudyError(notes[0] if notes else " ".join([missing, *unclaimed_notes(store)]))

    values = {field: on_rows(gold.labels(field), sample.counts) for field in fields}
    ties = {unit: labellings for unit, labellings in sorted(gold.ties(fields).items()) if sample.counts[unit]}
    for unit, labellings in ties.items():
        drawn = {field: values[field][unit] for field in fields}
        first_labelling, *further = sorted(labellings, key=lambda own: (UNDECIDED in own.values(), own != drawn))
        for field in fields:
            values[field][unit] = first_labelling[field]
            values[field] += [labelling[field] for labelling in further]
    view.copies = np.repeat(np.array(list(ties), dtype=np.intp), [len(own) - 1 for own in ties.values()])
    notes += [note for field in fields for note in rewording_notes(store, gold, field)]
    return CountedGold(sample, values, notes + _leakage_notes(store, sample, used))


def require_read(store: Store, gold: Gold, fields: Sequence[str]) -> None:
    if progress.owed_in_sample(store, gold, fields):
        raise StudyError(" ".join(progress.owed_notes(store, gold, fields)))


def gold_for(store: Store, names: Sequence[str]) -> Gold:
    """The gold, under a codebook without any added tag that has no bearing on these variables."""
    gold, book = gold_of(store), store.codebook
    filters = {name for condition in book.conditions.values() for name in filters_of(condition)}
    fields = dict(book.fields)
    for name in {field_of(store, variable) for variable in names} - filters - set(names):
        field = fields[name]
        if isinstance(field, Tags) and gold.owed([name]):
            stale = (answer for _, readings in gold.of_field(name) for answer in readings.standing if answer.stale)
            added = {tag for answer in stale for tag in answer.question.change.added}
            wanted = {tag for tag in field.labels if f"{name}_{tag}" in names}
            idle = {tag for tag in added if wanted.isdisjoint([tag, *field.split_from.get(tag, ())])}
            kept = {tag: meaning for tag, meaning in field.labels.items() if tag not in idle}
            fields[name] = field.model_copy(update={"labels": kept})
    if fields == book.fields:
        return gold
    narrowed = Gold(store, replace(book, fields=fields))
    narrowed.update()
    return narrowed


def _leakage_notes(store: Store, sample: Sample, used: Sequence[Run]) -> list[str]:
    notes = []
    fate = "count in estimates for themselves alone, and not in audits"
    if trained := len(leakage.learnt(store, used)):
        if not (sample.counts & ~sample.pilot).any():
            raise StudyError(
                "All the gold may have trained this model, so none can score or correct it; read more rows, or use the "
                f"run that `{store.command('train')}` makes."
            )
        notes.append(f"{counted(trained, 'gold row')} may have trained the model, so they {fate}.")
    if quoted := int(sample.counts[leakage.quoted(store, used)].sum()):
        notes.append(f"The prompt quotes {counted(quoted, 'gold row')}; such rows {fate}.")
    if edited := leakage.after_edit(store, used):
        notes.append(
            f"The codebook was edited after the first {len(edited)} sampled rows could be seen as examples, so they "
            f"are the pilot: they {fate}."
        )
    return notes


def put_design(view: View, sample: Sample) -> dict[str, Any]:
    several = sample.pilot.any() or len(set(sample.stratum)) > 1
    return {
        "strata": view.put("stratum", sample.stratum) if several else None,
        "prob": view.put("prob", sample.prob),
        "cluster": columns.cluster_name(view.store),
        "same_row": view.put("row of the study", view.units) if len(view.copies) else None,
    }


@dataclass(frozen=True)
class Unsampled:
    """The rows that no gold stands for."""

    rows: str
    """Words for them, with their number."""
    added_later: bool
    cure: str


def unsampled(store: Store, sample: Sample) -> Unsampled | None:
    missing = sample.prob == 0
    if not missing.any():
        return None
    drawn, read = queues.strata(store), int(sample.counts.sum())
    names = {sample.stratum[unit] for unit in np.flatnonzero(missing).tolist()}
    at_random = any(stratum.role == "random" for stratum in drawn)
    later = at_random and all(name is None or name.startswith("added ") for name in names)
    if later:
        where, wanted = "added later", int(read * store.size / (store.size - missing.sum())) + 2
    else:
        where = "outside the pilot" if None in names else f'in the stratum "{min(map(str, names))}"'
        wanted = max(200, read + 20)
    cure = f"run `{store.command('sample', '-n', str(wanted))}` and review the new rows"
    if len(asked_of(drawn)) > read and None not in names:
        cure = f"go on with `{store.command('review')}`"
    return Unsampled(f"the {counted(int(missing.sum()), 'row')} {where}", later, cure)

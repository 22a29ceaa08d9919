"""Audits and comparisons of a study's runs, with the design filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from goldleaf import reliability
from goldleaf.arrays import BoolArray
from goldleaf.errors import StudyError, choices, counted, listing
from goldleaf.inference.language.expressions import resolve
from goldleaf.labeling import PENDING
from goldleaf.sampling import Sample
from goldleaf.study.analysis.frame import (
    cells_of,
    counted_gold,
    levels,
    put_design,
    put_run,
    steps_of,
    tie_notes,
    unsampled,
    without_skips,
)
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run, versions
from goldleaf.study.sample import leakage, queues
from goldleaf.study.store import Store
from goldleaf.tables import find_column


def chosen_name(store: Store, wanted: str | None) -> tuple[str, list[str]]:
    known = levels(store)
    if wanted and (field := find_column(store.codebook.fields, wanted)):
        wanted = next(iter(store.codebook.fields[field].audited(field)), wanted)
    name = find_column(known, wanted) if wanted else next(iter(known), None)
    if name is None:
        cure = choices(wanted or "", known) if known else "this codebook has only free text."
        raise StudyError(f"This takes a field that is not free text, or one label of tags or spans; {cure}")
    return name, [f"This is {name}; --field chooses among {listing(known)}."] if len(known) > 1 and not wanted else []


@dataclass(frozen=True)
class Gathered:
    part: reliability.Part
    """Its frame is indexed by unit."""
    confidence: dict[str, str]
    examples: str
    notes: list[str]


def gather(store: Store, name: str, used: list[Run], by: Sequence[str], interval: str, pilot: bool) -> Gathered:
    view, field = View(store), choice.field_of(store, name)
    gold = counted_gold(view, [name], used)
    sample, notes = gold.sample, list(gold.notes)
    view.added[name] = cells_of(store, name, without_skips(store, field, gold.values[field]))
    kept = _scored_rows(store, sample, used, pilot, notes)
    notes += tie_notes(view.copies[(kept & (sample.pilot == pilot))[view.copies]])
    predicted, confidence = {}, {}
    for run in used:
        _require_reached(store, run, kept & sample.counts, pilot)
        predicted[run.name], signals = put_run(view, run, name)
        if signals and name in store.codebook.fields:
            confidence[run.name] = signals[0]
            if signals[0].startswith(f"{predicted[run.name]}_stated"):
                view.added[signals[0]] /= 100

    skipped, kind = None, store.codebook.fields[field]
    if kind.when:
        skipped = view.put("skipped", list(map(kind.is_skipped, gold.values[field])))
        notes.append(
            f"This is of the gold rows where {field} applies ({kind.when}). Where the model's own filter skipped it, "
            "the model gave no label."
        )
    how = reliability.Scoring(
        level=levels(store)[name],
        order=steps_of(store, name),
        interval=interval,
        pilot=None if pilot else view.put("pilot", sample.pilot),
        skipped=skipped,
        **put_design(view, sample),
    )
    examples = view.put("example", _showable_texts(store, sample, used))
    own = [column.name for column in view.own if column.name != name]
    needed = {resolve(written, own) for written in by} | {how.cluster}
    frame = view.frame(lambda column: column.name in needed, as_written=False).set_axis(pd.Index(view.units))
    return Gathered(reliability.Part(frame[kept[view.units]], name, predicted, how), confidence, examples, notes)


def _scored_rows(store: Store, sample: Sample, used: list[Run], pilot: bool, notes: list[str]) -> BoolArray:
    """The rows that an audit is about, read or not."""
    kept = sample.prob > 0
    if pilot:
        kept &= sample.pilot
        if not kept.any():
            raise StudyError("No pilot row has been read; draw a pilot with `goldleaf sample --pilot 30`.")
        notes.append("These are the pilot rows, to which the prompt may have been fitted; do not report the scores.")
    elif missing := unsampled(store, sample):
        if not missing.added_later:
            instead = ", or pass --pilot to score the pilot itself" if sample.pilot.any() else ""
            raise StudyError(f"No gold stands for {missing.rows}; {missing.cure}{instead}.")
        notes.append(f"This says nothing of {missing.rows}, of which none has been read.")
    shown = leakage.examples(store, used)
    kept[shown] = False
    if shown and not (kept & sample.counts).any():
        raise StudyError(
            "Every gold row trained the model or stands in its prompt; read more rows, or audit the run that "
            f"`{store.command('train')}` makes."
        )
    if seen := int((sample.counts & ~sample.pilot)[shown].sum()):
        notes.append(f"{counted(seen, 'gold row')} left out: they were among the model's examples.")
    return kept


def _require_reached(store: Store, run: Run, rows: BoolArray, pilot: bool) -> None:
    if unreached := outputs.statuses_of(store, run, np.flatnonzero(rows).tolist()).count(PENDING):
        command = run.command(store) + " --pilot" * pilot
        raise StudyError(f"Run {run.name} has not reached {counted(unreached, 'gold row')}; run `{command}`.")


def _showable_texts(store: Store, sample: Sample, used: list[Run]) -> pd.Series:
    """Those of the pilot, or else of the head of the queue."""
    seen_by_the_model = [*leakage.learnt(store, used), *leakage.quoted(store, used)]
    units = np.setdiff1d(np.flatnonzero(sample.pilot), seen_by_the_model).tolist() or leakage.head(store)
    texts = pd.Series([text for _, text in columns.keys_and_texts(store, units)], index=units, dtype="str")
    return texts.reindex(range(store.size))


def on_the_pilot(store: Store, name: str) -> list[Run]:
    """Every version that has labelled the whole pilot, oldest first."""
    field, units = choice.field_of(store, name), queues.pilot_units(store)
    made = [run for run in versions(store) if field in run.fields and outputs.status_counts(store, run)["ok"]]
    reaching = [run for run in made if PENDING not in outputs.statuses_of(store, run, units)]
    return sorted(reaching, key=lambda run: run.origin)


def _audited(store: Store, name: str, run: str | None, pilot: bool) -> tuple[Run, list[Run]]:
    """The run, and all that could be meant. On the pilot it is the latest under the present codebook."""
    tried = on_the_pilot(store, name) if pilot and queues.pilot_units(store) else []
    tried = [version for version in tried if run in (None, version.stem)]
    if tried:
        return max(tried, key=lambda version: (not version.outdated, version.origin)), tried
    used = choice.in_use(store, name, run)
    return choice.main_run(store, used), used


def audit(
    store: Store,
    wanted: str | None,
    run: str | None,
    *,
    by: Sequence[str] = (),
    interval: str = "dirichlet",
    pilot: bool = False,
    texts: bool = True,
) -> reliability.Audit:
    name, notes = chosen_name(store, wanted)
    chosen, candidates = _audited(store, name, run, pilot)
    choice.require_fit(store, [chosen], name)
    found = gather(store, name, [chosen], by, interval, pilot)
    part, sureness, text = found.part, found.confidence.get(chosen.name), found.examples if texts else None
    result = reliability.audit(
        part.frame, name, part.predicted[chosen.name], part.how, by=by, sureness=sureness, text=text
    )
    notes = [*choice.outdated_notes(store, [chosen]), *notes]
    if len(candidates) > 1:
        command = store.command("compare", *["--pilot"] * pilot)
        notes.append(f"This is run {chosen.name}; choose another with --run, or see `{command}`.")
    title = f"{name}: run {chosen.name} ({chosen.model}) against {counted(result.gold_rows, 'gold row')}"
    result = replace(result, title=title, notes=[*result.notes, *found.notes, *notes])
    for upper in store.codebook.fields[name].audited(name)[1:] if name in store.codebook.fields else ():
        broad = audit(store, upper, chosen.version_name, interval=interval, pilot=pilot, texts=False)
        result = result.with_level(upper, broad)
    return result


def compare(
    stores: Mapping[str, Store], wanted: str | None, named: Sequence[str], by: str | None, interval: str = "dirichlet"
) -> reliability.Comparison:
    """The runs of one study, paired; or one run, unless several are named, across groups or studies."""
    costs: dict[str, float] = {}
    parts, notes = [], []
    for label, store in stores.items():
        name, own = chosen_name(store, wanted)
        used, left_out = _compared(store, name, named, apart=len(stores) > 1 or by is not None)
        found = gather(store, name, used, [by] if by else [], interval, False)
        shown = {run.name: run.name for run in used}
        if len(stores) > 1:
            shown = {run.name: f"{label}: {run.name}" if len(used) > 1 else label for run in used}
        parts.append(replace(found.part, predicted={shown[run]: cells for run, cells in found.part.predicted.items()}))
        if by is None:
            costs |= {shown[run.name]: run.dollars for run in used if run.dollars is not None}
        notes += [*found.notes, *choice.outdated_notes(store, used), *own, *left_out]
    result = reliability.compare(parts, by=by, costs=costs)
    return replace(result, title=f"{name}: {result.title}", notes=list(dict.fromkeys([*result.notes, *notes])))


def _compared(store: Store, name: str, named: Sequence[str], *, apart: bool) -> tuple[list[Run], list[str]]:
    if named:
        used, left_out = list(dict.fromkeys(choice.in_use(store, name, run)[0] for run in named)), list[str]()
    else:
        used, left_out = leakage.unspoilt(store, choice.in_use(store, name))
        used = [choice.main_run(store, used)] if apart else used
    if len(used) < 2 and not apart:
        raise StudyError(
            f'There is one full run of "{name}" to compare; make another with '
            f"`{store.command('label', '--name', 'second')}` and its own model or codebook, or compare groups with "
            "--by."
        )
    choice.require_fit(store, used, name)
    return used, left_out

"""Audits and comparisons of a study's runs, with the design filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from goldleaf import reliability
from goldleaf.errors import StudyError, choices, counted, listing
from goldleaf.inference.language.expressions import resolve
from goldleaf.labeling import PENDING
from goldleaf.study.analysis import frame as gathering
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.store import Store
from goldleaf.tables import find_column


def levels(store: Store) -> dict[str, str]:
    """Each name that can be audited, with its level: the fields, labels first, and then their variables."""
    fields = store.codebook.fields
    own = {name: field.level for name, field in fields.items() if field.level}
    first = {name: level for name, level in own.items() if level in ("nominal", "ordinal")}
    parts = {name: fields[field].variable_level for name, field in store.codebook.variables.items() if name != field}
    return first | own | parts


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
class _Gathered:
    part: reliability.Part
    confidence: dict[str, str]
    examples: str
    notes: list[str]


def _gather(store: Store, name: str, used: list[runs.Run], by: Sequence[str], interval: str, pilot: bool) -> _Gathered:
    view = View(store)
    found, notes = gathering.put_gold(view, [name], used)
    predicted, confidence = {}, {}
    for run in used:
        if unreached := int((found.counts & (np.array(outputs.statuses(store, run)) == PENDING)).sum()):
            command = run.command(store)
            raise StudyError(f"Run {run.name} has not reached {counted(unreached, 'gold row')}; run `{command}`.")
        predicted[run.name], signals = gathering.put_run(view, run, name)
        if signals and name in store.codebook.fields:
            confidence[run.name] = signals[0]
            if signals[0].startswith(f"{predicted[run.name]}_stated"):
                view.added[signals[0]] /= 100
    design, kept = gathering.put_design(view, found), found.prob > 0
    if pilot:
        kept &= found.pilot
        if not kept.any():
            raise StudyError("No pilot row has been read; draw a pilot with `goldleaf sample --pilot 30`.")
        notes.append("These are the pilot rows, to which the prompt may have been fitted; do not report the scores.")
    elif not kept.all():
        where, cure = gathering.unsampled(view, found)
        rows = f"the {counted(int((~kept).sum()), 'row')} {where}"
        if where != "added later":
            instead = ", or pass --pilot to score the pilot itself" if found.pilot.any() else ""
            raise StudyError(f"No gold stands for {rows}; {cure}{instead}.")
        notes.append(f"This says nothing of {rows}, of which none has been read.")
    shown = runs.examples(store, used)
    kept[shown] = False
    if shown and not (kept & found.counts).any():
        raise StudyError(f"Every gold row trained the model; audit the run that `{store.command('train')}` makes.")
    if seen := int((found.counts & ~found.pilot)[shown].sum()):
        notes.append(f"{counted(seen, 'gold row')} left out: they were among the model's examples.")
    sources = np.setdiff1d(np.flatnonzero(found.pilot), head.learnt(store, used)).tolist() or head.units(store)
    texts = pd.Series([text for _, text in columns.keys_and_texts(store, sources)], index=sources, dtype="str")
    examples = view.put("example", texts.reindex(range(store.size)))
    marked = None if pilot else view.put("pilot", found.pilot)
    own = [each.name for each in view.own if each.name != name]
    needed = {resolve(each, own) for each in by} | {design["cluster"]}
    frame = view.frame(lambda each: each.name in needed, as_written=False)[kept]
    how = reliability.Scoring(level=levels(store)[name], interval=interval, pilot=marked, **design)
    part = reliability.Part(frame, name, predicted, how)
    return _Gathered(part, confidence, examples, [*notes, *gathering.outdated(store, used)])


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
    candidates = runs.runs_of(store, name, run)
    chosen = runs.default(candidates)
    found = _gather(store, name, [chosen], by, interval, pilot)
    part, sureness, text = found.part, found.confidence.get(chosen.name), found.examples if texts else None
    result = reliability.audit(
        part.frame, name, part.predicted[chosen.name], part.how, by=by, sureness=sureness, text=text
    )
    if len(candidates) > 1:
        notes.append(f"This is run {chosen.name}; choose another with --run, or see `{store.command('compare')}`.")
    title = f"{name}: run {chosen.name} ({chosen.model}) against {counted(result.gold_rows, 'gold row')}"
    result = replace(result, title=title, notes=[*result.notes, *found.notes, *notes])
    for upper in store.codebook.fields[name].audited(name)[1:] if name in store.codebook.fields else ():
        result = result.with_level(upper, audit(store, upper, chosen.name, interval=interval, pilot=pilot, texts=False))
    return result


def compare(
    stores: Mapping[str, Store], wanted: str | None, named: Sequence[str], by: str | None, interval: str = "dirichlet"
) -> reliability.Comparison:
    """The runs of one study, paired; or one run, unless several are named, across groups or studies."""
    costs: dict[str, float] = {}
    parts, notes, apart = [], [], len(stores) > 1 or by is not None
    for label, store in stores.items():
        name, own = chosen_name(store, wanted)
        used = [runs.runs_of(store, name, each)[0] for each in dict.fromkeys(named)] or runs.runs_of(store, name)
        used, left_out = (used, []) if named else head.unspoilt(store, used)
        used = [runs.default(used)] if apart and not named else used
        if len(used) < 2 and not apart:
            raise StudyError(
                f'There is one run of "{name}" to compare; make another with '
                f"`{store.command('label', '--name', 'second')}`"
                " and its own model or codebook, or compare groups with --by."
            )
        found = _gather(store, name, used, [by] if by else [], interval, False)
        shown = (
            {run.name: f"{label}: {run.name}" if len(used) > 1 else label for run in used} if len(stores) > 1 else {}
        )
        parts.append(replace(found.part, predicted={shown.get(k, k): v for k, v in found.part.predicted.items()}))
        if by is None:
            costs |= {shown.get(run.name, run.name): run.dollars for run in used if run.dollars is not None}
        notes += [*found.notes, *own, *left_out]
    result = reliability.compare(parts, by=by, costs=costs)
    return replace(result, title=f"{name}: {result.title}", notes=list(dict.fromkeys([*result.notes, *notes])))

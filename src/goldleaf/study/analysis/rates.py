"""A study's corrections as counts of errors, with the design filled in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from goldleaf.arrays import FloatArray
from goldleaf.errors import StudyError, choices
from goldleaf.learners import Counts, error_counts
from goldleaf.reliability import Scoring
from goldleaf.study.analysis.frame import cells_of, counted_gold, put_design, tie_notes, unsampled, without_skips
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns, documents
from goldleaf.study.gold import gold_of
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run, runs
from goldleaf.study.sample import leakage
from goldleaf.study.store import Store, now
from goldleaf.tables import UNDECIDED, find_column, numbers


@dataclass(frozen=True)
class Asked:
    """The arguments of `rates`. Part of the study format."""

    field: str | None = None
    run: str | None = None
    tools: Sequence[str] = ()
    per: str | None = None
    score: str | None = None
    by: str | None = None
    words: str | None = None


def record(store: Store, asked: Asked) -> None:
    """Keep the question for the report."""
    question = json.dumps(vars(replace(asked, field=_field(store, asked.field))))
    if not store.read_only:
        store.db.execute("INSERT OR IGNORE INTO estimates VALUES (?, 'rates', 'null', ?)", (question, now()))


def recorded(store: Store) -> list[Asked]:
    """The questions that were asked, and a plain one for each correction field that has had none."""
    kept = store.db.execute("SELECT question FROM estimates WHERE state = 'rates' ORDER BY created")
    asked = [Asked(**json.loads(question)) for (question,) in kept]
    return [*asked, *(Asked(name) for name in _corrections(store) if all(each.field != name for each in asked))]


def _corrections(store: Store) -> list[str]:
    return [name for name, field in store.codebook.fields.items() if field.type == "correction"]


def _field(store: Store, wanted: str | None) -> str:
    able = _corrections(store)
    if (field := find_column(able, wanted) if wanted else next(iter(able), None)) is None:
        cure = choices(wanted or "", able) if able else "make the study with --template corrections."
        raise StudyError(f"Error rates need a field of type correction; {cure}")
    return field


def counts(store: Store, asked: Asked) -> Counts:
    field, tools = _field(store, asked.field), asked.tools
    roles = {"per": asked.per, "score": asked.score, "by": asked.by, "words": asked.words}
    view, name = View(store), f"{field}_errors"
    used = choice.in_use(store, field, asked.run) if runs(store) or not tools else []
    used = sorted(used, key=lambda run: run is not choice.main_run(store, used))
    if (layout := documents.layout(store)) is not None and roles["per"] is None:
        roles = roles | {"per": layout.document}
    roles = {role: given and columns.named(store, given).name for role, given in roles.items()}

    notes, people, design = choice.outdated_notes(store, used), None, Scoring(cluster=columns.cluster_name(store))
    if any(readings.standing for _, readings in gold_of(store).of_field(field)):
        people, design = _put_people(view, field, used, notes)
    per, document = roles["per"] or columns.id_column(store).name, layout.document if layout else roles["per"]
    frame = view.frame(lambda each: each.name in (per, document, design.cluster, *roles.values()), as_written=False)
    if roles["per"] and 1 < frame[per].nunique() < (frame[design.cluster].nunique() if design.cluster else len(frame)):
        design = replace(design, cluster=per)  # a learner's texts are alike
    texts, owners = partial(columns.texts, store), frame[document] if document else None
    result = Counts(frame, texts, design, per, roles["score"], roles["by"], owners, notes, people)
    if roles["words"]:
        result.use_words(frame[roles["words"]])
    for each in used:
        result.add(
            each.name,
            numbers(cells_of(store, name, without_skips(store, field, outputs.labels(store, each, field)[0]))),
        )
    for tool in tools:
        result.add_column(columns.read_column(store, columns.named(store, tool)))
    for each in used:
        if not np.isnan(stated := outputs.stated(store, each, field, "stated_errors")).all():
            result.add(f"{each.name}_stated", stated)
    return result


def _put_people(view: View, field: str, used: list[Run], notes: list[str]) -> tuple[FloatArray, Scoring]:
    """People's count of each row's errors, and the design. Tied corrections give the mean of their counts."""
    store, name = view.store, f"{field}_errors"
    gold = counted_gold(view, [name], used)
    if missing := unsampled(store, gold.sample):
        raise StudyError(f"None of {missing.rows} has been read; {missing.cure}.")
    # Like a row that could not be decided, one that a filter skipped is left out of what the rate describes.
    cells = cells_of(store, name, without_skips(store, field, gold.values[field], UNDECIDED))
    errors = np.bincount(view.units, error_counts(cells, (), notes, people=True)) / np.bincount(view.units)
    notes += gold.notes + tie_notes(view.copies)
    view.copies = view.copies[:0]
    pilot = gold.sample.pilot.copy()
    pilot[leakage.examples(store, used)] = True
    return errors, Scoring(pilot=view.put("pilot", pilot), **put_design(view, gold.sample))

"""A study's corrections as counts of errors, with the design filled in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from goldleaf.errors import StudyError, choices, counted
from goldleaf.learners import Counts, error_counts
from goldleaf.reliability import Scoring
from goldleaf.study.analysis import frame as gathering
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import columns
from goldleaf.study.corpus import documents as places
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.store import Store, now
from goldleaf.tables import find_column, numbers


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
    field, run, tools = _field(store, asked.field), asked.run, asked.tools
    roles = {"per": asked.per, "score": asked.score, "by": asked.by, "words": asked.words}
    view, name, used = (
        View(store),
        f"{field}_errors",
        runs.runs_of(store, field, run) if runs.runs(store) or not tools else [],
    )
    used = sorted(used, key=lambda each: each is not runs.default(used))
    if (layout := places.layout(store)) is not None and roles["per"] is None:
        roles = roles | {"per": layout.document}
    roles = {role: given and columns.named(store, given).name for role, given in roles.items()}

    notes, people, design = gathering.outdated(store, used), None, Scoring(cluster=columns.cluster_name(store))
    if gold.standing(store, field):
        found, more = gathering.put_gold(view, [name], used)
        if unsampled := int((found.prob == 0).sum()):
            where, cure = gathering.unsampled(view, found)
            raise StudyError(f"None of the {counted(unsampled, 'row')} {where} has been read; {cure}.")
        pilot = found.pilot.copy()
        pilot[runs.examples(store, used)] = True
        design = Scoring(pilot=view.put("pilot", pilot), **gathering.put_design(view, found))
        people, notes = error_counts(view.added.pop(name), (), notes, people=True), [*notes, *more]
    per, document = roles["per"] or columns.id_column(store).name, layout.document if layout else roles["per"]
    frame = view.frame(lambda each: each.name in (per, document, design.cluster, *roles.values()), as_written=False)
    if roles["per"] and 1 < frame[per].nunique() < (frame[design.cluster].nunique() if design.cluster else len(frame)):
        design = replace(design, cluster=per)  # a learner's texts are alike
    texts, documents = partial(columns.texts, store), frame[document] if document else None
    result = Counts(frame, texts, design, per, roles["score"], roles["by"], documents, notes, people)
    if roles["words"]:
        result.use_words(frame[roles["words"]])
    for each in used:
        result.add(each.name, numbers(gathering.cells_of(store, name, outputs.labels(store, each, field)[0])))
    for tool in tools:
        result.add_column(columns.read_column(store, columns.named(store, tool)))
    for each in used:
        if not np.isnan(stated := outputs.stated(store, each, field, "stated_errors")).all():
            result.add(f"{each.name}_stated", stated)
    return result

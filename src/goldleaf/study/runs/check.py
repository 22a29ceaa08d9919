"""Checking a study's texts for hallucination, as a run of the field `faithful`."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf.errors import StudyError
from goldleaf.faithfulness import FIELD, Case, Checker, Gold, Request
from goldleaf.faithfulness.detectors import DETECTORS
from goldleaf.faithfulness.request import name_of
from goldleaf.labeling import ReplyStore
from goldleaf.models import Served
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.runs.recorder import Recorder, RunSpec, only_labeller, record_spending
from goldleaf.study.runs.run import NO_MODEL, Run
from goldleaf.study.sample.progress import counting
from goldleaf.study.store import CODEBOOK, Store


def check(store: Store, request: Request, progress: Callable[[int, int], None], *, fit: bool) -> Run:
    """Every row is checked each time, because a source may have been filled in; stored replies cost nothing."""
    if getattr(store.codebook.fields.get(FIELD), "type", None) != "boolean":
        raise StudyError(
            f'The study has no boolean field "{FIELD}"; make it with --template faithfulness, or add '
            f"`{FIELD}: {{type: boolean}}` to the fields of {store.folder / CODEBOOK}."
        )
    if request.source is None and request.documents is None and request.detectors != ("consistency",):
        request = replace(request, source=columns.source_name(store, request.instruction))
    request = replace(request, source=request.source and columns.named(store, request.source).name)
    checker = request.checker()
    claims = columns.read_column(store, columns.text_column(store))
    cases = request.cases(claims, lambda name: columns.read_column(store, columns.named(store, name)))
    known = _gold(store, cases) if fit else None
    spec, asker = _spec(request, checker, known), checker.asker(ReplyStore(store.db))
    with only_labeller(store):
        progress(0, store.size)
        recorder = Recorder(store, spec, 0, store.size, lambda *_: None)
        try:
            checker.run(cases, asker, recorder.add, lambda done: progress(done, store.size), known)
        finally:
            recorder.write()
        record_spending(store, spec, asker.jobs.values())
        run = recorder.finish()
        prompts = "\n\n".join([spec.prompt, *dict.fromkeys(job.prompt() for job in asker.jobs.values())])
        store.db.execute("UPDATE runs SET prompt = ? WHERE id = ?", (prompts, run.id))
    return run


def _gold(store: Store, cases: list[Case]) -> Gold:
    gold, labels = gold_of(store), np.full(store.size, np.nan)
    found = counting(store, gold, [FIELD])
    for unit, value in gold.labels(FIELD).items():
        labels[unit] = value if found.counts[unit] and isinstance(value, bool) else np.nan
    cluster = columns.clusters(store)
    sources = pd.Series([case.origin for case in cases])
    groups = pd.factorize(sources)[0] if cluster is None else cluster
    return Gold(labels, groups, 1 / np.where(found.prob > 0, found.prob, 1))


def _spec(request: Request, checker: Checker, known: Gold | None) -> RunSpec:
    plain = Request()
    options = ("source", "instruction", "samples", "logprobs", "threshold", "prompt", "self_contradiction")
    settings = {"detector": ",".join(checker.detectors), "fit": known is not None, "own_codebook": False}
    settings |= {name: getattr(request, name) for name in options if getattr(request, name) != getattr(plain, name)}
    if request.documents is not None:
        settings["documents"] = name_of(request.documents)
    settings["own_server"] = isinstance(checker.model, Served) and checker.model.custom
    named = [settings.get(name) for name in ("source", "instruction", "samples", "logprobs")]
    parts = json.dumps([checker.fingerprint, named]).encode() + (b"" if known is None else known.labels.tobytes())
    method = " ".join(DETECTORS[name].method for name in checker.detectors)
    model = checker.models[0].spec if checker.models else NO_MODEL
    fingerprint = hashlib.sha256(parts).hexdigest()
    return RunSpec(
        name=request.name, fingerprint=fingerprint, model=model, prompt=method, settings=settings, fields=[FIELD]
    )

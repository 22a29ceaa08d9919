"""Labelling a study."""

from collections.abc import Callable, Iterator

import numpy as np

from goldleaf.errors import StudyError
from goldleaf.labeling import RETRIED, RETRIED_ON_REQUEST, Item, Job, Preview, ReplyStore, label_texts, preview
from goldleaf.labeling.classifying import text_hashes
from goldleaf.models import Embedded, Served
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.items import items
from goldleaf.study.runs import recorder as recording
from goldleaf.study.runs.run import Run, runs
from goldleaf.study.store import Store


def label(store: Store, job: Job, codebook: str | None, progress: Callable[[int, int], None]) -> tuple[Run, list[str]]:
    """Label the rows that this job has not settled. `codebook` is the text of the job's, if it is not the study's.

    `progress` gets the number of rows settled and the number in all.
    """
    for name, field in job.codebook.fields.items():
        if getattr(store.codebook.fields.get(name), "type", None) != field.type:
            raise StudyError(f'The study\'s codebook has no {field.type} field "{name}"; add it there first.')
    extras = {"own_server": isinstance(job.model, Served) and job.model.custom, "own_codebook": bool(codebook)}
    settings, examples = {**job.settings, **extras, "batch": job.batch}, [each.text for each in job.shown.examples]
    fields = list(job.codebook.fields)
    making = recording.Making(
        job.name,
        job.fingerprint,
        job.model.spec,
        job.prompt(),
        settings,
        fields,
        codebook,
        examples,
        _learnt(store, job),
    )
    with recording.only_labeller(store):
        settled = recording.settled(store, making, RETRIED + (RETRIED_ON_REQUEST if job.retry_failed else ()))
        if (
            job.codebook.beside
        ):  # a context cell or a neighbour may have been added since, and stored replies cost nothing
            settled[:] = False
        recorder = recording.Recorder(store, making, int(settled.sum()), progress)
        try:
            items = _items(store, job, np.flatnonzero(~settled[: job.limit]).tolist())
            notes = label_texts(job, items, ReplyStore(store.db), recorder.add)
        finally:
            recorder.write()
            recording.record_spending(store, making, [job])
        recorder.finish()
    return next(run for run in runs(store) if run.name == job.name), notes


def preview_of(store: Store, job: Job) -> Preview:
    return preview(job, _items(store, job, list(range(store.size))), ReplyStore(store.db))


def _items(store: Store, job: Job, units: list[int]) -> Iterator[tuple[int, Item]]:
    return items(store, units, job.columns, job.codebook.neighbours)


def _learnt(store: Store, job: Job) -> list[int]:
    """The units whose texts were among the gold that a trained model learnt."""
    if not (isinstance(job.model, Embedded) and job.model.trained):
        return []
    return np.flatnonzero(np.isin(text_hashes(columns.texts(store)), job.model.load_classifier().seen.numpy())).tolist()

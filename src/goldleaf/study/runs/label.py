"""Labelling a study."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from goldleaf.arrays import BoolArray
from goldleaf.codebook import Codebook
from goldleaf.errors import StudyError
from goldleaf.labeling import RETRIED, RETRIED_ON_REQUEST, Item, Job, Preview, ReplyStore, label_texts, preview
from goldleaf.labeling.classifying import text_hashes
from goldleaf.models import Embedded, Served
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.items import items
from goldleaf.study.runs import carry
from goldleaf.study.runs.recorder import Recorder, RunSpec, only_labeller, record_spending, settled
from goldleaf.study.runs.run import Run
from goldleaf.study.store import Store

OwnCodebook = tuple[Codebook, str]
"""A codebook for one run alone, with its text."""


def label(
    store: Store, job: Job, own: OwnCodebook | None, only: Sequence[int] | None, progress: Callable[[int, int], None]
) -> tuple[Run, list[str]]:
    """Label the rows that this job has not settled, or `only` those among some units.

    `progress` gets the number of rows settled and the number in all.
    """
    for name, field in job.codebook.fields.items():
        if getattr(store.codebook.fields.get(name), "type", None) != field.type:
            raise StudyError(f'The study\'s codebook has no {field.type} field "{name}"; add it there first.')
    wanted = _wanted(store, job, only)
    with only_labeller(store):
        carried = carry.continued(store, job, store.codebook if own is None else own[0])
        spec = _spec(store, job, own, trial=not wanted.all())
        if carried is not None:
            spec = replace(spec, fingerprint=carried.fingerprint)
        done = settled(store, spec, RETRIED + (RETRIED_ON_REQUEST if job.retry_failed else ()))
        if job.codebook.beside and carried is None:  # the passages may have changed, and stored replies cost nothing
            done[wanted] = False
        recorder = Recorder(store, spec, int(done[wanted].sum()), int(wanted.sum()), progress)
        try:
            notes = label_texts(job, _items(store, job, wanted & ~done), ReplyStore(store.db), recorder.add)
        finally:
            recorder.write()
            record_spending(store, spec, [job])
        run = recorder.finish()
    return run, notes


def preview_of(store: Store, job: Job, own: OwnCodebook | None, only: Sequence[int] | None) -> Preview:
    wanted = _wanted(store, job, only)
    if carried := carry.continued(store, job, store.codebook if own is None else own[0]):
        wanted &= ~settled(store, replace(_spec(store, job, own, trial=True), fingerprint=carried.fingerprint), RETRIED)
    return preview(job, _items(store, job, wanted), ReplyStore(store.db))


def _wanted(store: Store, job: Job, only: Sequence[int] | None) -> BoolArray:
    wanted = np.zeros(store.size, dtype=bool)
    wanted[slice(job.limit) if only is None else sorted(only)[: job.limit]] = True
    return wanted


def _spec(store: Store, job: Job, own: OwnCodebook | None, *, trial: bool) -> RunSpec:
    own_server = isinstance(job.model, Served) and job.model.custom
    return RunSpec(
        name=job.name,
        fingerprint=job.fingerprint,
        model=job.model.spec,
        prompt=job.prompt(),
        settings={**job.settings, "own_server": own_server, "own_codebook": own is not None, "batch": job.batch},
        fields=list(job.codebook.fields),
        codebook=own,
        shaped_by=_learnt(store, job),
        trial=trial,
    )


def _items(store: Store, job: Job, units: BoolArray) -> Iterator[tuple[int, Item]]:
    return items(store, np.flatnonzero(units).tolist(), job.columns, job.codebook.neighbours)


def _learnt(store: Store, job: Job) -> list[int]:
    """The units whose texts were among the gold that a trained model learnt."""
    if not (isinstance(job.model, Embedded) and job.model.trained):
        return []
    return np.flatnonzero(np.isin(text_hashes(columns.texts(store)), job.model.load_classifier().seen.numpy())).tolist()

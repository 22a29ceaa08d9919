"""Training a model on a study's labels, as a run whose every label comes from a model that did not see that row."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.codebook import Codebook
from goldleaf.errors import ModelError, StudyError, counted
from goldleaf.sampling import counted_sample, reviewed_prefix
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.items import items
from goldleaf.study.gold import gold_of
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.recorder import Recorder, RunSpec, only_labeller, record_spending, settled
from goldleaf.study.runs.run import Run, runs
from goldleaf.study.sample import leakage, queues
from goldleaf.study.store import Store, now
from goldleaf.tables import UNDECIDED, replacing
from goldleaf.tables.replaceable import check_replaceable, mark_replaceable
from goldleaf.training import Examples, Recipe, chat_line, chosen_rows, trainable

GOLD = "gold"
FEWEST_CHATS = 10
"""What OpenAI requires."""

Labels = dict[str, dict[int, Any]]


def train(
    store: Store,
    recipe: Recipe,
    fields: Sequence[str],
    on: str,
    name: str,
    folder: Path,
    progress: Callable[[int, int], None],
) -> Run:
    book, base = trainable(store.codebook, fields), recipe.base
    from goldleaf.training.trainer import Trainer, check_folder

    check_folder(folder)
    if any(run.name == name and not run.trained for run in runs(store)):
        raise StudyError(f"Run {name} has other labels, which this would replace; choose a --name.")
    labels, shaped = _labels(store, book, on, recipe.seed)
    read = partial(items, store, context=book.context, neighbours=book.neighbours)
    examples = Examples.of(book, dict(read(chosen_rows(labels, recipe.seed))), labels)
    settings = {key: value for key, value in vars(recipe).items() if key != "model" and value is not None}
    settings |= {"on": on, "field": list(book.fields), "own_codebook": False}
    asked = json.dumps([base.identity, settings, book.as_dict(), store.size, len(examples.rows)]).encode()
    fingerprint = hashlib.sha256(asked + examples.rows.tobytes() + examples.targets.tobytes()).hexdigest()
    how = "A linear layer on the encoder's mean output" if recipe.method == "head" else "The whole encoder"
    method = f"{how} was trained on {counted(len(examples.rows), 'row')}. No prompt was used."
    spec = RunSpec(
        name=name,
        fingerprint=fingerprint,
        model=base.spec,
        prompt=method,
        settings=settings,
        fields=list(book.fields),
        shaped_by=shaped,
    )
    trainer = Trainer(book, recipe, examples, _clusters(store), progress)
    with only_labeller(store):
        recorder = Recorder(store, spec, 0, store.size, lambda *_: None)
        try:
            trainer.label(~settled(store, spec, ()), read, recorder.add)
        finally:
            recorder.write()
        record_spending(store, spec, [])
        run = recorder.finish()
        learnt = examples.rows.tolist() if on == GOLD else shaped
        trainer.save(
            folder, shaped_by=[text or "" for _, text in columns.keys_and_texts(store, learnt)], origin={"on": on}
        )
    return run


def _clusters(store: Store) -> IntArray:
    """Without clusters, equal texts share a fold."""
    if (clusters := columns.clusters(store)) is not None:
        return np.unique(clusters, return_inverse=True)[1]
    return pd.factorize(np.fromiter(map(hash, columns.texts(store)), dtype=np.int64))[0]


def _labels(store: Store, book: Codebook, on: str, seed: int) -> tuple[Labels, list[int]]:
    """The labels to learn, and the units whose gold shaped the run that gave them."""
    labels: Labels = {}
    shaped: set[int] = set()
    for name in book.fields:
        if on == GOLD:
            labels[name] = gold_of(store).labels(name)
            continue
        (teacher,) = choice.in_use(store, name, on)
        if teacher.settings.get("on") == GOLD or teacher.settings.get("fit"):
            raise ModelError(f"Run {on} was fitted to gold, which would leak through it; train --on gold instead.")
        if teacher.outdated:
            raise StudyError(f"Run {on} was made under an earlier codebook; `{teacher.command(store)}` redoes it.")
        said = {unit: value for unit, value in enumerate(outputs.labels(store, teacher, name)[0]) if value is not None}
        labels[name] = said
        shaped |= {*leakage.examples(store, [teacher]), *leakage.shaping(store, [teacher])}
    kept = chosen_rows(labels, seed)
    return {name: {unit: own[unit] for unit in kept if unit in own} for name, own in labels.items()}, sorted(shaped)


def export_chats(store: Store, file: Path, on: str, share: float, *, force: bool) -> tuple[str, list[str]]:
    """Write examples for training elsewhere. Gold that goes out is marked, and scores no later run."""
    book = store.codebook
    if file.suffix.lower() != ".jsonl":
        raise StudyError(f"Examples for fine-tuning are JSON Lines, so {file.name} must end in .jsonl.")
    if not 0 < share <= 1:
        raise StudyError("--share is the share of the gold to train on, such as 0.7.")
    if book.evidence or book.stated_confidence:
        raise StudyError("The labels have no evidence or confidence to teach; take those lines out of the codebook.")
    if not force:
        check_replaceable(file)
    labels, marked = _labels(store, book, on, 0)
    whole = set.intersection(
        *({unit for unit, value in each.items() if value != UNDECIDED} for each in labels.values())
    )
    if on == GOLD:
        marked = _first_gold(store, share)
    units = sorted(whole & set(marked) if on == GOLD else whole)
    if len(units) < FEWEST_CHATS:
        raise StudyError(f"That gives {counted(len(units), 'example')}, and fine-tuning needs {FEWEST_CHATS} or more.")
    with replacing(file) as draft, store.change():
        with draft.open("w", encoding="utf-8", newline="\n") as lines:
            for unit, item in items(store, units, book.context, book.neighbours):
                lines.write(chat_line(book, item, {name: each[unit] for name, each in labels.items()}))
        query = "INSERT INTO uses SELECT value, 'training', NULL, NULL, ? FROM json_each(?)"
        store.db.execute(query, (now(), json.dumps(marked)))
    mark_replaceable(file)
    left = len(gold_of(store).labelled(store.codebook.fields) - set(marked))
    note = (
        f"The {counted(len(marked), 'gold row')} behind it will score no run begun from now on; {left:,} are left to."
    )
    return f"Wrote {counted(len(units), 'example')} to {file}.", [note] * bool(marked)


def _first_gold(store: Store, share: float) -> list[int]:
    """The start of each queue, so that the rest is still a random sample; or, if all is read, whole clusters."""
    drawn, read = queues.strata(store), gold_of(store).labelled(store.codebook.fields)
    if len(read) == store.size:
        clusters = _clusters(store)
        ranks = np.random.default_rng(0).permutation(count := int(clusters.max()) + 1)
        return np.flatnonzero(ranks[clusters] < round(share * count)).tolist()
    counts, chosen = counted_sample(drawn, store.size, read).counts, set[int]()
    for each in drawn:
        done = reviewed_prefix(each.queue, counts)
        wanted = done if each.role in ("pilot", "certain") else min(round(share * done), done - 2 * (share < 1))
        chosen.update(each.queue.units[: each.queue.whole(max(wanted, 0))].tolist())
    return sorted(chosen) if drawn else []

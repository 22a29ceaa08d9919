"""Gold that may have shaped a run, and so must not score it.

That is gold which the prompt quotes or the model was trained on; and, without a pilot, the head of the queue. An
audit's examples come from there, and people read them and then edit the codebook.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from goldleaf.sampling import NO_ROUND, Stratum, review_order
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.runs.run import Run
from goldleaf.study.store import Store, now

HEAD_ROWS = 30
SHORTEST_QUOTATION = 24
"""Characters. A shorter text can stand within a prompt, or an example within a text, by chance."""


def head(store: Store) -> list[int]:
    return [unit for (unit,) in store.db.execute("SELECT unit FROM uses WHERE use = 'head'")]


def renew_head(store: Store, drawn: Sequence[Stratum]) -> None:
    """After a new design: keep the rows of the head that have gold, and fill it up from the order of review."""
    kept = [unit for unit in head(store) if unit in gold_of(store).readings]
    store.db.execute("DELETE FROM uses WHERE use = 'head'")
    if not any(stratum.role == "pilot" for stratum in drawn):
        asked = [stratum for stratum in drawn if stratum.round != NO_ROUND and stratum.target]
        if len(asked) == 1:  # a queue is read from its start, whatever its target, so a short sample has a whole head
            asked = [replace(asked[0], target=min(max(asked[0].target, HEAD_ROWS), len(asked[0].queue)))]
        order = [unit for unit in review_order(asked).tolist() if unit not in kept]
        first = np.zeros(store.size, dtype=bool)
        first[[*kept, *order[: max(HEAD_ROWS - len(kept), 0)]]] = True
        for stratum in asked:
            in_order = first[stratum.asked]
            count = len(in_order) if in_order.all() else int(in_order.argmin())
            kept += stratum.queue.units[: stratum.queue.whole(count)].tolist()
    insert = "INSERT INTO uses SELECT value, 'head', NULL, NULL, ? FROM json_each(?)"
    store.db.execute(insert, (now(), json.dumps(sorted(set(kept)))))


def after_edit(store: Store, used: Sequence[Run]) -> list[int]:
    """The head, if any of these runs was made under a codebook written after examples from it could be seen."""
    units, readings = head(store), gold_of(store).readings
    query = (
        "SELECT min(codebooks.created, started) FROM runs JOIN codebooks ON codebook = codebooks.id "
        "WHERE runs.id = ?1 AND EXISTS (SELECT 1 FROM runs AS earlier WHERE earlier.id < ?1)"
    )
    for run in used:
        written = None if run.trained else store.value(query, run.origin)
        seen = [readings[unit][field] for unit in units for field in run.fields if field in readings.get(unit, ())]
        if written is not None and any(own.history[0].created < written for own in seen):
            return units
    return []


def examples(store: Store, used: Sequence[Run]) -> list[int]:
    """The units that these runs' prompts quote, or that their models were trained on."""
    found = {*quoted(store, used), *_exported(store, used)}
    for run in used:
        found.update(unit for (unit,) in store.db.execute("SELECT unit FROM uses WHERE run = ?", (run.id,)))
    return sorted(found)


def quoted(store: Store, used: Sequence[Run]) -> list[int]:
    """The gold rows whose texts stand in these runs' prompts, whole or in part, however they are spaced or quoted."""
    each = [store.remembered((quoted, run.id), partial(_quoted, store, run)) for run in used if not run.trained]
    return sorted(set().union(*each))


def _quoted(store: Store, run: Run) -> set[int]:
    shown = () if run.checks else run.codebook.examples[: run.settings.get("shots")]
    whole = {_unspaced(example.text) for example in shown}
    parts = [words for example in shown if len(words := _words(example.text)) >= SHORTEST_QUOTATION]
    prompt = _words(run.prompt)
    longest = None if shown else 2 * len(run.prompt)
    units, found = list(gold_of(store).readings), set()
    for unit, (_, text) in zip(units, columns.keys_and_texts(store, units), strict=True):
        if not text or (longest is not None and len(text) > longest):
            continue
        words = _words(text)
        in_prompt = len(words) >= SHORTEST_QUOTATION and words in prompt
        if in_prompt or any(part in words for part in parts) or (whole and _unspaced(text) in whole):
            found.add(unit)
    return found


def _words(text: str) -> str:
    """With a space at each end, so that a search finds only whole words."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(words)} "


def _unspaced(text: str) -> str:
    return re.sub(r"[\s\u200b\"'“”‘’]+|\\n", "", unicodedata.normalize("NFKC", text).casefold())


def _exported(store: Store, used: Sequence[Run]) -> list[int]:
    """The gold that had gone out for training before any of these runs began. Nothing tells which model learnt it."""
    latest = max((run.started for run in used if not run.trained), default="")
    query = "SELECT DISTINCT unit FROM uses WHERE use = 'training' AND run IS NULL AND created < ?"
    return [unit for (unit,) in store.db.execute(query, (latest,))]


def learnt(store: Store, used: Sequence[Run]) -> list[int]:
    """The gold that these runs' models were trained on, where being gold is what got those rows into the training.

    A model that knows some of the texts from elsewhere is as good on unread ones as on read ones, and biases nothing.
    """
    found, read = set(_exported(store, used)), set(gold_of(store).readings)
    for run in used:
        trained_on = _trained_on(store, run)
        by_chance = len(read) * len(trained_on) / store.size
        spread = (by_chance * (1 - len(trained_on) / store.size) * (1 - len(read) / store.size)) ** 0.5
        if len(trained_on & read) > by_chance + 3 * spread:
            found |= trained_on & read
    return sorted(found)


def _trained_on(store: Store, run: Run) -> set[int]:
    return {unit for (unit,) in store.db.execute("SELECT unit FROM uses WHERE use = 'training' AND run = ?", (run.id,))}


def shaping(store: Store, used: Sequence[Run]) -> list[int]:
    """The units that count as a pilot for these runs."""
    return sorted({*after_edit(store, used), *learnt(store, used), *quoted(store, used)})


def unspoilt(store: Store, used: list[Run]) -> tuple[list[Run], list[str]]:
    """The runs, less any that was trained on so much of the gold that it would leave too little for the others."""
    read = gold_of(store).readings.keys()
    kept = [run for run in used if len(_trained_on(store, run) & read) <= 0.9 * len(read)] or used
    return kept, [f"Run {run.name} is left out: its model was trained on this gold." for run in used if run not in kept]

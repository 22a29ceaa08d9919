"""Gold that may have shaped a run, and so must not score it.

Without a pilot, an audit's examples come from the head of the queue. People read them and then edit the codebook.
"""

import json
from collections.abc import Sequence

from goldleaf.sampling import Stratum, review_order
from goldleaf.study.runs.run import Run, exported
from goldleaf.study.store import Store, now

ROWS = 30


def units(store: Store) -> list[int]:
    return [unit for (unit,) in store.db.execute("SELECT unit FROM uses WHERE use = 'head'")]


def labelled(store: Store) -> list[int]:
    """The rows of the head that may have been shown."""
    query = "SELECT unit FROM uses WHERE use = 'head' AND unit IN (SELECT unit FROM gold)"
    return [unit for (unit,) in store.db.execute(query)]


def renew(store: Store, drawn: Sequence[Stratum]) -> None:
    """After a new design: keep the rows of the head that have gold, and fill it up from the order of review."""
    kept = labelled(store)
    store.db.execute("DELETE FROM uses WHERE use = 'head'")
    if not any(each.role == "pilot" for each in drawn):
        known = {unit for each in drawn if each.role == "certain" for unit in each.queue.units.tolist()}
        # A queue is read from its start, whatever its target, so a short sample still has a whole head.
        longer = [each if each.target >= ROWS or len(drawn) > 1 else _to(each, ROWS) for each in drawn]
        first = set([unit for unit in review_order(longer).tolist() if unit not in known][: max(ROWS - len(kept), 0)])
        for each in drawn:
            count = sum(unit in first for unit in each.queue.units[:ROWS].tolist())
            kept += each.queue.units[: each.queue.whole(count)].tolist()
    store.db.execute(
        "INSERT INTO uses SELECT value, 'head', NULL, NULL, ? FROM json_each(?)", (now(), json.dumps(sorted(set(kept))))
    )


def _to(stratum: Stratum, rows: int) -> Stratum:
    return Stratum(stratum.name, stratum.queue, stratum.share, stratum.role, min(rows, len(stratum.queue)))


def after_edit(store: Store, used: Sequence[Run]) -> list[int]:
    """The head, if any of these runs was made under a codebook written after examples from it could be seen."""
    query = (
        "SELECT 1 FROM runs JOIN codebooks ON runs.codebook = codebooks.id JOIN uses ON use = 'head' JOIN gold "
        "ON gold.field IN (SELECT value FROM json_each(?2)) AND gold.unit = uses.unit "
        "WHERE runs.id = ?1 AND gold.created < min(codebooks.created, started) "
        "AND EXISTS (SELECT 1 FROM runs AS earlier WHERE earlier.id < ?1)"
    )
    prompted = (run for run in used if not run.trained)
    return units(store) if any(store.value(query, run.id, json.dumps(run.fields)) for run in prompted) else []


def learnt(store: Store, used: Sequence[Run]) -> list[int]:
    """The gold that these runs' models were trained on, where being gold is what got those rows into the training.

    A model that knows some of the texts from elsewhere is as good on unread ones as on read ones, and biases nothing.
    """
    found = set(exported(store, used))
    read = {unit for (unit,) in store.db.execute("SELECT DISTINCT unit FROM gold")}
    for run in used:
        own = {
            unit for (unit,) in store.db.execute("SELECT unit FROM uses WHERE use = 'training' AND run = ?", (run.id,))
        }
        by_chance = len(read) * len(own) / store.size
        if (
            len(own & read)
            > by_chance + 3 * (by_chance * (1 - len(own) / store.size) * (1 - len(read) / store.size)) ** 0.5
        ):
            found |= own & read
    return sorted(found)


def shaping(store: Store, used: Sequence[Run]) -> list[int]:
    """The units that count as a pilot for these runs."""
    return sorted({*after_edit(store, used), *learnt(store, used)})


def unspoilt(store: Store, used: list[Run]) -> tuple[list[Run], list[str]]:
    """The runs, less any that was trained on so much of the gold that it would leave too little for the others."""
    read = store.value("SELECT count(DISTINCT unit) FROM gold")
    query = "SELECT count(*) FROM uses WHERE use = 'training' AND run = ? AND unit IN (SELECT unit FROM gold)"
    kept = [run for run in used if store.value(query, run.id) <= 0.9 * read] or used
    return kept, [f"Run {run.name} is left out: its model was trained on this gold." for run in used if run not in kept]

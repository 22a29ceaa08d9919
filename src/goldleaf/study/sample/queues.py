"""The study's queues on disk."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from goldleaf.sampling import Queue, Sample, Stratum, counted_sample
from goldleaf.study.store import Store, now

_DRAW = [("unit", np.intp), ("weight", float), ("draw", float), ("position", np.intp)]


def strata(store: Store, *, to_target: bool = False, beyond: int = 0) -> list[Stratum]:
    """The present design. `to_target` reads only as much of each queue as gives the order of review, and `beyond`."""
    found = []
    query = "SELECT unit, weight, draw, position FROM draws WHERE queue = ? ORDER BY position, unit LIMIT ?"
    for id, name, target, written in store.db.execute("SELECT id, stratum, target, design FROM queues WHERE active"):
        design = json.loads(written)
        table = np.fromiter(store.db.execute(query, (id, target + beyond if to_target else -1)), dtype=_DRAW)
        queue = Queue(table["unit"], table["weight"], table["draw"], table["position"], design.get("given", 0))
        found.append(Stratum(name, queue, design["share"], design["role"], target, design, id))
    return found


def save(store: Store, drawn: Sequence[Stratum]) -> list[Stratum]:
    """Make these the present design. A queue that is left out stays on disk, retired."""
    saved = []
    for each in drawn:
        design = each.design | {"role": each.role, "share": each.share, "rows": len(each.queue)}
        design.pop("given", None)
        written = json.dumps(design | ({"given": each.queue.given} if each.queue.given else {}), sort_keys=True)
        id, queue = each.id, each.queue
        if id is None:
            insert = "INSERT INTO queues (stratum, design, target, created) VALUES (?, ?, 0, ?) RETURNING id"
            ((id,),) = store.db.execute(insert, (each.name, written, now())).fetchall()
            parts = (part.tolist() for part in (queue.positions, queue.units, queue.weights, queue.draws))
            store.db.executemany(f"INSERT INTO draws VALUES ({id:d}, ?, ?, ?, ?)", zip(*parts, strict=True))
        update = "UPDATE queues SET target = ?1, design = ?2 WHERE id = ?3 AND (target != ?1 OR design != ?2)"
        store.db.execute(update, (each.target, written, id))
        saved.append(replace(each, id=id, design=design))
    kept = json.dumps([each.id for each in saved])
    store.db.execute(
        "UPDATE queues SET active = 0 WHERE active AND id NOT IN (SELECT value FROM json_each(?))", (kept,)
    )
    return saved


def counted(store: Store, labelled: Collection[int]) -> Sample:
    """Which of these labels count and which wait, from the queues' heads if they can tell. `prob` is not valid."""
    found = counted_sample(strata(store, to_target=True, beyond=len(labelled) + 1), store.size, labelled)
    return counted_sample(strata(store), store.size, labelled) if found.waiting else found


def waiting_note(store: Store, field: str, found: Sample) -> list[str]:
    """What to do about labels that do not count yet."""
    if not found.waiting:
        return []
    kept = f"{found.waiting:,} {field} label{'s are' if found.waiting > 1 else ' is'} kept but not counted yet"
    if found.gap is None:
        return [
            f"{kept}: gold counts only within a random sample (`{store.command('sample', '-n', '200')}`). If these "
            "are one, import them again and say so with --sampled."
        ]
    key = store.value("SELECT key FROM units WHERE id = ?", found.gap)
    changed = " A sheet from before the design changed is out of date." * bool(
        store.value("SELECT min(active) = 0 FROM queues")
    )
    return [f'{kept}: id {key} comes earlier in the queue and has none. Give it a label, or "cannot decide".{changed}']

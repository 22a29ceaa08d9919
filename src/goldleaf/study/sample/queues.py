"""The study's queues on disk."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goldleaf.errors import StudyError
from goldleaf.sampling import Queue, Stratum
from goldleaf.study.store import Store, now

_DRAW = [("unit", np.intp), ("weight", float), ("draw", float), ("position", np.intp)]


def strata(store: Store, *, to_target: bool = False, beyond: int = 0) -> list[Stratum]:
    """The present design. `to_target` reads only as much of each queue as gives the order of review, and `beyond`."""
    return list(store.remembered((strata, to_target, beyond), lambda: _read(store, to_target, beyond)))


def _read(store: Store, to_target: bool, beyond: int) -> list[Stratum]:
    found = []
    query = "SELECT unit, weight, draw, position FROM draws WHERE queue = ? ORDER BY position, unit LIMIT ?"
    for id, name, target, written, number in store.db.execute(
        "SELECT id, stratum, target, design, round FROM queues WHERE active"
    ).fetchall():
        design = json.loads(written)
        table = np.fromiter(store.db.execute(query, (id, target + beyond if to_target else -1)), dtype=_DRAW)
        queue = Queue(table["unit"], table["weight"], table["draw"], table["position"], design.get("given", 0))
        found.append(Stratum(name, queue, design["share"], design["role"], target, design, id, number))
    return found


def sampled(store: Store) -> list[Stratum]:
    """The queues, as far as they are to be read."""
    drawn = strata(store, to_target=True)
    if not drawn:
        raise StudyError(f"No sample has been drawn yet; run `{store.command('sample', '-n', '200')}`.")
    return drawn


def open_round(store: Store) -> int:
    """The round whose target `sample` moves."""
    return int(store.value("SELECT round FROM study"))


def pilot_units(store: Store) -> list[int]:
    drawn = strata(store, to_target=True)
    return [unit for stratum in drawn if stratum.role == "pilot" for unit in stratum.queue.units.tolist()]


def require_pilot(store: Store) -> list[int]:
    if not (units := pilot_units(store)):
        raise StudyError(f"The study has no pilot; draw one with `{store.command('sample', '--pilot', '40')}`.")
    return units


def save(store: Store, drawn: Sequence[Stratum], opened: int) -> list[Stratum]:
    """Make these the present design, with this round open. A queue that is left out stays on disk, retired."""
    saved = [_saved(store, stratum) for stratum in drawn]
    kept = json.dumps([stratum.id for stratum in saved])
    retire = "UPDATE queues SET active = 0 WHERE active AND id NOT IN (SELECT value FROM json_each(?))"
    store.db.execute(retire, (kept,))
    store.db.execute("UPDATE study SET round = ?1 WHERE round != ?1", (opened,))
    return saved


def _saved(store: Store, stratum: Stratum) -> Stratum:
    id, queue = stratum.id, stratum.queue
    design = stratum.design | {"role": stratum.role, "share": stratum.share, "rows": len(queue)}
    design.pop("given", None)
    written = json.dumps(design | ({"given": queue.given} if queue.given else {}), sort_keys=True)
    if id is None:
        insert = "INSERT INTO queues (stratum, design, target, created, round) VALUES (?, ?, 0, ?, ?) RETURNING id"
        ((id,),) = store.db.execute(insert, (stratum.name, written, now(), stratum.round)).fetchall()
        parts = (part.tolist() for part in (queue.positions, queue.units, queue.weights, queue.draws))
        store.db.executemany(f"INSERT INTO draws VALUES ({id:d}, ?, ?, ?, ?)", zip(*parts, strict=True))
    update = "UPDATE queues SET target = ?1, design = ?2 WHERE id = ?3 AND (target != ?1 OR design != ?2)"
    store.db.execute(update, (stratum.target, written, id))
    return replace(stratum, id=id, design=design)

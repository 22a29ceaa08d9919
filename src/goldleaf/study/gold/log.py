"""People's labels. Nothing here is ever changed or deleted: a correction is a later row."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from pydantic import JsonValue

from goldleaf.errors import CodebookError, StudyError, counted
from goldleaf.study.corpus import columns
from goldleaf.study.store import Store, now, variables_in
from goldleaf.tables import UNDECIDED, fold

Gold = dict[int, JsonValue]
"""A value, or UNDECIDED, for each unit that has one."""


def append(
    store: Store,
    labels: Iterable[tuple[int, str, JsonValue]],
    reviewer: str,
    source: str,
    *,
    settles: bool = False,
    note: str | None = None,
    seconds: float | None = None,
) -> None:
    """Record (unit, field, value) for one reviewer. None withdraws that reviewer's label, or the settlement."""
    shared = (reviewer, store.codebook_version(), settles, note, seconds, source, now())
    store.db.executemany(
        "INSERT INTO gold (unit, field, kind, value, reviewer, codebook, settles, note, seconds, source, created) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(unit, field, *_stored(value), *shared) for unit, field, value in labels],
    )


def _stored(value: JsonValue) -> tuple[str, str | None]:
    if value is None or value == UNDECIDED:
        return "withdrawn" if value is None else "undecided", None
    return "label", json.dumps(value)


def _loaded(kind: str, value: str | None) -> JsonValue:
    return UNDECIDED if kind == "undecided" else json.loads(value or "null")


def reviewer_named(store: Store, name: str) -> str:
    """The name as it was first written, whatever its case now."""
    if not 0 < len(name.strip()) <= 100 or not name.strip().isprintable():
        raise StudyError("A reviewer's name must be from 1 to 100 characters on one line.")
    known = store.db.execute("SELECT DISTINCT reviewer FROM gold UNION SELECT DISTINCT reviewer FROM assignments")
    return str(next((each for (each,) in known if fold(each) == fold(name)), name.strip()))


class Entry(NamedTuple):
    unit: int
    reviewer: str
    settles: bool
    value: JsonValue
    """None withdraws."""
    current: bool
    """Whether it was given under the field's present definition."""


def history(store: Store, field: str, needed: Collection[str] | None = None, after: int = 0) -> Iterator[Entry]:
    """The field's rows past the id `after`, in order.

    A label given before one of the `needed` variables existed, such as a tag added since, says nothing about it and
    is passed over. By default all of the field's are needed.
    """
    asked = {
        name for name, own in store.codebook.variables.items() if own == field and (needed is None or name in needed)
    }
    present, books = store.codebook.as_dict()["fields"][field], store.db.execute("SELECT id, meaning FROM codebooks")
    usable = {
        number: json.loads(meaning)["fields"].get(field) == present
        for number, meaning in books
        if asked <= variables_in(meaning).keys()
    }
    query = "SELECT unit, reviewer, settles, kind, value, codebook FROM gold WHERE +field = ? AND id > ? ORDER BY id"
    for unit, reviewer, settles, kind, value, book in store.db.execute(query, (field, after)):
        if book in usable:
            yield Entry(unit, reviewer, bool(settles), _loaded(kind, value), usable[book])


def entries(store: Store, field: str, needed: Collection[str] | None = None) -> dict[int, list[Entry]]:
    """Each unit's standing labels, with the one that counts first.

    That is a settlement, unless someone has labelled the row since; else one under the present definition; and among
    those, that of whoever was given the row first.
    """
    found: dict[int, dict[str | None, Entry]] = {}
    for entry in history(store, field, needed):
        own = found.setdefault(entry.unit, {})
        own.pop(None, None)
        own[None if entry.settles else entry.reviewer] = entry
    query = (
        "SELECT reviewer FROM (SELECT reviewer, created, 0 AS late, id FROM assignments WHERE unit = ?1 "
        "UNION ALL SELECT reviewer, created, 1, id FROM gold WHERE field = ?2 AND unit = ?1) ORDER BY created, late, id"
    )
    ranked = {}
    for unit, own in found.items():
        kept = [entry for entry in own.values() if entry.value is not None]
        if len(kept) > 1:
            order = [name for (name,) in store.db.execute(query, (unit, field))]
            kept.sort(key=lambda entry: (not entry.settles, not entry.current, order.index(entry.reviewer)))
        if kept:
            ranked[unit] = kept
    return ranked


def by_reviewer(store: Store, field: str, needed: Collection[str] | None = None) -> dict[int, dict[str, JsonValue]]:
    """Each unit's standing labels by reviewer, without settlements."""
    found = entries(store, field, needed)
    return {unit: {each.reviewer: each.value for each in own if not each.settles} for unit, own in found.items()}


def latest(store: Store, field: str, unit: int, reviewer: str, settles: bool) -> JsonValue:
    """What one reviewer last said of a unit, or how they last settled it."""
    query = (
        "SELECT kind, value FROM gold WHERE field = ? AND unit = ? AND reviewer = ? AND settles = ? ORDER BY id DESC"
    )
    return _loaded(*store.db.execute(query, (field, unit, reviewer, settles)).fetchone())


def settled(store: Store, field: str) -> set[int]:
    return {unit for unit, own in entries(store, field).items() if own[0].settles}


def standing(store: Store, field: str, needed: Collection[str] | None = None) -> Gold:
    """The label that counts for each unit."""
    return {unit: own[0].value for unit, own in entries(store, field, needed).items()}


def complete(store: Store, *, of_begun: bool = False) -> set[int]:
    """The units that have a label for every field; or, `of_begun`, for every field that has any."""
    each = [set(standing(store, field, () if of_begun else None)) for field in store.codebook.fields]
    return set.intersection(*(list(filter(None, each)) or each if of_begun else each))


def checked(store: Store, field: str, gold: Gold) -> Gold:
    """The labels in the present codebook's spelling. One that it no longer has cannot be counted."""
    current = {}
    for (unit, value), (key, text) in zip(gold.items(), columns.keys_and_texts(store, list(gold)), strict=True):
        try:
            current[unit] = value if value == UNDECIDED else store.codebook.fields[field].parse(value, text or "")
        except CodebookError as error:
            shown = "a value" if isinstance(value, list) else f'{field} "{value}"'  # a span would quote the text
            raise StudyError(
                f"The gold for id {key} has {shown}, which {error}; put that label back in the codebook, "
                "or import new labels for such rows."
            ) from None
    return current


def redefinition(store: Store, field: str) -> list[str]:
    """A note, if any of the field's gold was given under another definition of it."""
    if count := sum(not own[0].current for own in entries(store, field, ()).values()):
        again = store.command("export", "queue.xlsx", "--queue", "--all")
        return [
            f'The definition of "{field}" was edited after {counted(count, "row")} of its gold had been labelled; if '
            f"its meaning changed, have them read again (`{again}`)."
        ]
    return []

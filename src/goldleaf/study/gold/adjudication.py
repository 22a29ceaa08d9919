"""Where reviewers disagree."""

from typing import Any

from goldleaf.study.gold import log as gold
from goldleaf.study.store import Store


def disagreements(store: Store) -> dict[int, list[str]]:
    """The units, each with its fields, on which reviewers differ and nobody has settled. Free text always differs."""
    found: dict[int, list[str]] = {}
    for name, field in store.codebook.fields.items():
        settled = gold.settled(store, name)
        for unit, labels in gold.by_reviewer(store, name).items() if field.audited(name) else ():
            if unit not in settled and any(each != next(iter(labels.values())) for each in labels.values()):
                found.setdefault(unit, []).append(name)
    return found


def opinions(store: Store, unit: int, fields: list[str]) -> list[dict[str, Any]]:
    """What each reviewer last said of the unit, as a person would type it, with any note."""
    query = (
        "SELECT reviewer, note, max(id) FROM gold WHERE field = ? AND unit = ? AND NOT settles GROUP BY reviewer "
        "ORDER BY min(id)"
    )
    return [
        {
            "field": name,
            "reviewer": reviewer,
            "value": value,
            "said": store.codebook.fields[name].typed(value),
            "note": note,
        }
        for name in fields
        for reviewer, note, _ in store.db.execute(query, (name, unit)).fetchall()
        if (value := gold.latest(store, name, unit, reviewer, False)) is not None
    ]

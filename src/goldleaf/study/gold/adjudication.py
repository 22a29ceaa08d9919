"""Where reviewers disagree, for an adjudicator to settle."""

from collections.abc import Sequence
from typing import Any

from goldleaf.errors import counted
from goldleaf.study.gold.standard import SKIPPED, Gold
from goldleaf.study.store import Store
from goldleaf.tables import fold


def disagreements(gold: Gold, *, settled_too: bool = False) -> dict[int, list[str]]:
    """The units, each with its fields, on which reviewers differ and nobody has settled. Free text always differs."""
    found: dict[int, list[str]] = {}
    for name, field in gold.book.fields.items():
        for unit, readings in gold.of_field(name) if field.audited(name) else ():
            skipped = unit in gold.rows and gold.rows[unit].verdicts.get(name) is SKIPPED
            if not skipped and (settled_too if readings.settled else readings.disputed()):
                found.setdefault(unit, []).append(name)
    return dict(sorted(found.items()))


def opinions(gold: Gold, unit: int, fields: list[str]) -> list[dict[str, Any]]:
    """What each reviewer said of the unit, also as a person would type it, with any note."""
    return [
        {"field": name, "reviewer": answer.reviewer, "value": answer.value, "said": answer.written, "note": answer.note}
        for name in fields
        if name in gold.readings[unit]
        for answer in sorted(gold.readings[unit][name].voters(), key=lambda answer: fold(answer.reviewer))
    ]


def opinion_column(field: str, reviewer: str) -> str:
    """In the sheet of disagreements."""
    return f"{field}: {reviewer}"


def opinion_columns(store: Store, fields: Sequence[str]) -> list[str]:
    """Every such column that the study's reviewers could have for these fields."""
    reviewers = [name for (name,) in store.db.execute("SELECT DISTINCT reviewer FROM gold")]
    return [opinion_column(field, reviewer) for field in fields for reviewer in reviewers]


def overruled_notes(store: Store, gold: Gold) -> list[str]:
    rows = {unit for name in gold.book.fields for unit, readings in gold.of_field(name) if readings.overruled()}
    sheet = store.command("export", "settled.xlsx", "--disagreements", "--all")
    return [
        f"On {counted(len(rows), 'settled row')}, the reviewers have since come to agree on another answer. The "
        f"settlement counts until it is made anew (`{sheet}`)."
    ] * bool(rows)


def disagreement_notes(store: Store, gold: Gold) -> list[str]:
    if not (differing := disagreements(gold)):
        return overruled_notes(store, gold)
    sheet = store.command("export", "disagreements.xlsx", "--disagreements")
    return [
        f"Reviewers disagree on {counted(len(differing), 'row')}. The majority counts, and tied labels share their "
        f"row, until it is settled in `{store.command('review')}` or with `{sheet}`.",
        *overruled_notes(store, gold),
    ]

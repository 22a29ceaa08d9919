"""What each reviewer answered: as a long table, and side by side where they disagree."""

import pandas as pd

from goldleaf.study.corpus import columns
from goldleaf.study.export import queue
from goldleaf.study.gold import Answer, Gold, gold_of
from goldleaf.study.gold.adjudication import disagreements, opinion_column, opinions
from goldleaf.study.gold.consensus import Readings
from goldleaf.study.store import Store
from goldleaf.tables import fold, free_name

COLUMNS = ["id", "field", "reviewer", "value", "note", "time", "codebook", "status"]


def answers(store: Store, *, everything: bool = False) -> pd.DataFrame:
    """Each reviewer's latest independent answer to each row and field; or `everything`, with settlements too."""
    gold, rows = gold_of(store), []
    units = sorted(gold.readings)
    for unit, (key, _) in zip(units, columns.keys_and_texts(store, units), strict=True):
        by_field = gold.readings[unit]
        for field in [
            *filter(by_field.__contains__, gold.book.fields),
            *sorted(by_field.keys() - gold.book.fields.keys()),
        ]:
            readings = by_field[field]
            latest = sorted(readings.answers.values(), key=lambda answer: fold(answer.reviewer))
            for answer in readings.history if everything else latest:
                value = None if answer.withdraws else answer.written
                when = answer.created, answer.question.asked.codebook
                rows.append([key, field, answer.reviewer, value, answer.note, *when, _status(gold, readings, answer)])
    return pd.DataFrame(rows, columns=COLUMNS).astype({name: "str" for name in COLUMNS if name != "codebook"})


def _status(gold: Gold, readings: Readings, answer: Answer) -> str:
    field = answer.question.field
    if answer.withdraws:
        return "withdrawal"
    if answer not in readings.standing:
        return "replaced"
    if field not in gold.book.fields:
        return "unclaimed"
    if answer.stale:
        return "read again"
    if answer.settles:
        return "settlement"
    return "skipped" if gold.applies_for(answer.reviewer, answer.unit, field) is False else "current"


def disagreements_sheet(store: Store, *, settled_too: bool = False) -> tuple[pd.DataFrame, list[int]]:
    """For each row in dispute: its text, each reviewer's answers and notes, and a column for each field to settle."""
    gold, book = gold_of(store), store.codebook
    disputed = disagreements(gold, settled_too=settled_too)
    units = list(disputed)
    in_dispute = {field for fields in disputed.values() for field in fields}
    # Settling a filter can make its follow-up apply.
    fields = [name for name in book.fields if in_dispute.intersection(book.with_filters([name]))] or list(book.fields)
    sheet = queue.texts(store, units)
    said = [{**opinion, "at": at} for at, unit in enumerate(units) for opinion in opinions(gold, unit, fields)]
    reviewers = sorted({opinion["reviewer"] for opinion in said}, key=fold)
    cells: dict[str, dict[int, str]] = {}
    for opinion in said:
        cells.setdefault(opinion_column(opinion["field"], opinion["reviewer"]), {})[opinion["at"]] = opinion["said"]
        if opinion["note"]:
            cells.setdefault(opinion_column("note", opinion["reviewer"]), {})[opinion["at"]] = opinion["note"]
    names = [opinion_column(field, reviewer) for field in [*fields, "note"] for reviewer in reviewers]
    sheet = sheet.assign(**{name: pd.Series(cells[name], dtype="str") for name in names if name in cells})
    sheet = sheet.assign(**{field: pd.Series(_settlements(gold, units, field), dtype="str") for field in fields})
    return sheet.assign(**{free_name("note", sheet.columns): pd.Series(dtype="str")}), units


def _settlements(gold: Gold, units: list[int], field: str) -> dict[int, str]:
    found = ((at, gold.readings[unit].get(field)) for at, unit in enumerate(units))
    return {at: own.settlement.written for at, own in found if own and own.settlement and own.settled}

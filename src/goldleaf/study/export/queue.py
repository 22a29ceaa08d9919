"""The queue as a sheet for reviewers. It shows nothing of any model's answer."""

from collections.abc import Collection

import pandas as pd

from goldleaf.codebook import Codebook, Field
from goldleaf.study.corpus import columns
from goldleaf.study.gold import Gold, gold_of
from goldleaf.study.store import Store
from goldleaf.tables import NOT_APPLICABLE, UNDECIDED
from goldleaf.tables.workbook import Form

OWED = "answer in any case"


def texts(store: Store, units: list[int]) -> pd.DataFrame:
    """Id, text, and any context that the model sees too."""
    names = [columns.id_column(store).name, columns.text_column(store).name]
    frame = pd.DataFrame(list(columns.keys_and_texts(store, units)), columns=names, dtype="str")
    context = pd.DataFrame([columns.context(store, unit) for unit in units], dtype="str")
    return frame.assign(**{str(name): cells for name, cells in context.items() if name not in names})


def sheet(store: Store, units: list[int]) -> pd.DataFrame:
    """With an empty column for each field."""
    frame, gold = texts(store, units), gold_of(store)
    if owed := {at: words for at, unit in enumerate(units) if (words := _owed_to_others(gold, unit))}:
        frame[OWED] = pd.Series(owed, dtype="str")
    return frame.assign(**{field: pd.Series(dtype="str") for field in store.codebook.fields})


def _owed_to_others(gold: Gold, unit: int) -> str:
    """The follow-ups that a settlement has opened, which a reviewer who goes by their own answers would skip again."""
    owed = gold.rows[unit].owed if unit in gold.rows else set()
    names = []
    for name in (name for name in gold.book.conditions if name in owed):
        filters = (gold.readings[unit].get(earlier) for earlier in gold.book.with_filters([name])[:-1])
        if gold.applies_for(None, unit, name) and any(readings and readings.settled for readings in filters):
            names.append(name)
    return ", ".join(names)


def how_to_answer(field: Field) -> str:
    return field.typed_form() + (f", only where {field.when}" if field.when else "")


def instructions(book: Codebook, rows: pd.DataFrame) -> list[str]:
    """What to tell whoever fills in the sheet."""
    if rows.empty:
        return ["Every sampled row has been read; raise -n in `goldleaf sample`, or pass --all for a second reader."]
    allowed = "; ".join(f"{name}: {how_to_answer(field)}" for name, field in book.fields.items())
    settled = [f'A settlement has made the fields under "{OWED}" apply to those rows.'] * (OWED in rows)
    return [f'Fill in the rows from the top, skipping none ({allowed}; or "{UNDECIDED}").', *settled]


def form(book: Codebook, present: Collection[str] | None = None) -> Form:
    """The drop-downs, hints and codebook of an xlsx sheet with a column for the `present` fields, or for all."""
    lines = [["Instructions", book.instructions]] if book.instructions else []
    lines += [["", f'Work from the top and skip no row. Where you cannot tell, write "{UNDECIDED}".'], []]
    for name, field in book.fields.items():
        lines += [[name, field.question or name], ["", f"Answer with {how_to_answer(field)}."]]
        lines += [["", f'Elsewhere leave it empty, or write "{NOT_APPLICABLE}".']] if field.when else []
        lines += [["", label, meaning] for label, meaning in field.definitions().items()]
        lines += [*(["", case] for case in field.edge_cases), []]
    for example in book.examples:
        answers = (f"{name}: {book.fields[name].typed(value)}" for name, value in example.values.items())
        lines.append(["Example", example.text, "\n".join(answers)])
    fields = {name: field for name, field in book.fields.items() if present is None or name in present}
    choices = {
        name: [*field.options(), UNDECIDED, *([NOT_APPLICABLE] if field.when else [])]
        for name, field in fields.items()
        if field.widget == "one"
    }
    return Form(choices, {name: how_to_answer(field) for name, field in fields.items()}, lines)

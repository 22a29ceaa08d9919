"""The queue as a sheet for reviewers. It shows nothing of any model's answer."""

import pandas as pd

from goldleaf.errors import StudyError
from goldleaf.sampling import Stratum, read_twice, review_order
from goldleaf.study.corpus import columns
from goldleaf.study.gold import log as gold
from goldleaf.study.sample import queues
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED
from goldleaf.tables.workbook import Form


def sampled(store: Store) -> list[Stratum]:
    """The queues, as far as they are to be read."""
    drawn = queues.strata(store, to_target=True)
    if not drawn:
        raise StudyError(f"No sample has been drawn yet; run `{store.command('sample', '-n', '200')}`.")
    return drawn


def unread(store: Store, *, everything: bool = False, second: bool = False) -> list[int]:
    """The sampled units that lack gold for a field, in review order; or all. `second` is for second readers."""
    drawn, done = sampled(store), gold.complete(store)
    order = review_order(drawn).tolist()
    if second:
        if not (twice := read_twice(drawn)):
            raise StudyError(
                f"No rows are to be read twice; choose some with `{store.command('sample', '--double', '0.2')}`."
            )
        labels = [gold.by_reviewer(store, field) for field in store.codebook.fields]
        done = {unit for unit in twice if all(len(each.get(unit, ())) > 1 for each in labels)}
        order = [unit for unit in order if unit in twice]
    return [unit for unit in order if everything or unit not in done]


def sheet(store: Store, units: list[int]) -> pd.DataFrame:
    """Id, text, any context that the model sees too, and an empty column for each field."""
    names = [columns.id_column(store).name, columns.text_column(store).name]
    frame = pd.DataFrame(list(columns.keys_and_texts(store, units)), columns=names, dtype="str")
    context = pd.DataFrame([columns.context(store, unit) for unit in units], dtype="str")
    frame = frame.assign(**{str(name): cells for name, cells in context.items() if name not in names})
    return frame.assign(**{field: pd.Series(dtype="str") for field in store.codebook.fields})


def instructions(store: Store, rows: pd.DataFrame) -> list[str]:
    """What to tell whoever fills in the sheet."""
    if rows.empty:
        return ["Every sampled row has been read; raise -n in `goldleaf sample`, or pass --all for a second reader."]
    allowed = "; ".join(f"{name}: {field.typed_form()}" for name, field in store.codebook.fields.items())
    return [f'Fill in the rows from the top, skipping none ({allowed}; or "{UNDECIDED}").']


def form(store: Store) -> Form:
    """The drop-downs, hints and codebook of an xlsx queue."""
    book = store.codebook
    lines = [["Instructions", book.instructions]] if book.instructions else []
    lines += [["", f'Work from the top and skip no row. Where you cannot tell, write "{UNDECIDED}".'], []]
    for name, field in book.fields.items():
        lines += [[name, field.question or name], ["", f"Answer with {field.typed_form()}."]]
        lines += [["", label, meaning] for label, meaning in field.definitions().items()]
        lines += [*(["", case] for case in field.edge_cases), []]
    for example in book.examples:
        answers = (f"{name}: {book.fields[name].typed(value)}" for name, value in example.values.items())
        lines.append(["Example", example.text, "\n".join(answers)])
    choices = {name: [*field.options(), UNDECIDED] for name, field in book.fields.items() if field.widget == "one"}
    return Form(choices, {name: field.typed_form() for name, field in book.fields.items()}, lines)

"""Telling rows that the study has already from new ones, in a file with no ids."""

from collections import Counter
from itertools import islice

import pandas as pd

from goldleaf.errors import TableError
from goldleaf.study.corpus import columns
from goldleaf.study.store import Store
from goldleaf.tables import fold, spelling

COMMONPLACE_WORDS, COMMONPLACE_CHARACTERS = 3, 40
"""So short a text, such as "Thank you!", can well be written twice."""
MOST_COINCIDENCES = 4


def refuse_repeats(store: Store, frame: pd.DataFrame, text: str, source: str) -> None:
    """Texts that recur anyway are let through, and so are those whose other cells mostly differ."""
    given = {fold(cell): at for at, cell in enumerate(frame[text].tolist()) if spelling(cell)}
    counts, units, different = Counter[str](), dict[str, int](), set[int]()
    for unit, own in enumerate(map(fold, columns.texts(store))):
        different.add(hash(own))
        if own in given:
            counts[own] += 1
            units[own] = unit
    shared = [column for column in columns.columns(store) if column.name in frame and column.name != text]

    def is_same_row(own: str) -> bool:
        stored = [columns.read_column(store, column, [units[own]]).iloc[0] for column in shared]
        new = [frame[column.name].iloc[given[own]] for column in shared]
        return 2 * sum(fold(left) == fold(right) for left, right in zip(stored, new, strict=True)) >= len(shared)

    suspects = (own for own, count in counts.items() if count == 1 and is_same_row(own))
    some = list(islice(suspects, MOST_COINCIDENCES + 1))
    distinctive = any(len(own.split()) > COMMONPLACE_WORDS or len(own) > COMMONPLACE_CHARACTERS for own in some)
    mostly_known = bool(counts) and 2 * len(counts) >= min(len(different), len(given))
    if distinctive or mostly_known or len(some) > MOST_COINCIDENCES:
        row, ids = frame.index[given[next(iter(some or counts))]], columns.id_column(store).name
        raise TableError(
            f"The study already has {len(counts):,} of the texts in {source}, such as that of row {row}; give only the "
            f'new rows, or if these are new all the same, number them in a column "{ids}" from '
            f"{last_number(store) + 1} on. Nothing was added."
        )


def last_number(store: Store) -> int:
    return int(store.value("SELECT max(CAST(key AS INTEGER)) FROM units"))

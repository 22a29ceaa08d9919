"""Units as a model sees them, read a few hundred at a time."""

import json
from collections.abc import Iterator, Sequence

from goldleaf.errors import StudyError
from goldleaf.labeling import Item
from goldleaf.study.corpus import columns, documents
from goldleaf.study.store import Store
from goldleaf.tables import column_choices, find_column, spelling


def items(store: Store, units: Sequence[int], context: Sequence[str], neighbours: int) -> Iterator[tuple[int, Item]]:
    own, shown = {each.name: each for each in columns.columns(store)}, []
    for name in context:
        if (found := find_column(own, name)) is None:
            raise StudyError(
                f'The codebook\'s context "{name}" is not a column of the study; {column_choices(name, own)}'
            )
        shown.append(own[found])
    documents.neighbours(store, 0, neighbours)

    def some(part: Sequence[int]) -> Iterator[tuple[int, Item]]:
        query = "SELECT unit, text FROM texts WHERE name = 'text' AND unit IN (SELECT value FROM json_each(?))"
        rows = store.db.execute(f"{query} ORDER BY unit", (json.dumps(part),)).fetchall()
        cells = [list(map(spelling, columns.read_column(store, each, part).tolist())) for each in shown]
        for at, (unit, text) in enumerate(rows):
            beside = (*documents.neighbours(store, unit, neighbours).values(), *(each[at] for each in cells))
            yield unit, Item(text or "", beside)

    return (each for start in range(0, len(units), 500) for each in some(units[start : start + 500]))

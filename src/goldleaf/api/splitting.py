"""Documents to sentences or paragraphs, on a plain table."""

import pandas as pd

from goldleaf.study.corpus.create import Roles, Shape
from goldleaf.tables import Table, column, find_column, source_name, to_frame, with_types


def split(table: Table, *, text: str = "text", into: str = "sentences", id: str | None = None) -> pd.DataFrame:
    """A row for each of the "sentences" or "paragraphs" of each text, with the other columns repeated.

    The new columns are the part's own id, its `position` in the document, and its `start` and `end` there. Without
    `id`, a column named id names the documents, or else they are numbered in a column `document`.
    """
    frame, source = to_frame(table, expect=[text]), source_name(table)
    frame, roles = with_types(table, frame, but=[column(frame, text, source).name]), Roles(text, id, split=into)
    ids = find_column(frame.columns, "id")
    guess = ids is not None and frame[ids].is_unique and not frame[ids].hasnans
    shape = Shape.of(frame, source, roles, guess=guess, neighbours=False)
    parts = shape.units(frame, 0, source).reset_index(drop=True)
    parts.attrs = {"document": shape.own_id or shape.numbered}
    return parts

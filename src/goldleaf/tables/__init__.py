"""Files to frames and back, and the meaning of what stands in their cells."""

from goldleaf.tables.coded import as_fits
from goldleaf.tables.columns import column, column_choices, find_column, free_name
from goldleaf.tables.labels import (
    MAX_LABELS,
    NO_VALUE,
    NOT_APPLICABLE,
    UNDECIDED,
    Labels,
    as_text,
    fold,
    is_undecided,
    match_labels,
    spelling,
    without_na,
)
from goldleaf.tables.lists import as_list
from goldleaf.tables.numbers import are_versions, as_numbers, match_groups, numbers, typed
from goldleaf.tables.read import (
    Reading,
    Table,
    in_parts,
    read_cells,
    read_table,
    source_name,
    to_compared,
    to_frame,
    untyped,
    with_types,
)
from goldleaf.tables.text import read_text
from goldleaf.tables.write import replacing, write_table

__all__ = [
    "MAX_LABELS",
    "NOT_APPLICABLE",
    "NO_VALUE",
    "UNDECIDED",
    "Labels",
    "Reading",
    "Table",
    "are_versions",
    "as_fits",
    "as_list",
    "as_numbers",
    "as_text",
    "column",
    "column_choices",
    "find_column",
    "fold",
    "free_name",
    "in_parts",
    "is_undecided",
    "match_groups",
    "match_labels",
    "numbers",
    "read_cells",
    "read_table",
    "read_text",
    "replacing",
    "source_name",
    "spelling",
    "to_compared",
    "to_frame",
    "typed",
    "untyped",
    "with_types",
    "without_na",
    "write_table",
]

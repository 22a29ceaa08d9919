"""Labels that were given before their row's context was filled in. They were for another prompt, so they are void."""

from collections.abc import Mapping, Sequence

from goldleaf.errors import counted
from goldleaf.study.corpus import documents
from goldleaf.study.runs import outputs
from goldleaf.study.runs.run import Run, versions
from goldleaf.study.store import Store
from goldleaf.tables import find_column

_COLUMN_OPTIONS = ("source", "instruction", "samples", "logprobs")
"""The options of `check` that name columns."""


def forget_labels(store: Store, filled: Mapping[str, Sequence[int]], new_units: range) -> list[str]:
    """`filled` has, for each column, the units whose empty cells were filled in. Returns notes."""
    notes = []
    for run in versions(store, dropped_too=True):
        units = {unit for name in filled if find_column(_columns_seen(run), name) for unit in filled[name]}
        units |= documents.near(store, new_units, run.codebook.neighbours)
        if units and (count := outputs.forget(store, run, sorted(units))) and run.current:
            notes.append(
                f"Run {run.name} saw {counted(count, 'row')} without this context, so those are to be labelled again."
            )
    return notes


def _columns_seen(run: Run) -> list[str]:
    named = [run.settings.get(option) for option in _COLUMN_OPTIONS] if run.checks else []
    listed = [name for given in named for name in (given if isinstance(given, list) else [given])]
    return list(dict.fromkeys([*run.codebook.context, *(name for name in listed if isinstance(name, str))]))

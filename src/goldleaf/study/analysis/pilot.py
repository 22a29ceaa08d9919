"""Rounds on the pilot: how each version of a prompt scores, and which rows it won and lost against the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, cast

import pandas as pd

from goldleaf import reliability
from goldleaf.errors import StudyError, counted
from goldleaf.results.text import Grid
from goldleaf.study.analysis.audit import Gathered, chosen_name, gather, on_the_pilot
from goldleaf.study.corpus import columns
from goldleaf.study.runs import choice
from goldleaf.study.runs.run import Run, versions
from goldleaf.study.sample import queues
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, spelling

MOST_VERSIONS = 8
"""Unless they are named, only the latest so many are compared."""
_SHOWN_CHARACTERS = 60


@dataclass(frozen=True, repr=False, eq=False)
class PilotComparison(reliability.Comparison):
    changes: pd.DataFrame
    """A row for each pilot row that a run `won` or `lost` against the `previous` run, with the labels and the text."""

    def grids(self) -> list[Grid]:
        grids = super().grids()
        for (run, previous), part in self.changes.groupby(["run", "previous"], sort=False):
            header = [f"{run} against {previous}", "id", "gold", str(previous), str(run), "text"]
            cells = part.assign(text=part["text"].map(_brief))[["outcome", "id", "gold", "before", "after", "text"]]
            grids.append([header, *cells.to_numpy().tolist()])
        return grids


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[: _SHOWN_CHARACTERS - 1]}…"


def compare_on_pilot(store: Store, wanted: str | None, named: Sequence[str], interval: str) -> PilotComparison:
    name, notes = chosen_name(store, wanted)
    queues.require_pilot(store)
    field = choice.field_of(store, name)
    able = [run for run in versions(store) if field in run.fields]
    used = list(dict.fromkeys(choice.named(able, run) for run in named)) or on_the_pilot(store, name)[-MOST_VERSIONS:]
    if len(used) < 2:
        raise StudyError(
            f"The pilot has been labelled by {counted(len(used), 'run')}; edit the codebook or change the model, and "
            f"run `{store.command('label', '--pilot')}` for another."
        )
    # With its number, a version keeps one name from round to round.
    several = {run.stem for run in versions(store) if not run.current}
    used = [replace(run, current=run.current and run.stem not in several) for run in used]
    found = gather(store, name, used, [], interval, True)
    costs = {run.name: run.dollars for run in used if run.dollars is not None}
    result = reliability.compare([found.part], costs=costs)
    changes = _changes(store, name, used, found)
    for previous, run in pairwise(used):
        outcomes = changes["outcome"][changes["run"] == run.name].tolist()
        won, lost = counted(outcomes.count("won"), "row"), outcomes.count("lost")
        result = replace(
            result, verdict=f"{result.verdict} Against {previous.name}, {run.name} won {won} and lost {lost}."
        )
    notes += [
        f"Run {run.name} chose among other labels than {field} has now." for run in used if not run.fits(field, name)
    ]
    all_notes = list(dict.fromkeys([*result.notes, *found.notes, *notes]))
    return PilotComparison(f"{name}: {result.title}", result.rows, all_notes, result.verdict, result.headline, changes)


def _changes(store: Store, name: str, used: Sequence[Run], found: Gathered) -> pd.DataFrame:
    """A run is right on a row if it gave the gold, or one of the tied labels."""
    frame, field = found.part.frame, choice.field_of(store, name)
    kind = store.codebook.fields[field]

    def written(cell: Any) -> str:
        if isinstance(cell, list):
            return kind.typed(cell)
        return kind.typed(cell) if name == field and spelling(cell) else spelling(cell)

    read = frame[frame[name].notna() & (frame[name].astype(str) != UNDECIDED)].astype(object)
    rows = []
    for previous, run in pairwise(used):
        for unit, own in read.groupby(level=0):
            gold = list(dict.fromkeys(map(written, own[name])))
            before, after = (written(own[found.part.predicted[version.name]].iloc[0]) for version in (previous, run))
            if (before in gold) != (after in gold):
                ((key, text),) = columns.keys_and_texts(store, [cast(int, unit)])
                outcome = "won" if after in gold else "lost"
                rows.append(
                    [run.name, previous.name, outcome, key, " or ".join(sorted(gold)), before, after, text or ""]
                )
    table = pd.DataFrame(rows, columns=["run", "previous", "outcome", "id", "gold", "before", "after", "text"])
    order = {run.name: at for at, run in enumerate(used)}
    ranks = table["run"].map(order) * 2 + (table["outcome"] == "lost")
    return table.iloc[ranks.argsort(kind="stable")].reset_index(drop=True)

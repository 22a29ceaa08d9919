"""Building a benchmark of edited summaries, and scoring a detector on one (SummEdits; Laban et al. 2023)."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

import pandas as pd

from goldleaf.api.checking import CheckOptions, check
from goldleaf.api.study import FilePath, Study
from goldleaf.errors import StudyError, TableError, counted
from goldleaf.faithfulness import edits as editing
from goldleaf.faithfulness.asking import Asker
from goldleaf.labeling import ReplyStore
from goldleaf.models import DEFAULT_NLI, Embedded, ModelSpec, resolve
from goldleaf.results import Result
from goldleaf.study import edits
from goldleaf.study.corpus import create
from goldleaf.study.status import Status
from goldleaf.study.store import DATABASE, open_store
from goldleaf.tables import Table, column, numbers, source_name, spelling, to_frame
from goldleaf.tables.replaceable import export_table


class Edits:
    """A folder with two studies, `seeds` and `edits`, each of which people read with `goldleaf review`."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).expanduser()
        if not (self.folder / edits.SEEDS / DATABASE).exists():
            raise StudyError(f"There is no benchmark in {self.folder}; make one with `goldleaf edits init`.")
        self.seeds = Study(self.folder / edits.SEEDS)

    @property
    def edits(self) -> Study:
        return Study(self.folder / edits.EDITS)

    @classmethod
    def init(cls, folder: FilePath, table: Table, *, source: str, claim: str) -> Self:
        """Take documents with a summary of each, for a person to verify."""
        frame, origin = to_frame(table, expect=[source, claim]), source_name(table)
        seeds = pd.DataFrame({"summary": column(frame, claim, origin), "doc": column(frame, source, origin)})
        if (empty := seeds.map(spelling).eq("").any(axis=1)).any():
            raise TableError(f"Row {empty.idxmax()} of {origin} lacks a document or a summary; give every seed both.")
        place = Path(folder).expanduser() / edits.SEEDS
        create.create(
            place,
            lambda: [seeds],
            origin,
            edits.SEED_CODEBOOK,
            create.Roles(text="summary", id=None, cluster=None),
            untyped=False,
        )
        Study(place).sample(len(seeds))
        return cls(folder)

    def make(
        self,
        model: ModelSpec,
        *,
        n: int = 30,
        double: float = 0.2,
        base_url: str | None = None,
        price: tuple[float, float] | None = None,
    ) -> Status:
        """Have `model` make up to `n` edits of each verified seed, for people to judge; a share `double` by two."""
        if not 1 <= n <= 1000:
            raise StudyError("The number of edits of a seed runs from 1 to 1,000.")
        with open_store(self.seeds.folder) as store:
            asker = Asker(resolve(model, base_url), Embedded(DEFAULT_NLI), ReplyStore(store.db), {"price": price})
            table, notes = edits.edited(store, n, asker)
        if ((place := self.folder / edits.EDITS) / DATABASE).exists():
            if len(table := table[~table["id"].isin(self.edits.table()["id"])]):
                self.edits.add(table)
        else:
            create.create(
                place,
                lambda: [table],
                "The edits",
                edits.EDIT_CODEBOOK,
                create.Roles(text="summary", id="id", cluster="seed"),
                untyped=False,
            )
        with open_store(place) as store:
            size, following = store.size, store.command("review")
        self.edits.sample(size, double=double)
        return Status([f"Made {counted(len(table), 'new edit')}."], [], notes, following)

    def export(self, path: FilePath, *, evaluation: float = 0.2, force: bool = False) -> Result:
        """Write the judged edits as SummEdits' JSON, with this share of documents in the split `evaluation`.

        The result has the reviewers' kappa with and without borderline rows, and the cost of a sample.
        """
        with open_store(self.seeds.folder) as seeds, open_store(self.edits.folder) as store:
            rows, result = edits.benchmark(seeds, store, evaluation)
        export_table(rows, Path(path).expanduser(), force=force)
        return result


def score_edits(
    tables: Table | Sequence[FilePath] | Mapping[str, Table],
    *,
    split: str | None = "test",
    oracle: bool = False,
    progress: bool = True,
    **options: Unpack[CheckOptions],
) -> Result:
    """A detector's balanced accuracy on files in SummEdits' form: by domain, and by kind and number of edits.

    Each file, or each table of a dict, is a domain. With `oracle`, the seed summary is added to the document. The
    other options are those of `gl.check`.
    """
    listed: Any = tables if isinstance(tables, Mapping | list | tuple) else [tables]
    if not isinstance(listed, Mapping):
        names = [Path(x).stem.removeprefix("summedits_") if isinstance(x, str | os.PathLike) else "all" for x in listed]
        listed = dict(zip(names if len(set(names)) == len(names) else map(str, listed), listed, strict=True))
    parts = []
    for name, table in listed.items():
        frame, origin = to_frame(table, expect=["doc", "summary", "label"]), source_name(table)
        needed = ["doc", "summary", "label", *["original_summary"] * oracle, *["split"] * (split is not None)]
        part = pd.DataFrame({each: column(frame, each, origin) for each in needed})
        part = part.assign(domain=name, label=numbers(part["label"]), edit_types=frame.get("edit_types"))
        parts.append(part := part if split is None else part[part["split"] == split])
        if oracle and part["original_summary"].hasnans:
            raise TableError(f"{origin} has rows with no original_summary, which the oracle setting needs.")
        if part.empty or not part["label"].isin([0, 1]).all():
            raise TableError(f"{origin} needs rows{f' in the split {split}' * bool(split)}, each with a label 0 or 1.")
    table = pd.concat(parts, ignore_index=True)
    table["source"] = table["doc"] + "\n\n" + table["original_summary"] if oracle else table["doc"]
    options |= {"source": "source", "name": "llm"}
    checked = check(table, claim="summary", progress=progress, **options)
    detector = options.get("detector") or "nli"
    title = f"Detector {detector if isinstance(detector, str) else ','.join(detector)}{', with the seed' * oracle}"
    return editing.scores(checked, "faithful_llm", title)
